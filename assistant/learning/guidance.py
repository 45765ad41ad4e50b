"""What experience has to say about one task, and the words in which the model is told that."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.base.text import one_line
from assistant.language.instructions import instruction_in
from models.turns import Turn
from storage.records import Advice, Experience, Record, Template

RULES_HEADING = "Follow these rules:"
FAULTED = 'This answer was wrong, so give another: "{}"'
WORK_IT_OUT = "Work it out in a few short steps, in plain text."
CONCLUDE = "So what is the answer? Give nothing else."
QUOTED_CHARACTERS, WORKING_TOKENS = 200, 300


@dataclass(frozen=True)
class Guidance:
    """The cases and advice that bear on one task, and its answer if that can be worked out without the model."""

    examples: Sequence[Experience] = ()  # the nearest last, where a small model heeds it most
    failures: Sequence[Experience] = ()  # cases whose right answer is not known
    corrections: Sequence[Experience] = ()  # cases in which the user said what to do differently
    advice: Sequence[Advice] = ()
    template: Template | None = None  # the template that worked out `answer`
    answer: str | None = None
    is_sure: bool = False  # whether the kind of task was named or framed, and not merely guessed
    is_taught: bool = False
    reasons: bool = False  # whether the model works the task out before it is asked for the answer

    @property
    def is_self_contained(self) -> bool:
        """Whether personal memories could only distract from the task."""
        return self.is_sure and (self.is_taught or self.answer is not None)

    @property
    def records(self) -> list[Record]:
        if self.template:
            return [self.template]
        return [*self.advice, *self.corrections, *self.failures, *self.examples]

    @property
    def cited(self) -> list[Record]:
        """Returns the records that a reply cites as its basis."""
        return [self.template] if self.template else [*self.advice, *(self.corrections or self.examples[-1:])]

    def turns(self) -> list[Turn]:
        """Returns the examples as turns of a conversation."""
        turns = []
        for case in self.examples:
            if self.reasons and case.working:
                turns += [Turn("user", f"{case.text}\n\n{WORK_IT_OUT}"), *concluding(case.working)]
            else:
                turns.append(Turn("user", case.text))
            turns.append(Turn("assistant", case.answer or ""))
        return turns

    def closing(self) -> str:
        """Returns the text that follows the task in the prompt: the rules, then the answers that were wrong."""
        rules = [advice.text for advice in self.advice] + [
            instruction_in(case.feedback or "") for case in self.corrections
        ]
        lines = [RULES_HEADING] * bool(rules) + [f"- {one_line(rule, 2 * QUOTED_CHARACTERS)}" for rule in rules]
        lines += [FAULTED.format(one_line(case.attempt or "", QUOTED_CHARACTERS)) for case in self.failures]
        lines += [WORK_IT_OUT] * self.reasons
        return "\n\n" + "\n".join(lines) if lines else ""


def concluding(working: str) -> list[Turn]:
    """Returns the turns that lead from the model's reasoning to its answer."""
    return [Turn("assistant", working), Turn("user", CONCLUDE)]
