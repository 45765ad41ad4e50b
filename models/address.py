"""`NAME@URL`, by which the user names a model on an OpenAI-compatible server."""

import re
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from models.errors import ModelUnavailable

# A name may hold an "@" of its own, as LM Studio's do.
_NAME_AT_URL = re.compile(r"(.*?)@(https?://.*)", re.IGNORECASE | re.DOTALL)
EXAMPLE = "qwen3:8b@http://127.0.0.1:11434/v1"


@dataclass(frozen=True)
class ServerAddress:
    model: str
    url: str

    @property
    def host(self) -> str:
        """The host's name, with the port."""
        return urlsplit(self.url).netloc

    @property
    def destination(self) -> str:
        """Where the prompts end up. Ollama passes those for a cloud model on to its maker's servers."""
        return "ollama.com" if re.search(r"(?i)[-:]cloud$", self.model) else self.host

    @property
    def is_local(self) -> bool:
        """Whether the URL itself says that the server is on this machine. Any other name could lead anywhere."""
        if self.destination != self.host:
            return False
        hostname = urlsplit(self.url).hostname or ""
        try:
            return ip_address(hostname).is_loopback or ip_address(hostname).is_unspecified
        except ValueError:
            return hostname == "localhost"


def server_address(name: str) -> ServerAddress | None:
    """Reads a model's name. Returns None for a catalogue model or a file, and raises for an unusable URL."""
    if not (found := _NAME_AT_URL.fullmatch(name.strip())):
        if re.match(r"(?i)https?://", name):
            raise ModelUnavailable(f"Put the model's name before the server's address, as in {EXAMPLE}.")
        return None
    try:
        parts = urlsplit(found[2])
        is_whole = found[1] and parts.hostname and parts.port != 0 and not re.search(r"[\s\\]", found[2])
    except ValueError:
        is_whole = False
    if not is_whole:
        raise ModelUnavailable(f"That is not a model on a server. Write it like {EXAMPLE}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ModelUnavailable(
            "A server's address must hold no password or key. Set DORMOUSE_API_KEY, or run `dormouse models key`."
        )
    return ServerAddress(found[1], f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/') or '/v1'}")


def short_name(model: str) -> str:
    """Returns the name under which a model is shown: a file without its folder, a server without its path."""
    address = server_address(model)
    return f"{address.model}@{address.host}" if address else Path(model).name.removesuffix(".gguf")
