"""The model's part in updating facts: whether a later one replaces an earlier, says the same, or stands beside it."""

from collections.abc import Sequence
from threading import Event
from typing import cast, get_args

from assistant.base.text import one_line
from assistant.inference.prompt import Prompt
from assistant.language.changes import Pair, Relation
from assistant.memory.revision import Reviser
from assistant.sleep.task import SleepContext, Withheld
from models.chat_model import ChatModel
from models.grammar import one_of
from storage.records import Record

SAID_CHARACTERS = 200

JUDGE = Prompt(
    "judge",
    "Someone told you the old statement, and later the new one. Answer with one word. "
    '"replaces": the old one is now out of date. "same": they say the same. "both": they differ, and both hold.',
    [
        ("Old: I teach year four.\nNew: I teach year six from this term.", "replaces"),
        ("Old: I have a canary.\nNew: I have a tortoise.", "both"),
        ("Old: I row on Sundays.\nNew: Sunday is my rowing day.", "same"),
        ("Old: I live in Cork.\nNew: I am in Lisbon for a week.", "both"),
        ("Old: I play the oboe.\nNew: I sold the oboe.", "replaces"),
        ("Old: The kiln is due on 3 May.\nNew: The kiln costs 900.", "both"),
        ("Old: Mein Zug fährt um sieben.\nNew: Ich nehme jetzt den Zug um acht.", "replaces"),
    ],
    f"root ::= {one_of(get_args(Relation))}",
)


def judged_by(model: ChatModel, pair: Pair, stop: Event | None = None) -> Relation | None:
    """Returns the model's verdict, or None if its answer is unusable."""
    said = "" if pair.said == pair.new else f' (They wrote: "{one_line(pair.said, SAID_CHARACTERS)}")'
    lines = JUDGE.complete(model, f"Old: {pair.old}\nNew: {pair.new}{said}", 6, stop)
    word = "".join(lines[:1]).strip('."').lower()
    return cast(Relation, word) if word in get_args(Relation) else None


def reviser_for(shown: Sequence[Record], context: SleepContext) -> Reviser:
    """Returns a reviser that asks the model about the records `shown`, if the model is trusted with that."""

    def judge(pair: Pair) -> Relation | None:
        try:
            model = context.model_for(shown)
        except Withheld:  # the head then decides alone
            return None
        if model.profile.judges_changes and pair not in context.judged:
            context.judged[pair] = judged_by(model, pair, context.stop)
        return context.judged.get(pair)

    return Reviser(context.runtime.changes, judge)
