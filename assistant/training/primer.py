"""Questions about invented people, set as chat would set them. They teach how to read excerpts, whoever the user is."""

import random
import tomllib
from collections.abc import Iterator
from datetime import timedelta
from importlib.resources import files

from assistant.answers import choice, hints
from assistant.answers.briefing import Briefing
from assistant.answers.excerpts import Excerpt
from assistant.base.clock import now
from assistant.recall.query import understand
from assistant.sleep.task import SleepContext
from assistant.training.questions import Asking
from assistant.training.staging import as_prompted, own_sentence
from models.chat_model import ChatModel
from storage.records import Example, Message

_SCENES = tomllib.loads(files(__package__).joinpath("primer.toml").read_text(encoding="utf-8"))["scenes"]
SIZE = sum(len(scene["asked"]) for scene in _SCENES)
HELD_OUT_ONE_IN, IN_A_SENTENCE, OLDEST_DAYS = 7, 0.15, 400


def examples(context: SleepContext, model: ChatModel) -> Iterator[tuple[Example, bool]]:
    """Yields each of the primer's examples, and whether it is held out.

    The hint is the finder's own, so it is sometimes wrong, as in chat.
    """
    chance = random.Random(0)
    for number, scene in enumerate(_SCENES):
        for question, answer in scene["asked"].items():
            query = understand(question, now().date(), context.runtime)
            excerpts = [_excerpt(line, chance.randrange(OLDEST_DAYS)) for line in scene["said"]]
            hint = hints.worked_out(query, choice.answering_first(excerpts, query, context.runtime.finder))
            briefing = Briefing(query, excerpts=excerpts, hint=hint, from_memory=True, asks_for_a_fact=True)
            sentence = chance.random() < IN_A_SENTENCE and own_sentence(
                context, model, Asking(question, answer), briefing
            )
            window = as_prompted(context, question, briefing, brief=not sentence)
            if len(window.given()) < len(excerpts):  # `chat.memory_tokens` has no room for all the excerpts
                continue
            prompt = tuple((turn.role, turn.text) for turn in window.turns())
            example = Example(
                text=question, at=now(), form="answer", prompt=prompt, answer=sentence or answer, brief=not sentence
            )
            yield example, number % HELD_OUT_ONE_IN == 0


def _excerpt(line: str, days_ago: int) -> Excerpt:
    name, text = line.split(": ", 1)
    at, speaker = now() - timedelta(days=days_ago), None if name == "I" else name
    return Excerpt(Message(text=text, at=at, conversation="", role="user", speaker=speaker), text)
