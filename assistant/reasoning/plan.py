"""A plan: the simple questions that make up a hard one, and what code does with their answers."""

from dataclasses import dataclass

from assistant.language.operations import Operation

# Stands, in a later part, for the answer to the first.
FIRST_ANSWER = "#1"
MOST_PARTS = 6


@dataclass(frozen=True)
class Plan:
    operation: Operation
    parts: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join([self.operation, *self.parts])
