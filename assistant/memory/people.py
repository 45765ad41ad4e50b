"""The graph of people. Each fact links its subject to the people, places and things that the fact mentions."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from assistant.language.cues import names
from assistant.language.descriptions import OWN_NAME
from assistant.language.folding import folded
from assistant.language.subjects import LONE_SUBJECT, people_in
from assistant.language.times.dates import CALENDAR_WORDS, NEVER_NAMES
from storage.records import ME, Fact


def relinked_facts(facts: Sequence[Fact]) -> list[Fact]:
    """Works out each fact's subject and mentions again, and returns the facts that changed, in their revised form."""
    own = [fact for fact in facts if not fact.hearsay_of]
    aliases, introduced = _aliases(own), {fact.about for fact in own if fact.relation}
    revised = []
    for fact in facts:
        about = fact.about or fact.subject
        text = fact.text.removeprefix(f"{fact.speaker}: ")
        opening = LONE_SUBJECT.match(text)
        if about == (fact.speaker or ME) and opening and opening[0] in introduced:
            about = opening[0]  # taken for a common word, until another fact showed it to be a name
        is_a_day = about.lower().removesuffix("s") in NEVER_NAMES and not fact.relation
        subject = (fact.speaker or ME) if is_a_day else aliases.get(about, about)
        relatives = [_relative(fact, person.relation) for person in people_in(text) if person.about.startswith("my ")]
        named = [name for name in names(text) if name.lower().removesuffix("s") not in CALENDAR_WORDS]
        mentioned = dict.fromkeys(aliases.get(name, name) for name in (*relatives, *named))
        mentions = tuple(name for name in mentioned if name not in subject)
        if subject != fact.subject:
            revised.append(replace(fact, subject=subject, mentions=mentions, stage="new"))
        elif mentions != fact.mentions:
            revised.append(replace(fact, mentions=mentions))
    return revised


def names_for(person: str, facts: Sequence[Fact]) -> set[str]:
    """Returns all that `person` is called: "my sister" gives her name too, and a full name gives the first name."""
    aliases, asked = _aliases(facts), " ".join(person.split())
    said = {folded(asked), *(folded(relative.about) for relative in people_in(asked)[:1])}
    meant = {name for alias, name in aliases.items() if said & {folded(alias), folded(name)}}
    called = {alias for alias, name in aliases.items() if name in meant}
    return {ME if asked.casefold() in (ME, "i") else asked} | meant | called


def _aliases(facts: Sequence[Fact]) -> dict[str, str]:
    """Maps relations and first names to the names that they stand for, and the user's own name to `ME`.

    A relation or a first name stands for a person only while just one person fits.
    """
    bearers = defaultdict(set)
    trusted = [fact for fact in facts if fact.about and fact.status != "past" and fact.about[0].isupper()]
    for about in {fact.about for fact in trusted if fact.about and "'s " not in fact.about}:
        if " " in about:
            bearers[about.split()[0]].add(about)
    full_names = {first: found.pop() for first, found in bearers.items() if len(found) == 1}
    relatives = defaultdict(set)
    for fact in trusted:
        if fact.relation and fact.about != (role := _relative(fact, fact.relation)):
            relatives[role].add(full_names.get(fact.about or "", fact.about or ""))
    own_names = {
        name: ME for fact in facts if (found := OWN_NAME.match(fact.text)) for name in (found[1], found[1].split()[0])
    }
    return full_names | own_names | {role: found.pop() for role, found in relatives.items() if len(found) == 1}


def _relative(fact: Fact, relation: str | None) -> str:
    return f"{fact.speaker}'s {relation}" if fact.speaker else f"my {relation}"
