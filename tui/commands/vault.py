import click

from assistant import InputError, VaultDamaged, create_vault, has_vault, load_settings
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_json, inform
from tui.wording import KEEP_THE_CODE, counted


@click.command()
@inputs.json_option
def init(as_json: bool) -> None:
    """Create the vault, and print its recovery code."""
    load_settings()
    if has_vault():
        raise InputError("There is a vault already, and it was left alone. For another one, set DORMOUSE_HOME.")
    from_a_script = unlocking.given().take_passphrase()
    code = create_vault(unlocking.choose_passphrase(from_a_script, "DORMOUSE_PASSPHRASE"))
    inform(f"The vault is ready. Its recovery code follows. {KEEP_THE_CODE}")
    if as_json:
        emit_json({"recovery_code": code})
    else:
        emit(code)


@click.command()
@inputs.json_option
def check(as_json: bool) -> None:
    """Verify the whole vault."""
    try:
        with unlocking.open_assistant() as assistant:
            damage, records = assistant.vault.check(), len(assistant.memory.export())
    except VaultDamaged as error:
        damage, records = list(error.damage), 0
    if as_json:
        emit_json({"ok": not damage, "records": records, "damage": damage})
    elif not damage:
        emit(f"The vault is sound: {counted(records, 'record')}.")
    if damage:
        raise click.ClickException(
            "\n".join(["The vault is damaged:", *(f"  {fault}" for fault in damage), VaultDamaged.REMEDY])
        )
