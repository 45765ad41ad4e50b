"""Opens the chat model that a name stands for: a GGUF file in this process, or a model on the user's server."""

import os
from threading import Event

from assistant.base import paths
from assistant.base.settings import Settings
from assistant.base.system_keyring import SERVICE, system_keyring
from models.address import ServerAddress, server_address
from models.chat_model import ChatModel
from models.engine import Engine
from models.errors import ModelUnavailable
from models.profile import ModelProfile
from models.store import ModelStore


def load_model(name: str, profile: ModelProfile, settings: Settings, stop: Event | None = None) -> ChatModel:
    """Loads a model, which `stop` cuts short. A server is not contacted until the model is first asked."""
    if not (address := server_address(name)):
        return Engine(ModelStore(paths.models_folder()).path(name), profile, settings.hardware, stop)
    require_allowed(address, settings)
    from models.server import ServerModel

    return ServerModel(address, profile, _key_for(address, settings), settings.server.timeout_seconds)


def require_allowed(address: ServerAddress, settings: Settings) -> None:
    if not (address.is_local or settings.server.allow_remote):
        raise ModelUnavailable(
            f"{address.model} runs on {address.destination}, not on this machine, "
            "and your messages and memories would be sent there. "
            "To allow that, run `dormouse config set server.allow_remote true`."
        )


def remote_hosts(settings: Settings) -> tuple[str, ...]:
    """Lists the other machines to which chat or sleep sends memories."""
    addresses = filter(None, map(server_address, filter(None, [settings.model, settings.sleep.model])))
    return tuple(dict.fromkeys(address.destination for address in addresses if not address.is_local))


def _key_for(address: ServerAddress, settings: Settings) -> str | None:
    key = os.environ.get("DORMOUSE_API_KEY")
    if not key and settings.server.keyring:
        with system_keyring() as keyring:
            key = keyring.get_password(SERVICE, address.url)
    if key and not (key.strip().isascii() and key.strip().isprintable()):
        raise ModelUnavailable("The server's key holds a character that cannot be sent. Copy it again.")
    return key and key.strip()
