"""The grammar of the calls that the model may write.

An argument is some of the user's words, the name of a list, or a sum of the user's numbers.
"""

import re
from collections.abc import Sequence

from assistant.tools.calls import PlannedCall
from assistant.tools.registry import TOOLS
from models.grammar import literal, one_of

NUMBER = re.compile(r"[$£€]?\d+(?:,\d{3})*(?:\.\d+)?%?")
_NEEDS_ESCAPING = re.compile(r'["\\\x00-\x1f]')
_OPEN, _BETWEEN, _CLOSE = map(literal, ('("', '", "', '")'))


def grammar_for(step: PlannedCall, lists: Sequence[str], has_result: bool, others: Sequence[str]) -> str:
    """Returns the grammar for the model's next move in `step`. `others` are further rules that the move may fit."""
    words = list(filter(None, (_NEEDS_ESCAPING.sub("", word).strip(".,!?;:“”()") for word in step.words.split())))
    result = ["it"] * has_result
    numbers = [*dict.fromkeys(NUMBER.findall(step.words)), *result]
    rules = {
        "root": [_call(step.tool), *others],
        "words": [*(f"w{place}" for place in range(len(words))), *map(literal, result)],
        "list": ["words", *(literal(name) for name in lists if not _NEEDS_ESCAPING.search(name))],
        "sum": [f'{one_of(numbers)} (" " [-+*/] " " {one_of(numbers)}){{1,6}}' if numbers else "words"],
    }
    for place, word in enumerate(words):
        rules[f"w{place}"] = [literal(word) + f' (" " w{place + 1})?' * (place + 1 < len(words))]
    return "\n".join(f"{name} ::= {' | '.join(options)}" for name, options in rules.items())


def _call(tool: str) -> str:
    kinds = [name if name in ("list", "sum") else "words" for name in TOOLS[tool].parameters]
    return f"{literal(tool)} {_OPEN} {f' {_BETWEEN} '.join(kinds)} {_CLOSE}" if kinds else literal(f"{tool}()")
