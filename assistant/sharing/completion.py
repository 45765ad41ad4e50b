"""What a client's chat asks of Dormouse, and how the answer ends."""

from msgspec import Struct

from assistant.sharing.shared import Shared
from storage.records import Role, Span


class Said(Struct, frozen=True):
    role: Role
    text: str


class CompletionRequest(Struct, frozen=True):
    text: str  # the user's last message
    history: tuple[Said, ...] = ()  # the turns before it
    instructions: str = ""  # the system prompt
    max_tokens: int | None = None
    temperature: float | None = None
    stop: tuple[str, ...] = ()
    wants_json: bool = False
    pasted: tuple[Span, ...] = ()  # the stretches of `text` that the client attached


class Completion(Struct, frozen=True):
    """Follows the last of a reply's words."""

    is_cut_off: bool = False
    prompt_tokens: int = 0
    reply_tokens: int = 0
    sources: tuple[Shared, ...] = ()
    calls: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
