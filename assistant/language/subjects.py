"""Who a simple sentence is about."""

import re
from typing import NamedTuple

from assistant.language.cues import CAPITAL
from storage.records import ME

_FEMALE = "mother|grandmother|daughter|granddaughter|sister|aunt|niece|wife|girlfriend|fiancée|landlady"
_MALE = "father|grandfather|son|grandson|brother|uncle|nephew|husband|boyfriend|fiancé"
_EITHER = (
    "parent|grandparent|child|children|grandchild|grandchildren|kid|baby|toddler|sibling|twin|cousin|spouse|partner|ex"
    "|friend|(?:flat|room|house|class|team|work)?mate|neighbou?r|boss|manager|supervisor|colleague|co-?worker|landlord"
)
_PETS = "dog|puppy|cat|kitten|horse|rabbit|parrot|tortoise|hamster"
PETS = frozenset(_PETS.split("|"))
_FAMILIAR = {
    "mother": "mum mom mam mummy mommy mama",
    "father": "dad daddy papa",
    "grandmother": "grandma granny gran nan nana",
    "grandfather": "grandpa grandad granddad",
    "aunt": "auntie aunty",
    "sister": "sis",
    "brother": "bro",
    "husband": "hubby",
    "girlfriend": "gf",
    "boyfriend": "bf",
    "friend": "buddy pal",
}
# Words that can name the same person. The first of each covers the others.
_COVERS = [
    "parent mother father", "grandparent grandmother grandfather", "sibling sister brother twin", "twin sister brother",
    "child children kid baby toddler twin son daughter", "children kid baby toddler twin son daughter",
    "kid baby toddler twin son daughter", "baby son daughter", "toddler son daughter",
    "grandchild grandchildren grandson granddaughter", "grandchildren grandson granddaughter",
    "partner spouse wife husband girlfriend boyfriend fiancé fiancée", "spouse wife husband", "dog puppy", "cat kitten",
    "boss manager supervisor", "manager supervisor", "colleague coworker co-worker workmate teammate", "friend mate",
    "flatmate roommate housemate", "roommate housemate", "neighbour neighbor", "landlord landlady",
]  # fmt: skip
_FORMAL = {word: formal for formal, words in _FAMILIAR.items() for word in words.split()}
_NOUNS = "|".join([_FEMALE, _MALE, _EITHER, _PETS, *_FORMAL])
_KIN = rf"(?i:{_FEMALE}|{_MALE}|{'|'.join(_FORMAL)})"  # which can stand without "my"
_RELATION = rf"(?P<relation>(?i:(?:ex-|step-?|half-|god|great-)*(?:{_NOUNS})s?(?:-in-law)?))\b"
_NAME = rf"(?P<name>(?!I\b){CAPITAL}[\w-]+(?: {CAPITAL}[\w-]+)?)"
_CALLED = r"(?:,? |(?:'s name| name)? is (?:called |named )?(?=\w+(?: [A-Z]\w+)?\W*$))"

_RELATIVE = re.compile(
    rf"(?:(?:My|Our|His|Her) (?:[\w-]+ ){{0,2}}?|(?=[A-Z])(?={_KIN})){_RELATION}(?:{_CALLED}{_NAME})?"
)
PERSON = re.compile(rf"\b(?i:my|our) (?:[\w-]+ ){{0,2}}?{_RELATION}")
_MENTION = re.compile(rf"{PERSON.pattern}(?:,? {_NAME})?")
_TITLED = re.compile(rf"\b(?:Dr|Mrs?|Ms|Prof)\.? {_NAME}")
_INTRODUCTIONS = [
    re.compile(rf"(?:Meu|Minha|Mi|Mon|Ma|Meine?|Mijn|Mio|Mia) (?P<relation>\w+) {_NAME} \w"),
    re.compile(
        rf"(?:My|Our) (?:[a-z-]+ ){{0,2}}(?!is |was |named |called |in |at |to |of |from |for |with |on )"
        rf"(?P<relation>[a-z-]+),? {_NAME},? (?:is|was|has|had|[a-z]+(?:s|ed))\b"
    ),
    re.compile(rf"(?:I|We) have an? (?:[\w-]+ ){{0,2}}?{_RELATION} (?:called|named) {_NAME}"),
    re.compile(rf"{_NAME} is (?:my|our) (?:[\w-]+ ){{0,2}}?{_RELATION}(?!')"),
]
_FIRST_PERSON = re.compile(r"(?:I|We|Im|Ive|Ich|Wir|Je|J'|Nous|Yo|Ik|Wij|Io|Eu)\b")
_POSSESSION = re.compile(r"(?:My|Our)\b|[\w ]{1,30} (?:is|are) (?:now )?(?:my|our)\b")
# A first word with a verb after it.
AGENT = re.compile(r"([A-ZÀ-Þ][a-zß-ÿ]+)(?<!s)(?:'s| (?:[a-z]+(?:s|ed)|had|got|went|will|can|won't|can't|doesn't))\b")
LONE_SUBJECT = re.compile(r"\w+\b(?! and I\b)")
PRONOUN = re.compile(
    r"(?P<pronoun>He|She|His|Her|Ele|Ela|Ella|Elle|Er|Hij|Zij)(?P<contraction>['’]?(?:s|ll(?= be)))?\b"
)


class Subject(NamedTuple):
    """`about` is "me", a name, or a relation such as "my sister"."""

    about: str
    relation: str | None = None

    @property
    def is_named(self) -> bool:
        return self.about[0].isupper()

    def fits(self, pronoun: str) -> bool:
        other_sex = _MALE if pronoun in ("She", "Her", "Ela", "Ella", "Elle", "Zij") else _FEMALE
        return self.about != ME and not re.fullmatch(rf"(?:.*-)?(?:{other_sex})(?:-in-law)?", self.relation or "")


def subject_of(claim: str) -> Subject | None:
    """None if grammar alone does not tell."""
    for pattern in (*_INTRODUCTIONS, _RELATIVE):
        if match := pattern.match(claim):
            return _person(match, ours=not claim.startswith(("His ", "Her ")))
    return Subject(ME) if _FIRST_PERSON.match(claim) or _POSSESSION.match(claim) else None


def people_in(sentence: str) -> list[Subject]:
    """The relatives, friends and pets that a sentence names as the writer's."""
    opening = _RELATIVE.match(sentence[:1].upper() + sentence[1:])
    return [_person(match, ours=True) for match in (opening, *_MENTION.finditer(sentence)) if match]


def titled_in(sentence: str) -> list[Subject]:
    """The people whom a sentence names with a title, such as "Dr Holt"."""
    return [Subject(found[0]) for found in _TITLED.finditer(sentence)]


def relations_in(text: str) -> set[str]:
    """Such as "mother", also for "mum"."""
    found = (match["relation"].lower() for match in re.finditer(rf"\b{_RELATION}", text))
    return {_FORMAL.get(word) or _FORMAL.get(word.removesuffix("s"), word.removesuffix("s")) for word in found}


def relations_claimed(text: str) -> set[str]:
    """Those with "my" or "our" before them."""
    return relations_in(" ".join(found[0] for found in PERSON.finditer(text)))


def may_be_one_person(relation: str, other: str) -> bool:
    groups = (words.split() for words in _COVERS)
    return relation == other or any({relation, other} == {first, word} for first, *rest in groups for word in rest)


def with_relations_as_in(source: str, claim: str) -> str:
    """Takes back a guess at someone's sex: where the source has only a "kid", the claim gets no "daughter"."""
    told = relations_in(source)

    def as_told(found: re.Match[str]) -> str:
        [relation] = relations_in(found[0]) or [""]
        wider = (words.split()[0] for words in _COVERS if relation in words.split()[1:])
        word = None if relation in told else next((each for each in wider if each in told), None)
        return found[0].replace(found["relation"], word) if word else found[0]

    return re.sub(rf"\b{_RELATION}", as_told, claim)


def other_words_for_people(text: str) -> str:
    return " ".join(f"{relation} {_FAMILIAR[relation]}" for relation in relations_in(text) if relation in _FAMILIAR)


def _person(match: re.Match[str], ours: bool) -> Subject:
    relation = match["relation"].lower()
    relation = _FORMAL.get(relation, relation)
    return Subject(match["name"] or f"{'my' if ours else 'their'} {relation}", relation if ours else None)
