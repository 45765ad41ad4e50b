"""The form in which the model writes advice: one sentence that says when it applies, and what to do."""

from collections.abc import Iterable

from assistant.base.text import one_line
from assistant.inference.prompt import Prompt
from assistant.sleep.task import SleepContext
from storage.records import Experience, Record

GRAMMAR = r'root ::= "When " [^\n,]{5,90} ", " [^\n.]{5,130} "."'
RULE_TOKENS, SHOWN_CHARACTERS = 90, 400


def rule_from(prompt: Prompt, text: str, sources: Iterable[Record], context: SleepContext) -> str | None:
    return next(iter(prompt.complete(context.model_for(sources), text, RULE_TOKENS, context.stop)), None)


def solved(cases: Iterable[Experience]) -> str:
    """Formats cases for a prompt, each as its task and its answer."""
    return "\n".join(f"Task: {shown(case.text)}\nAnswer: {shown(case.answer)}" for case in cases)


def shown(text: str | None) -> str:
    """Shortens a task or an answer to one line for a prompt."""
    return one_line(text or "", SHOWN_CHARACTERS)
