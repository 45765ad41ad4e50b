import click

from assistant import Assistant, new_recovery_code, remove_from_keyring, require_vault
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_json, inform
from tui.wording import KEEP_THE_CODE, OLD_BACKUPS, WRONG_ENDING, backup_outcome, ends_code


@click.command()
@inputs.json_option
def passphrase(as_json: bool) -> None:
    """Change the passphrase, and get a new recovery code."""
    with unlocking.open_assistant() as assistant:
        _change(assistant, as_json)


@click.command()
@inputs.json_option
def recover(as_json: bool) -> None:
    """Open the vault with its recovery code, and set a new passphrase."""
    require_vault()
    code = unlocking.given().take_passphrase() or unlocking.ask_secret("Recovery code")
    with unlocking.opened_with(code, patient=True) as assistant:
        _change(assistant, as_json)


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
def keyring(state: str) -> None:
    """Keep the passphrase in the system's keyring, or take it out."""
    if state == "off":
        remove_from_keyring()
        inform("The keyring no longer has the passphrase.")
        return
    require_vault()
    secret = unlocking.given().take_passphrase() or unlocking.ask_secret("Passphrase")
    with unlocking.opened_with(secret, patient=True) as assistant:
        assistant.vault.keep_in_keyring(secret)
    inform("The keyring has the passphrase. Whoever can use your login can now open the vault.")


def _change(assistant: Assistant, as_json: bool) -> None:
    from_a_script = unlocking.given().new_passphrase
    chosen = unlocking.choose_passphrase(from_a_script, "DORMOUSE_NEW_PASSPHRASE")
    code = new_recovery_code()
    if not from_a_script:
        inform(f"Your new recovery code is\n\n    {code}\n\n{KEEP_THE_CODE}")
        while not ends_code(click.prompt("Type its last four characters", err=True), code):
            inform(WRONG_ENDING)
    for warning in assistant.vault.change_passphrase(chosen, code):
        inform(f"Warning: {warning}")
    if as_json:
        emit_json({"recovery_code": code})
    elif from_a_script:
        inform(f"The new recovery code follows. {KEEP_THE_CODE}")
        emit(code)
    inform(OLD_BACKUPS)
    if from_a_script:
        inform("`dormouse backup` makes a new one.")
    elif click.confirm(f"Make a new one now, in {assistant.vault.backup_folder()}?", default=True, err=True):
        inform(backup_outcome(assistant.vault.back_up()))
