"""The table of tools."""

from collections.abc import Callable
from dataclasses import dataclass

from assistant.tools import agenda, calculator, clock, lists, lookup, reminders, undo
from assistant.tools.calls import Call, Outcome

ENVIRONMENT_PREFIX = "tool:"


@dataclass(frozen=True)
class Tool:
    """A tool's function, and its description for the model."""

    run: Callable[..., Outcome]
    parameters: tuple[str, ...]
    family: str
    about: str
    changes: bool = False
    optional: tuple[str, ...] = ()  # parameters after the others, which the model never writes

    @property
    def environment(self) -> str:
        return ENVIRONMENT_PREFIX + self.family


TOOLS = {
    "remind": Tool(reminders.remind, ("what", "when"), "reminders", "sets a reminder", True),
    "reminders": Tool(reminders.reminders, (), "reminders", "lists the reminders", optional=("which", "on")),
    "reword": Tool(reminders.reword, ("which", "what"), "reminders", "gives a reminder other words", True, ("on",)),
    "move": Tool(reminders.move, ("which", "when"), "reminders", "gives a reminder another time", True, ("on",)),
    "snooze": Tool(reminders.snooze, ("which", "when"), "reminders", "puts a reminder off", True),
    "cancel": Tool(reminders.cancel, ("which",), "reminders", "cancels a reminder", True, ("on",)),
    "agenda": Tool(agenda.agenda, ("when",), "reminders", "tells what is coming"),
    "add": Tool(lists.add, ("items", "list"), "lists", "adds to a list or to the notes", True),
    "tick": Tool(lists.tick, ("items", "list"), "lists", "ticks items off a list", True),
    "read": Tool(lists.read, ("list",), "lists", "reads a list or the notes"),
    "rename": Tool(lists.rename, ("list", "name"), "lists", "renames a list", True),
    "clear": Tool(lists.clear, ("list",), "lists", "empties a list", True),
    "calculate": Tool(calculator.calculate, ("sum",), "calculator", "works out a sum, converts units or counts days"),
    "clock": Tool(clock.clock, (), "calculator", "tells the time"),
    "search": Tool(lookup.search, ("words",), "memory", "finds what the user has said"),
    "undo": Tool(undo.undo, (), "memory", "takes back the last change", True),
}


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
    return environment.startswith(ENVIRONMENT_PREFIX)
