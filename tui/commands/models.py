import os

import click
import msgspec

from assistant import EXPECTED_ERRORS, Build, InputError, ModelInfo, ModelSetup, is_held, load_settings, require_vault
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_json, inform, with_progress
from tui.failures import failure


@click.group()
def models() -> None:
    """List, download and choose models."""


@models.command("list")
@inputs.json_option
def list_(as_json: bool) -> None:
    """List the catalogue. A star marks the models in use."""
    settings = load_settings()
    setup = ModelSetup.of(settings)
    in_use = setup.needed_for(settings.model)
    for info in setup.catalogue():
        if as_json:
            emit_json(msgspec.to_builtins(info) | {"in_use": info.name in in_use})
        else:
            state = "downloaded" if info.downloaded else info.download_terms
            emit(f"{'*' if info.name in in_use else ' '} {info.name:<21} {info.about}\n{'':<24}{state}")
    for name in sorted(set(in_use) - {info.name for info in setup.catalogue()}):
        if as_json:
            own = ModelInfo(name, "chat", "Your own", "", 0, None, setup.has(name))
            emit_json(msgspec.to_builtins(own) | {"in_use": True})
        else:
            emit(f"* {name}")


@models.command()
@click.argument("name", required=False)
def get(name: str | None) -> None:
    """Download NAME, or all that the settings need."""
    settings = load_settings()
    setup = ModelSetup.of(settings)
    names = [name] if name else setup.needed_for(settings.model)
    for info in setup.missing(names):
        inform(f"To download: {info.name}, {info.download_terms}.")
    small = [info.name for info in setup.catalogue() if info.role != "chat" and info.name in names]
    with_progress(setup.fetch(small))
    if names[0] not in small:
        _get_chat_model(setup, names[0])
    with_progress(setup.fetch(names[1:]))  # a model for sleep, if one is set
    inform("The models are ready.")
    _warn_if_slow(setup.build())


@models.command()
@click.argument("name")
def use(name: str) -> None:
    """Switch to NAME: a catalogue model, a GGUF file, or NAME@URL on a server."""
    setup = ModelSetup()
    setup.use(name)
    if setup.missing([name]):
        inform(f"{name} is not downloaded yet. Run `dormouse models get`.")
    if os.environ.get("DORMOUSE_MODEL"):
        inform("DORMOUSE_MODEL is set, and overrides this choice.")
    elif is_held():
        inform("The Dormouse that is running takes it up when it is next unlocked, or at once with /model in the app.")


@models.command()
@click.argument("name", required=False, metavar="[NAME@URL]")
@click.option("--off", is_flag=True, help="Take the key out again.")
def key(name: str | None, off: bool) -> None:
    """Keep the key of a model's server in the system's keyring."""
    model = name or load_settings().model
    if not ModelSetup.is_on_a_server(model):
        raise InputError(f"{model} is not on a server, and needs no key. Name a model as NAME@URL.")
    ModelSetup.keep_key(model, None if off else unlocking.ask_secret("Key", "DORMOUSE_API_KEY"))
    inform("The keyring no longer has the key." if off else "The keyring has the key.")


@models.command()
@inputs.json_option
def path(as_json: bool) -> None:
    """Print the path of the chat model's GGUF file."""
    location = str(ModelSetup().path(load_settings().model))
    if as_json:
        emit_json({"path": location})
    else:
        emit(location)


@models.command()
@click.argument("file", type=click.Path())
@click.argument("names", nargs=-1, metavar="[NAME]...")
def pack(file: str, names: tuple[str, ...]) -> None:
    """Put all that the settings need, and each NAME, into FILE."""
    settings = load_settings()
    setup = ModelSetup.of(settings)
    with_progress(setup.pack(list(dict.fromkeys([*setup.needed_for(settings.model), *names])), file))
    inform(f"On the other machine, run `dormouse models unpack FILE`, then `dormouse models use {settings.model}`.")


@models.command()
@click.argument("file", type=click.Path())
def unpack(file: str) -> None:
    """Take the models from a packed FILE. It needs no network."""
    settings = load_settings()
    setup = ModelSetup.of(settings)
    with_progress(setup.unpack(file))
    missing = ", ".join(info.name for info in setup.missing(setup.needed_for(settings.model)))
    inform(
        f"Unpacked, but the settings also need {missing}. See `dormouse models list`."
        if missing
        else "The models are ready."
    )


@models.command()
@inputs.json_option
def hardware(as_json: bool) -> None:
    """Say which instructions llama.cpp was built for, and whether it has a GPU."""
    build = ModelSetup.build()
    if as_json:
        emit_json(msgspec.to_builtins(build))
    else:
        emit(f"Built for: {' '.join(build.features)}\nGPU: {'yes' if build.gpu else 'no'}")
    _warn_if_slow(build)


def _warn_if_slow(build: Build) -> None:
    if not (build.gpu or build.uses_vector_instructions):
        inform(
            "Warning: llama.cpp was built without AVX2 or NEON. If this CPU has one, rebuild it: see docs/install.md."
        )


def warn_if_model_is_unfit() -> None:
    """Runs the self-check of a model that is new here, unless the vault is held. So call it before opening that."""
    require_vault()
    setup, model = ModelSetup(), load_settings().model
    if setup.has(model) and not (setup.is_on_a_server(model) or is_held()):
        try:
            with_progress(setup.try_out(model))
        except EXPECTED_ERRORS as error:
            inform(f"Warning: {failure(error)}{_advice(setup, model)}")


def _get_chat_model(setup: ModelSetup, model: str) -> None:
    try:
        with_progress(setup.fetch([model]))
        with_progress(setup.try_out(model))
    except EXPECTED_ERRORS as error:
        if model == setup.fallback or setup.is_on_a_server(model) or not inputs.can_ask():
            raise InputError(failure(error) + _advice(setup, model)) from error
        terms = "".join(f" ({info.download_terms})" for info in setup.missing([setup.fallback]))
        click.confirm(f"{failure(error)}\nUse {setup.fallback}{terms} instead?", abort=True, err=True)
        _get_chat_model(setup, setup.fallback)
        setup.use(setup.fallback)


def _advice(setup: ModelSetup, model: str) -> str:
    if model == setup.fallback or setup.is_on_a_server(model):
        return ""
    return f" To use {setup.fallback} instead, run `dormouse models use {setup.fallback}`, then `dormouse models get`."
