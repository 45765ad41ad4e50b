import os

import click
import tomlkit
from click.shell_completion import get_completion_class

import assistant as core
from assistant import InputError
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_json, inform

MARKS = {"ok": "✓", "warning": "!", "problem": "✗"}


def _setting_names(context: click.Context, parameter: click.Parameter, begun: str) -> list[str]:
    return [name for name in core.flattened(core.Settings()) if name.startswith(begun)]


name_argument = click.argument("name", shell_complete=_setting_names)


@click.command()
@inputs.json_option
def doctor(as_json: bool) -> None:
    """Check the installation, and say how to mend it."""
    sound = True
    for finding in core.examine(unlocking.open_if_possible, _check_for_the_app):
        sound &= finding.state != "problem"
        if as_json:
            emit_json(finding)
        else:
            emit(f"{MARKS[finding.state]} {finding.subject:<12} {finding.text}".replace("\n", "\n" + " " * 17))
            if finding.fix:
                emit(f"{'':<15}{finding.fix}")
    if not sound:
        raise click.exceptions.Exit(1)


@click.group(invoke_without_command=True)
@inputs.json_option
@click.pass_context
def config(context: click.Context, as_json: bool) -> None:
    """Show or change the settings."""
    if not context.invoked_subcommand:
        context.invoke(list_, as_json=as_json)


@config.command("list")
@inputs.json_option
def list_(as_json: bool) -> None:
    """Show every setting, with the value in force."""
    values = core.flattened(core.load_settings())
    if as_json:
        emit_json(values)
        return
    for name, value in values.items():
        emit(f"# {name} is not set" if value is None else f"{name} = {tomlkit.item(value).as_string()}")


@config.command()
@name_argument
@inputs.json_option
def get(name: str, as_json: bool) -> None:
    """Print one value."""
    values = core.flattened(settings := core.load_settings())
    if name.startswith("keys."):
        from tui.keymap import keymap

        values |= {f"keys.{action}": ",".join(keys) for action, keys in keymap(settings.keys).items()}
    if name not in values:
        raise InputError(f"There is no setting called {name}. `dormouse config` lists them.")
    if as_json or not isinstance(values[name], str | None):
        emit_json(values[name])
    else:
        emit(values[name] or "")


@config.command("set", context_settings={"ignore_unknown_options": True})
@name_argument
@click.argument("value")
def set_(name: str, value: str) -> None:
    """Change one, as in `set sleep.idle_minutes 10`."""
    if name in ("model", "sleep.model"):
        value = core.ModelSetup().setting_for(value)
    core.change_setting(name, value, _check_for_the_app)
    if name == "model" and os.environ.get("DORMOUSE_MODEL"):
        inform("DORMOUSE_MODEL is set, and overrides this choice.")
    _say_when_it_counts()


@config.command()
@name_argument
def unset(name: str) -> None:
    """Go back to its default."""
    core.remove_setting(name)
    _say_when_it_counts()


@config.command()
def path() -> None:
    """Print where config.toml is."""
    emit(str(core.config_file()))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete these commands."""
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "dormouse", "_DORMOUSE_COMPLETE").source())


def _check_for_the_app(settings: "core.Settings") -> None:
    from tui.keymap import keymap
    from tui.theme import require_theme

    keymap(settings.keys)
    require_theme(settings.theme)


def _say_when_it_counts() -> None:
    if core.is_held():
        inform("The Dormouse that is running takes it up when it is next unlocked.")
