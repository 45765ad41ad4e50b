"""What code adds to a piece of advice. It goes in the reply itself, since a script sees no notice."""

from collections.abc import Iterable, Iterator

from assistant.answers import foods
from assistant.answers.briefing import Briefing
from assistant.answers.citations import supporting
from assistant.answers.excerpts import Excerpt
from assistant.language.locale import Locale
from assistant.language.replies import verdict_in


def afterwords(reply: str, briefing: Briefing, locale: Locale, with_tastes: bool) -> Iterator[str]:
    """Yields the tastes behind a reply that names none, and a warning if it offers a food that is ruled out."""
    if with_tastes and briefing.tastes and not supporting(reply, "", briefing.tastes, from_memory=False):
        yield locale.say("I had these tastes of yours in mind: {}", _quoted(briefing.tastes))
    verdict = verdict_in(reply)
    offered = [reply, briefing.query.text] if briefing.query and verdict and verdict.is_yes else [reply]
    if broken := [limit for limit in briefing.cautions if any(foods.breaks(each, limit.words) for each in offered)]:
        yield locale.say("Careful with this advice. You said: {}", _quoted(broken))


def _quoted(excerpts: Iterable[Excerpt]) -> str:
    return " ".join(f"“{excerpt.words}”" for excerpt in excerpts)
