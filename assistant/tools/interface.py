"""What a built-in tool and a server's tool have in common."""

from collections.abc import Mapping
from typing import Any, Protocol

from assistant.tools.calls import Outcome, ToolContext

Arguments = Mapping[str, Any]


class Tool(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def about(self) -> str: ...

    @property
    def schema(self) -> Mapping[str, Any]:
        """Returns the JSON Schema of the arguments that a model may write."""

    @property
    def changes(self) -> bool: ...

    @property
    def environment(self) -> str:
        """Returns the name under which experience with the tool is kept."""

    def call(self, context: ToolContext, arguments: Arguments) -> Outcome:
        """Raises Refusal if the tool did nothing."""
