"""Cuts a note in two: the paragraphs that hold what is to be forgotten, and the rest, which stays."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from assistant.forgetting.bans import text_without
from assistant.forgetting.search import Sought
from assistant.forgetting.versions import earlier_versions
from assistant.language.folding import folded
from assistant.language.paragraphs import paragraph_spans, spans_under
from assistant.language.terms import terms
from assistant.memory.provenance import Records, relinked
from storage.records import Fact, Note, Record, Span, digest, of_kind


@dataclass(frozen=True)
class Cut:
    """The part keeps the note's id, so that whatever was made from the whole note goes with the part."""

    part: Note
    rest: Note | None  # None if the whole note goes


def rest_id(note_id: str) -> str:
    return digest(["rest of", note_id])


def cut_of(note: Note, sought: Sought, claims: Iterable[Record]) -> Cut:
    """Cuts out the paragraphs that hold what is sought, or from which one of `claims` came.

    The whole note goes if its list, file or heading is called that, or if no paragraph can be blamed.
    """
    titles = (note.place.file, note.place.heading or "") if note.place else (note.list,)
    if any(map(sought.is_in_name, titles)):
        return Cut(note, None)
    spans = paragraph_spans(note.text)
    going = set(_holding(note.text, spans, sought.is_in))
    for claim in claims:
        if not (stating := _closest(note.text, spans, set(terms(claim.text)))):
            return Cut(note, None)
        going |= stating
    return _cut(note, spans, going or _closest(note.text, spans, sought.subject), sought)


def cuts_of_versions(records: Records, cuts: Mapping[str, Cut], sought: Sought) -> dict[str, Cut]:
    """Returns `cuts`, and the cuts that take the earlier wordings of their parts out of the notes' older versions."""
    whole = earlier_versions(records, [id_ for id_, cut in cuts.items() if not cut.rest])
    found = {**cuts, **{note.id: Cut(note, None) for note in of_kind(map(records.__getitem__, whole), Note)}}
    newer = defaultdict(list)
    replaced = {note.id: note for note in of_kind(records.values(), Note) if note.replaced_in}
    for id_, cut in cuts.items():
        for older in earlier_versions(replaced | {id_: cut.part}, [id_]) - whole - {id_} if cut.rest else ():
            newer[older].append(cut)
    current = [note for note in of_kind(records.values(), Note) if note.place and not note.replaced_in]
    for old in of_kind(map(records.__getitem__, newer), Note):
        spans = paragraph_spans(old.text)
        siblings = (note for note in current if note.place and old.place and note.place.path == old.place.path)
        standing = {one for note in siblings for one in _paragraphs(note.text)}
        own = _paragraphs(cuts[old.id].part.text) if old.id in cuts else []
        parts = [*own, *(one for cut in newer[old.id] for one in _paragraphs(cut.part.text))]
        if going := {span for part in parts for span in _earlier_wording(old.text, spans, part, standing)}:
            found[old.id] = _cut(old, spans, going, sought)
    return found


def facts_of_the_rest(records: Records, cuts: Mapping[str, Cut], unwanted: Collection[str]) -> Iterator[Fact]:
    """Yields the facts that came from the rest of a note, with that rest as their source."""
    for fact in of_kind(records.values(), Fact):
        sources = () if fact.id in unwanted else cuts.keys() & fact.sources
        moved = {id_: rest_id(id_) for id_ in sources if _is_of_the_rest(fact, cuts[id_])}
        if moved:
            yield replace(fact, sources=tuple(moved.get(id_, id_) for id_ in fact.sources), quote=None)


def citing_the_rest(record: Record, shortened: Collection[str]) -> Record:
    """Returns `record` with its references to the `shortened` notes turned to what is left of those."""
    return relinked(record, lambda id_: rest_id(id_) if id_ in shortened else id_) or record


def _cut(note: Note, spans: Sequence[Span], going: set[Span], sought: Sought) -> Cut:
    going = going.union(*(spans_under(note.text, spans, span) for span in going))
    left = text_without(note.text, going) if going else ""
    if not left or sought.is_spelt_in(left):
        return Cut(note, None)
    part = replace(note, text="\n\n".join(note.text[slice(*span)] for span in sorted(going)))
    rest = replace(note, id=rest_id(note.id), text=left, sources=())
    if not note.place:
        return Cut(part, rest)
    links, taken, kept = note.place.links, folded(part.text), folded(left)
    lost = tuple(one for one in links if sought.is_in(one) or (folded(one) in taken and folded(one) not in kept))
    staying = tuple(one for one in links if one not in lost)
    return Cut(
        replace(part, place=replace(note.place, links=lost)), replace(rest, place=replace(note.place, links=staying))
    )


def _holding(text: str, spans: Sequence[Span], holds: Callable[[str], bool]) -> Iterator[Span]:
    """Yields the paragraphs that hold something, alone or between them."""
    for is_held, group in groupby(spans, lambda span: holds(text[slice(*span)])):
        run = list(group)
        yield from run if is_held else _straddling(text, run, holds)


def _straddling(text: str, run: Sequence[Span], holds: Callable[[str], bool]) -> Iterator[Span]:
    if not (run and holds(text[run[0][0] : run[-1][1]])):
        return
    last = bisect_left(run, True, key=lambda span: holds(text[run[0][0] : span[1]]))
    first = bisect_left(run, True, hi=last + 1, key=lambda span: not holds(text[span[0] : run[last][1]])) - 1
    yield from run[first : last + 1]
    yield from _straddling(text, run[last + 1 :], holds)


def _closest(text: str, spans: Iterable[Span], words: set[str]) -> set[Span]:
    """Returns the paragraphs that have the most of `words`, or none if none has any."""
    shared = {span: len(words.intersection(terms(text[slice(*span)]))) for span in spans}
    most = max(shared.values(), default=0)
    return {span for span, number in shared.items() if number == most > 0}


def _earlier_wording(text: str, spans: Sequence[Span], part: str, standing: set[str]) -> set[Span]:
    """Finds `part` in an older `text`: as it is, or else among the paragraphs that have been changed since."""
    changed = {span for span in spans if text[slice(*span)] not in standing}
    same = {span for span in spans if text[slice(*span)] == part}
    return same or _closest(text, changed, set(terms(part))) or changed


def _paragraphs(text: str) -> list[str]:
    return [text[slice(*span)] for span in paragraph_spans(text)]


def _is_of_the_rest(fact: Fact, cut: Cut) -> bool:
    """Whether the rest has some of the fact's words, and the part has none that the rest lacks."""
    words = set(terms(fact.text))
    in_rest = words.intersection(terms(cut.rest.text)) if cut.rest else set()
    return bool(in_rest) and in_rest >= words.intersection(terms(cut.part.text))
