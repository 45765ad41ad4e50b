"""The table of built-in tools."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from assistant.tools import agenda, calculator, clock, lists, lookup, reminders, undo
from assistant.tools.calls import Call, Outcome, ToolContext
from assistant.tools.interface import Arguments
from assistant.tools.servers.schemas import closed

ENVIRONMENT_PREFIX, SERVER_PREFIX = "tool:", "server:"


@dataclass(frozen=True)
class BuiltIn:
    """A tool's function, and its description for the model."""

    name: str
    run: Callable[..., Outcome]
    parameters: tuple[str, ...]
    family: str
    about: str
    changes: bool = False
    optional: tuple[str, ...] = ()  # parameters after the others, which the model never writes

    @property
    def environment(self) -> str:
        return ENVIRONMENT_PREFIX + self.family

    @property
    def schema(self) -> Mapping[str, Any]:
        return closed({name: {"type": "string"} for name in self.parameters}, list(self.parameters))

    def call(self, context: ToolContext, arguments: Arguments) -> Outcome:
        return self.run(context, *call_of(self.name, **arguments).arguments)


_BUILT_IN = (
    BuiltIn("remind", reminders.remind, ("what", "when"), "reminders", "sets a reminder", True),
    BuiltIn("schedule", reminders.schedule, ("what", "when"), "reminders", "has a request answered later", True),
    BuiltIn("reminders", reminders.reminders, (), "reminders", "lists the reminders", optional=("which", "on")),
    BuiltIn("reword", reminders.reword, ("which", "what"), "reminders", "gives a reminder other words", True, ("on",)),
    BuiltIn("move", reminders.move, ("which", "when"), "reminders", "gives a reminder another time", True, ("on",)),
    BuiltIn("snooze", reminders.snooze, ("which", "when"), "reminders", "puts a reminder off", True),
    BuiltIn("cancel", reminders.cancel, ("which",), "reminders", "cancels a reminder", True, ("on",)),
    BuiltIn("agenda", agenda.agenda, ("when",), "reminders", "tells what is coming"),
    BuiltIn("add", lists.add, ("items", "list"), "lists", "adds to a list or to the notes", True),
    BuiltIn("tick", lists.tick, ("items", "list"), "lists", "ticks items off a list", True),
    BuiltIn("read", lists.read, ("list",), "lists", "reads a list or the notes"),
    BuiltIn("rename", lists.rename, ("list", "name"), "lists", "renames a list", True),
    BuiltIn("clear", lists.clear, ("list",), "lists", "empties a list", True),
    BuiltIn(
        "calculate", calculator.calculate, ("sum",), "calculator", "works out a sum, converts units or counts days"
    ),
    BuiltIn("clock", clock.clock, (), "calculator", "tells the time", optional=("place",)),
    BuiltIn("search", lookup.search, ("words",), "memory", "finds what the user has said"),
    BuiltIn("undo", undo.undo, (), "memory", "takes back the last change", True),
)
TOOLS = {tool.name: tool for tool in _BUILT_IN}


def call_of(name: str, /, **given: str) -> Call:
    """Returns a call of a tool. An argument that is not given is empty, and one that the tool lacks is left out."""
    tool = TOOLS[name]
    arguments = [given.get(parameter, "") for parameter in (*tool.parameters, *tool.optional)]
    while len(arguments) > len(tool.parameters) and not arguments[-1]:
        arguments.pop()
    return Call(name, tuple(arguments))


def arguments_of(call: Call) -> dict[str, str]:
    tool = TOOLS[call.tool]
    return dict(zip((*tool.parameters, *tool.optional), call.arguments, strict=False))


def is_valid(call: Call) -> bool:
    tool = TOOLS.get(call.tool)
    return bool(tool and 0 <= len(call.arguments) - len(tool.parameters) <= len(tool.optional))


def is_for_tools(environment: str) -> bool:
    """Whether the tasks of an environment are answered with tool calls."""
    return environment.startswith((ENVIRONMENT_PREFIX, SERVER_PREFIX))


def is_for_a_server(environment: str) -> bool:
    return environment.startswith(SERVER_PREFIX)


def may_change_something(lines: Iterable[str]) -> bool:
    """Whether any of a reply's calls is of a built-in tool that changes things."""
    calls = filter(None, map(Call.parse, lines))
    return any(call.tool in TOOLS and TOOLS[call.tool].changes for call in calls)
