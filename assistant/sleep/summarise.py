"""A summary of what the user said in each conversation, or in each part of a long one."""

from collections.abc import Iterator, Sequence
from functools import partial

from assistant.conversations import by_conversation
from assistant.memory import Memory
from assistant.sleep.statements import statements
from assistant.sleep.task import Prompt, Task, Workbench, checkpoint, dealt_with
from assistant.sleep.verify import is_supported
from assistant.terms import terms
from assistant.text import one_line, sentences
from storage.records import Message, Record, Summary, new_id

STEP = "summarise"
# A part must fit in the verifier's 512 tokens together with a claim.
PART_CHARACTERS = 1200
LINE_CHARACTERS = 400
MOST_TOKENS = 90
EXTRACT_LINES = 3

PROMPT = Prompt(
    STEP,
    "Summarise these messages in two or three short sentences, one on each line. "
    "Write as their writer would, in the writer's own words. Add nothing.",
    [
        (
            "morning\nthe boiler packed up again and the plumber can't come until the weekend\n"
            "how do I keep pipes from freezing?\nright. we'll stay at Nadia's till it's fixed",
            "The boiler packed up and the plumber can't come until the weekend.\n"
            "I asked how to keep pipes from freezing.\nWe will stay at Nadia's.",
        ),
        (
            "Ravi: Guess what, my pottery stall opens in June!\nElke: Wonderful! I'm still stuck on my thesis.\n"
            "Ravi: You'll get there.",
            "Ravi's pottery stall opens in June.\nElke is still stuck on her thesis.",
        ),
    ],
)


def pending(memory: Memory) -> list[Task]:
    """A part that has grown since its summary is summarised again."""
    done = dealt_with(memory, STEP)
    parts = [part for messages in by_conversation(memory).values() for part in _parts(messages)]
    return [partial(_summarise, part) for part in reversed(parts) if any(message.id not in done for message in part)]


def _parts(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """Replies are left out, since nothing vouches for what a model said."""
    part: list[Message] = []
    characters = 0
    for message in messages:
        if message.role == "user":
            length = min(len(message.text), LINE_CHARACTERS)
            if characters + length > PART_CHARACTERS:
                yield part
                part, characters = [], 0
            part.append(message)
            characters += length
    if part:
        yield part


def _summarise(part: Sequence[Message], bench: Workbench) -> list[Record]:
    ids = tuple(message.id for message in part)
    claims = _checked_claims(part, bench)
    summaries: list[Record] = []
    if text := " ".join(claims or _most_telling(part)):
        earlier = (old for old in bench.memory.records() if isinstance(old, Summary) and old.sources[0] == ids[0])
        summaries.append(
            Summary(
                id=next((old.id for old in earlier), new_id()),
                text=text,
                at=part[-1].at,
                sources=ids,
                conversation=part[0].conversation,
                extractive=not claims,
            )
        )
    return summaries if bench.memory.save_derived([*summaries, checkpoint(STEP, part)], part) else []


def _checked_claims(part: Sequence[Message], bench: Workbench) -> list[str]:
    """The model's summary, if its sources bear out every sentence."""
    lines = [_line(message, " ".join(said)) for message in part if (said := _said_or_asked(message))]
    if len(lines) < 2:
        return []
    source = "\n".join(lines)
    claims = sentences("\n".join(PROMPT.complete(bench.runtime.engine, source, MOST_TOKENS, bench.stop)))
    return claims if all(is_supported(claim, source, bench.runtime.verifier) for claim in claims) else []


def _most_telling(part: Sequence[Message]) -> list[str]:
    lines = [_line(message, sentence) for message in part for sentence in _said_or_asked(message)]
    if len(lines) < 2 and not any(map(statements, part)):
        return []
    best = sorted(dict.fromkeys(lines), key=lambda line: len(set(terms(line))), reverse=True)[:EXTRACT_LINES]
    return [line if line.endswith((*".!?…。！？",)) else f"{line}." for line in sorted(best, key=lines.index)]


def _said_or_asked(message: Message) -> list[str]:
    stated = statements(message)
    return stated or [sentence for sentence in sentences(message.own_words)[:1] if sentence.endswith("?")]


def _line(message: Message, text: str) -> str:
    return one_line(f"{message.speaker}: {text}" if message.speaker else text, LINE_CHARACTERS)
