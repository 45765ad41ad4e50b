"""Has the model write the sum that answers a question, from the user's own figures. Code checks it and works it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from threading import Event

from assistant.answers.excerpts import Excerpt
from assistant.inference.prompt import Prompt
from assistant.language.cues import CHANGE
from assistant.language.locale import ENGLISH
from assistant.language.quantities import as_plain_numbers
from assistant.language.slips import may_correct
from assistant.language.times.dates import without_dates
from assistant.language.voice import POINTER
from assistant.reasoning.remarks import Remark, with_slips_mended
from assistant.reasoning.supervisor import topic_of
from assistant.reasoning.working import Solution
from assistant.tools.arithmetic import arithmetic
from assistant.tools.calls import Refusal
from models.chat_model import ChatModel
from models.grammar import one_of
from models.lanes import Priority

SUM_TOKENS = 60
SMALL = Decimal("0.1")  # two decimal places would say too little of a smaller result
# The numbers that a sum may need beside those that were told, and the words that must all be there to call for each.
_IMPLIED: dict[str, list[tuple[str, ...]]] = {
    "1": [("each",), ("split",), ("share",), ("person",)],
    "2": [("hal[fv]",), ("doubl",), ("fortnight",), ("both",), ("each",), ("split",), ("share",)],
    "3": [("tripl",), ("third",)],
    "4": [("quarter",)],
    "7": [("week|wk", "day|dai|night")],
    "12": [("month", "year|yr|annual"), ("dozen",)],
    "52": [("week|wk", "year|yr|annual")],
    "60": [("hour|hr", "min")],
    "100": [("%|per ?cent",)],
    "365": [("day|dai", "year|yr|annual")],
}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NO_AMOUNT = re.compile(
    r"(?i)\b\d+(?:st|nd|rd|th)\b|\b\d\d?(?:[:.]\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b"
    r"|\b(?:code|pin|password|number(?! of))\b\D{0,15}\d[\d -]*"
)
_PERCENT = re.compile(r"%|per ?cent")
_FROM_TO = re.compile(r"\bfrom \D?([\d.]*\d) to \D?([\d.]*\d)")
_OF_ITSELF = re.compile(r"(?:^|\()([\d.]+) [-*/] \1(?![\d.]| [*/])")
_SIGNS = {"*": "×", "/": "÷"}
_GRAMMAR = """
term ::= number | "(" number (sign number){1,7} ")"
sign ::= " " [-+*/] " "
number ::= """

SUM = Prompt(
    "sum",
    "Write the sum that answers my question. Use my numbers. Do not work it out.",
    [
        ("clay is 14 a bag, need 6 bags\nQuestion: what will that set me back?", "14 * 6"),
        ("the kiln was 900\ngave them 250 up front\nQuestion: how much is left to pay?", "900 - 250"),
        (
            "oboe fees are 64 a month\nthey go up to 72 in may\nQuestion: what percent rise is that?",
            "(72 - 64) / 64 * 100",
        ),
        ("boat hire is 180 for the day\nme and 3 friends are going\nQuestion: how much each?", "180 / (3 + 1)"),
        (
            "i tutor 5 hrs a week at 30 an hour\nwhats that a week? 5 * 30 = 150\nQuestion: and less 22 for the bus?",
            "150 - 22",
        ),
        ("una is 9, her choir is 18 a month\nQuestion: whats that over a year?", "18 * 12"),
        ("the stall is 45 a week\nQuestion: whats that a fortnight?", "45 * 2"),
        ("the easel is 80 but members get 15% off\nQuestion: what do i pay?", "80 - 80 * 15 / 100"),
        ("the mooring is 250\nQuestion: what would an 8% rise make it?", "250 + 250 * 8 / 100"),
        ("sold odile 4 vases at 35 each\nshe paid 50 on the day\nQuestion: whats her balance?", "4 * 35 - 50"),
        ("still 420 to find for the canoe\nQuestion: if i put by 60 a week how long will it take?", "420 / 60"),
        ("picked 40 plums on sat and 26 on sun\nwait sunday was 31\nQuestion: how many is that?", "40 + 31"),
    ],
    priority=Priority.CHAT,
)


def figures_in(text: str) -> list[str]:
    """Returns the amounts in digits. A date, an hour, a code or a place in a row, as in "2nd", is none."""
    return _NUMBER.findall(_NO_AMOUNT.sub("", as_plain_numbers(without_dates(text))))


def worked_out(question: str, remarks: Sequence[Remark], model: ChatModel, stop: Event) -> Solution | None:
    """Returns None if the model writes no sum or one of other figures, and an admission if its sum is unsound."""
    question, remarks = _without_stale_results(question.rstrip("?"), remarks)
    remarks, own = with_slips_mended(remarks), set(figures_in(question))
    written = _change_in_percent(question) or _sum_for(question, remarks, model, stop)
    if not own <= set(_NUMBER.findall(written)) and remarks and remarks[-1].result:  # it has done the last sum again
        last = replace(remarks[-1], excerpt=remarks[-1].excerpt.reworded(""))
        written = _sum_for(question, remarks := [last], model, stop)
    if len(own) == 1 and own.isdisjoint(_NUMBER.findall(written)) and POINTER.search(question):
        written = _sum_for(question, remarks, model, stop, ending_in=min(own))
    if _NUMBER.fullmatch(written) or (own and written and own.isdisjoint(_NUMBER.findall(written))):
        return None
    if _is_unsound(written, question, remarks) or not (value := _value_of(written)):
        return Solution(ENGLISH.say("I cannot work out “{}”.", question), is_whole=False)
    cited = list(_sources(set(_NUMBER.findall(written)), remarks))
    return Solution(value, [f"“{each.words}”" for each in cited], cited, sum=written.translate(str.maketrans(_SIGNS)))


def _change_in_percent(question: str) -> str:
    """Writes the sum for "from 40 to 50, what percent is that", in which a small model loses its brackets."""
    found = _FROM_TO.search(as_plain_numbers(question))
    is_all = found and _PERCENT.search(question) and figures_in(question) == list(found.groups())
    return f"({found[2]} - {found[1]}) / {found[1]} * 100" if found and is_all else ""


def _sum_for(question: str, remarks: Sequence[Remark], model: ChatModel, stop: Event, ending_in: str = "") -> str:
    """Returns "" for a sum with a number from nowhere, as a model that takes no grammar may write."""
    given = "\n".join(map(as_plain_numbers, [*map(_line, remarks), f"Question: {question}?"]))
    allowed = dict.fromkeys([*figures_in(given), *_implied_by(given, question)])
    root = f'root ::= term (sign term){{0,6}} sign "{ending_in}"' if ending_in else "root ::= term (sign term){0,7}"
    lines = replace(SUM, grammar=root + _GRAMMAR + one_of(allowed)).complete(model, given, SUM_TOKENS, stop)
    written = " ".join(lines[:1]).partition("=")[0].strip()
    return written if allowed.keys() >= set(_NUMBER.findall(written)) else ""


def _is_unsound(written: str, question: str, remarks: Sequence[Remark]) -> bool:
    """Whether the sum sets a figure against itself, or takes a percentage for a plain number."""
    told = figures_in("\n".join([*map(_line, remarks), question]))
    is_of_itself = any(told.count(found[1]) < 2 for found in _OF_ITSELF.finditer(written))
    return is_of_itself or bool(_PERCENT.search(question) and "100" not in _NUMBER.findall(written))


def _implied_by(given: str, question: str) -> Iterator[str]:
    """Left free to use any number, a small model pads its sum with some."""
    for number, cues in _IMPLIED.items():
        if any(all(re.search(rf"(?i)(?<![a-z])(?:{word})", given) for word in words) for words in cues):
            yield number
    if re.search(r"(?i)\bav(?:erage|g)\b", question):
        yield from map(str, range(2, len(figures_in(given)) + 1))


def _without_stale_results(question: str, remarks: Sequence[Remark]) -> tuple[str, list[Remark]]:
    """A result is void once a figure has changed. A bare "so whats it now" then asks its question again."""
    changes = [at for at, each in enumerate(remarks) if not each.result and _changes_a_figure(each.words)]
    is_bare = CHANGE.search(question) and not (topic_of(question) or figures_in(question))
    last_change = len(remarks) if is_bare else max(changes, default=0)
    stale = [each for each in remarks[:last_change] if each.result]
    asked = stale[-1].words.rstrip("?") if stale and is_bare else question
    return asked, [each for each in remarks if each not in stale]


def _changes_a_figure(words: str) -> bool:
    return may_correct(words) or bool(CHANGE.search(words))


def _line(remark: Remark) -> str:
    result = remark.result.translate(str.maketrans({shown: sign for sign, shown in _SIGNS.items()}))
    if result and not remark.words:
        return f"it comes to {result.rpartition(' = ')[2]}"
    return f"{remark.words.rstrip('?')}? {result}" if result else remark.words


def _value_of(written: str) -> str | None:
    try:
        outcome = arithmetic(written)
    except Refusal:
        return None
    if not (outcome and outcome.value):
        return None
    value = Decimal(outcome.value.replace(",", ""))
    if 0 < abs(value) < SMALL:
        return f"{Decimal(f'{value:.3g}'):f}"
    return f"{value:,.0f}" if value == int(value) else f"{value.quantize(Decimal('0.01'), ROUND_HALF_UP):,}"


def _sources(used: set[str], remarks: Sequence[Remark]) -> Iterator[Excerpt]:
    for remark in remarks:
        if used.intersection(figures_in(remark.words)):
            yield remark.excerpt
        if remark.reply and used.intersection(figures_in(remark.result)[-1:]):
            yield Excerpt(remark.reply, remark.result)
