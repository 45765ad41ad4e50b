"""Has the model choose among the acts that the head finds likely. Nothing else can come of what it writes."""

from collections.abc import Sequence
from threading import Event

from models.chat_model import ChatModel, collected
from models.grammar import one_of
from models.lanes import Lane, Priority
from models.turns import Turn

LANE = Lane("reading", Priority.BACKGROUND)
ANSWER_TOKENS, JSON_TOKENS = 10, 30

INSTRUCTIONS = "A user wrote a message to their assistant. Say what the user wants, by copying one of the options."
INSTRUCTIONS += " The first is the likeliest."
# What the model is offered for each act.
MEANINGS = {
    **dict.fromkeys(("remind", "alarm", "timer"), "set a new reminder"),
    "schedule": "have something answered at a later time",
    "reminders": "look up a reminder",
    **dict.fromkeys(("move", "snooze"), "change the time of a reminder"),
    "reword": "change the words of a reminder",
    "cancel": "cancel a reminder",
    "agenda": "see their schedule",
    "clock": "know the time or date here",
    **dict.fromkeys(("add", "todo", "note"), "add to their list"),
    "tick": "take an item off their list",
    **dict.fromkeys(("read", "todos", "notes"), "see their list"),
    "rename": "rename their list",
    "clear": "empty their list",
    **dict.fromkeys(("personal", "overview", "reply"), "recall a fact about their own life"),
    **dict.fromkeys(("general", "advice"), "get general knowledge or advice"),
    **dict.fromkeys(("writing", "thread"), "have a text written or changed"),
    **dict.fromkeys(("telling", "plan"), "just chat"),
}
_SHOWN_HOW = (
    ("that reminds me of our old cat", ("telling", "remind"), "telling"),
    ("scrap the plumber nudge", ("cancel", "remind", "telling"), "cancel"),
    ("how do i clear my browser", ("general", "clear"), "general"),
    ("give me a shout at six re the oven", ("telling", "remind"), "remind"),
)


def opening() -> list[Turn]:
    """Returns the turns that every prompt starts with, and that the model therefore reads once."""
    pairs = ((_asking(text, acts), Turn("assistant", MEANINGS[act])) for text, acts, act in _SHOWN_HOW)
    return [Turn("system", INSTRUCTIONS), *(turn for pair in pairs for turn in pair)]


def chosen_by(model: ChatModel, text: str, acts: Sequence[str], stop: Event) -> str | None:
    """Returns one of `acts`, or None if the model gives no usable answer. Of acts that mean the same, the first."""
    options: dict[str, str] = {}
    for act in filter(MEANINGS.__contains__, acts):
        options.setdefault(MEANINGS[act], act)
    turns = [*opening(), _asking(text, list(options.values()))]
    if len(options) < 2 or model.prompt_length(turns) + JSON_TOKENS > model.profile.background_tokens:
        return None
    if model.profile.structured_output == "grammar":
        grammar = f"root ::= {one_of(options)}"
        return options.get(collected(model.stream(turns, LANE, ANSWER_TOKENS, grammar=grammar, stop=stop))[0])
    schema = {"type": "object", "properties": {"wants": {"enum": list(options)}}, "required": ["wants"]}
    answer, _ = collected(model.stream(turns, LANE, JSON_TOKENS, schema=schema, stop=stop))
    named = [act for meaning, act in options.items() if meaning in answer.lower()]
    return named[0] if len(named) == 1 else None


def _asking(text: str, acts: Sequence[str]) -> Turn:
    return Turn("user", f"Message: {text}\nOptions: {' / '.join(MEANINGS[act] for act in acts)}")
