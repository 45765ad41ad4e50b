"""Summarises a long text by reading all of it, one part after another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Event

from assistant.base.text import one_line
from assistant.inference.prompt import Prompt
from assistant.inference.runtime import Runtime
from assistant.language.cues import names
from assistant.language.locale import ENGLISH, Locale
from assistant.language.material import without_orders
from assistant.language.numbers import numbers
from assistant.language.sentences import passages, sentences
from assistant.language.terms import terms
from models.lanes import Priority
from models.progress import Progress

PART_CHARACTERS, MOST_PARTS, SUMMARY_TOKENS = 2400, 40, 90

SUMMARISE = Prompt(
    "summarise a part",
    "Summarise the text in one or two sentences. Keep the amounts, dates and duties that matter. Add nothing.",
    [
        (
            "Text:\nMembers may borrow two boats at a time. A boat is due back by dusk on the day of hire. The club "
            "was founded long ago, and is proud of its history. Late returns cost 15 crowns.\n\nSummary:",
            "Members may borrow two boats, which are due back by dusk. A late return costs 15 crowns.",
        )
    ],
    priority=Priority.CHAT,
)


@dataclass(frozen=True)
class Section:
    place: str  # its heading or page, if it has one
    text: str


def summary_of(sections: Sequence[Section], runtime: Runtime, locale: Locale, stop: Event) -> Iterator[Progress | str]:
    """Yields the summary's lines as they are written, and last what was left out."""
    parts = list(_parts(sections))
    read, unusable = parts[:MOST_PARTS], []
    for number, part in enumerate(read):
        yield Progress(f"Reading part {number + 1} of {len(read)}")
        label = part.place or locale.say("Part {}", number + 1)
        if summary := _summarised(part.text, runtime, locale, stop):
            yield f"- **{one_line(label)}:** {summary}\n" if read[1:] else summary
        else:
            unusable.append(label)
    if unusable:
        yield "\n" + locale.say("Left out, as I could not summarise it faithfully: {}", "; ".join(unusable))
    if rest := parts[MOST_PARTS:]:
        share = f"{sum(len(part.text) for part in rest) / sum(len(part.text) for part in parts):.0%}"
        yield "\n" + locale.say("Left out, as the text is too long: the last {}", share)


def _parts(sections: Sequence[Section]) -> Iterator[Section]:
    places, text = list[str](), ""
    for section in sections:
        for start, end in passages(section.text):
            if len(text) + end - start > PART_CHARACTERS:
                yield Section(_range_of(places), text)
                places, text = [], ""
            places.append(section.place)
            text += section.text[start:end]
        text += "\n\n"
    if text.strip():
        yield Section(_range_of(places), text)


def _range_of(places: Sequence[str]) -> str:
    named = list(dict.fromkeys(filter(None, places)))
    return " … ".join([*named[:1], *named[1:][-1:]])


def _summarised(text: str, runtime: Runtime, locale: Locale, stop: Event) -> str:
    """Returns the model's sentences about a part, less any with a name or number that the part lacks."""
    text = without_orders(text, runtime.reader, [text])[0].strip()
    ending = "Summary:" if locale == ENGLISH else f"Summary in {locale.name}:"
    lines = SUMMARISE.complete(runtime.chat_model, f"Text:\n{text}\n\n{ending}", SUMMARY_TOKENS, stop, partly=True)
    known, amounts = set(terms(text)), numbers(text) | numbers(text, locale)

    def is_faithful(sentence: str) -> bool:
        named = names(sentence) if locale == ENGLISH else []  # German capitalises every noun
        return numbers(sentence, locale) <= amounts and all(not known.isdisjoint(terms(name)) for name in named)

    return " ".join(filter(is_faithful, dict.fromkeys(sentences(" ".join(lines)))))
