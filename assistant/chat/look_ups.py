"""Keeps the model from acting on a value that it has not looked up. It picks the deed, and code sees to the order."""

from collections.abc import Sequence
from typing import NamedTuple

from assistant.language.cues import key_terms
from assistant.language.terms import terms
from assistant.learning.conventions import form_of
from assistant.learning.trajectories import Source, sources_for
from assistant.tools.interface import Tool
from assistant.tools.servers.ids import guessed_ids, has_whole, kind_of
from assistant.tools.servers.nearest import in_words
from assistant.tools.servers.schemas import Schema
from assistant.tools.servers.steps import Step
from storage.records import Experience

LEAST_ROWS = 3
Options = dict[str, Schema]  # the tools that may be called, each with the schema of its arguments


class LookUps(NamedTuple):
    tools: Sequence[Tool]
    given: str  # the request, and what the model was told beside it
    examples: Sequence[Experience]

    def instead_of(self, step: Step, before: Sequence[Step]) -> Options:
        """Returns the calls among which the model has to choose again, or none if `step` may stand."""
        schemas = {tool.name: dict(tool.schema) for tool in self.tools}
        known = " ".join([self.given, *(each.result for each in before)])
        for source in (sources := sources_for(step.tool, self.examples)):
            value = step.arguments.get(source.argument)
            found = self._found(source, before) if _is_an_id(source) else []
            is_the_users = has_whole(self.given, value) and _has_the_form(str(value), source)
            if value is None or is_the_users or str(value) in found or source.tool not in schemas:
                continue
            # In a result with a line for each field, the id's own line does not tell whose it is.
            if any(_has_only(line, value) for each in before for line in each.result.split("\n")):
                continue
            # A name or a path has no form to know it by.
            if not _is_an_id(source) and (has_whole(known, value) or any(each.tool == source.tool for each in before)):
                continue
            if not found:
                return {source.tool: schemas[source.tool]}
            values = {
                source.argument: {
                    "enum": [int(each) if isinstance(value, int) and each.isdecimal() else each for each in found]
                }
            }
            return {step.tool: schemas[step.tool] | {"properties": schemas[step.tool]["properties"] | values}}
        return {name: schemas[name] for name in ([] if sources else self._finders(step, before))}

    def _finders(self, step: Step, before: Sequence[Step]) -> list[str]:
        """Returns the tools that may give an id which `step` lacks, or has wrong. This needs no experience."""
        results = " ".join(each.result for each in before if each.succeeded)
        for argument in guessed_ids(step, results):
            value = str(step.arguments[argument])
            if has_whole(self.given, value) and any(map(str.isdigit, value)):  # the user's, and no mere name
                continue
            tools = [tool.name for tool in self.tools if _may_find_an_id(tool, step)]
            unused = [name for name in tools if all(each.tool != name for each in before)]
            thing = set(terms(in_words(argument))) - {"id"}
            named_after_it = [name for name in unused if thing & set(terms(in_words(name.partition(".")[2])))]
            return named_after_it or unused
        reads = [
            each for each in before[-1:] if any(tool.name == each.tool and not tool.changes for tool in self.tools)
        ]
        return [each.tool for each in reads if is_of_another_row(step, self.given, each.result)]

    def _found(self, source: Source, before: Sequence[Step]) -> list[str]:
        """Returns the values of the right form in the lines of results that have most to do with the request."""
        lines = [
            line for step in before if step.tool == source.tool and step.succeeded for line in step.result.split("\n")
        ]
        words = (word.strip(".,:;\"'()[]{}") for line in _lines_about(self.given, lines) for word in line.split())
        return list(dict.fromkeys(word for word in words if _has_the_form(word, source)))


def is_of_another_row(step: Step, request: str, result: str) -> bool:
    """Whether `step` takes its id from a row that has nothing of the request. The right row may be on a later page."""
    rows = result.split("\n")
    ids = (step.arguments[name] for name in guessed_ids(step, request))
    its_rows = [row for value in ids for row in rows if has_whole(row, value) and not _has_only(row, value)]
    return len(rows) >= LEAST_ROWS and bool(its_rows) and not _lines_about(request, its_rows)


def row_named_in(request: str, result: str) -> str | None:
    """Returns the one row of a list that the request names: by two of its words, or by the only one that it has."""
    rows = result.split("\n")
    if len(best := _lines_about(request, rows)) != 1 or len(rows) < LEAST_ROWS:
        return None
    words = {word for word in key_terms(best[0]) if word.isalpha() and word[1:]}
    return best[0] if len(words & key_terms(request)) >= min(2, len(words)) else None


def _lines_about(request: str, lines: Sequence[str]) -> list[str]:
    """Returns the lines that have most of the request's words, if they have any."""
    wanted = key_terms(request)
    shared = [len(key_terms(line) & wanted) for line in lines]
    most = max([*shared, 1])
    return [line for line, count in zip(lines, shared, strict=True) if count == most]


def _has_only(line: str, value: object) -> bool:
    """Whether the line is like `"id": 41,`."""
    name, _, rest = line.partition(":")
    return kind_of(name.strip(' -"{')) == "id" and rest.strip(' ",}') == str(value)


def _is_an_id(source: Source) -> bool:
    """Whether the value was a number, or one behind a few letters."""
    return form_of(source.value).lower() in ("0", "a0", "a-0", "a_0")


def _has_the_form(word: str, source: Source) -> bool:
    return form_of(word) == form_of(source.value)


def _may_find_an_id(tool: Tool, step: Step) -> bool:
    is_of_its_server = tool.name.partition(".")[0] == step.tool.partition(".")[0]
    return is_of_its_server and not tool.changes and "id" not in map(kind_of, tool.schema["required"])
