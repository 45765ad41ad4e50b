"""The user's part in learning: teaching, judging replies, and overseeing what was learnt.

Implements `LearningPart` in assistant/app/interface.py.
"""

import io
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.settings import LearningSettings
from assistant.base.text import checked, one_line
from assistant.inference.runtime import Runtime
from assistant.learning.feedback import CHAT_PREFIX, Feedback
from assistant.learning.guide import Guide
from assistant.learning.standing import Standing, is_exact, standing_of
from assistant.learning.teaching import TeachReport, teach
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from storage.records import TYPED, Advice, Experience, Lesson, Message, Skill, Template, of_kind

LONGEST_ADVICE, LONGEST_TITLE = 400, 40


class Learnt(Struct, frozen=True):
    """A template, lesson or skill, and how it has fared in real replies."""

    advice: Advice
    standing: Standing
    used: int
    approved: int
    faulted: int


class EnvironmentReport(Struct, frozen=True):
    """An environment, with its cases and advice. A skill is listed under each environment whose cases it covers."""

    environment: str
    title: str
    learnt: tuple[Learnt, ...]
    cases: tuple[Experience, ...]


class LearningControls:
    def __init__(
        self, memory: Memory, runtime: Runtime, settings: LearningSettings, on_change: Callable[[], None]
    ) -> None:
        self._memory = memory
        self._runtime = runtime
        self._settings = settings
        self._on_change = on_change

    def teach_lines(self, text: str) -> TeachReport:
        return teach(self._memory, io.StringIO(text), "standard input", self._settings.experiences)

    def teach(self, source: str) -> TeachReport:
        try:
            with Path(source).expanduser().open(encoding="utf-8-sig", errors="surrogateescape") as file:
                return teach(self._memory, file, source, self._settings.experiences)
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"Cannot read {source}: {getattr(error, 'strerror', error)}.") from error

    def rate(self, reply_id: str, good: bool) -> Experience:
        guide = Guide(self._memory, self._runtime, self._settings, Audience.USER)
        return Feedback(self._memory, guide, self._runtime.reader).rate(reply_id, good)

    def environments(self) -> list[EnvironmentReport]:
        with self._memory.snapshot():
            environments = Guide(self._memory, self._runtime, self._settings, Audience.USER).environments().values()
            advice: list[Advice] = [*self._memory.all(Template), *self._memory.all(Lesson), *self._memory.all(Skill)]
            learnt = self._fared(advice)
        reports = [
            EnvironmentReport(
                each.name,
                f"like “{one_line(each.cases[0].text, LONGEST_TITLE)}”"
                if each.name.startswith(CHAT_PREFIX)
                else each.name,
                tuple(one for one in learnt if any(case.id in one.advice.sources for case in each.cases)),
                tuple(reversed(each.cases)),
            )
            for each in environments
        ]
        return sorted(reports, key=lambda report: report.cases[0].at, reverse=True)

    def switch(self, advice_id: str, on: bool) -> None:
        with self._memory.transaction() as transaction:
            transaction.save([replace(self._advice(advice_id), switched_off=not on)])
        self._on_change()

    def edit(self, advice_id: str, text: str) -> Advice:
        """Rewords advice. A template that the model does not read is switched off, and one in prose replaces it."""
        if len(text := one_line(checked(text))) > LONGEST_ADVICE:
            raise InputError(f"Advice can have at most {LONGEST_ADVICE} characters.")
        with self._memory.transaction() as transaction:
            old = self._advice(advice_id)
            if isinstance(old, Template) and (is_exact(old) or old.method == "latest"):
                new: Advice = Template(
                    text=text, at=now(), origin=TYPED, sources=old.sources, environment=old.environment
                )
                transaction.save([new, replace(old, switched_off=True)])
            else:
                transaction.save([new := replace(old, text=text, at=now(), origin=TYPED, trial=None)])
        self._on_change()
        return new

    def _advice(self, advice_id: str) -> Advice:
        if not isinstance(advice := self._memory.get(advice_id), Advice):
            raise InputError("That can only be done to a template, a lesson or a skill.")
        return advice

    def _fared(self, advice: list[Advice]) -> list[Learnt]:
        """Counts the replies that used each piece of advice, and how many of them were approved or faulted."""
        ids = {each.id for each in advice}
        replies = (
            [reply for reply in of_kind(self._memory.records(), Message) if ids & set(reply.sources)] if ids else []
        )
        verdicts = {case.sources[1]: case.outcome for case in self._memory.all(Experience) if case.sources[1:]}
        outcomes = {id_: [verdicts.get(reply.id) for reply in replies if id_ in reply.sources] for id_ in ids}
        return [
            Learnt(
                each, standing_of(each, self._runtime.model_name), len(own), own.count("success"), own.count("failure")
            )
            for each, own in ((each, outcomes[each.id]) for each in advice)
        ]
