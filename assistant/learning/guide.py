"""Finds the kind of a task, and the experience that bears on the task."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace as revised

from msgspec.structs import replace

from assistant.base.settings import LearningSettings
from assistant.base.text import one_line
from assistant.inference.runtime import Runtime
from assistant.language.instructions import are_worded_alike, instruction_in
from assistant.language.sentences import PASSAGE_CHARACTERS
from assistant.learning.cases import by_environment, is_corrected, is_of_tasks
from assistant.learning.corrections import answer_in
from assistant.learning.environment import SURE_CLOSENESS, Environment
from assistant.learning.frames import is_framed, opening
from assistant.learning.guidance import Guidance
from assistant.learning.standing import beats_examples, is_in_use
from assistant.learning.trajectories import LINKS, link_in, tools_of, way_of
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.tools.registry import is_for_a_server, is_for_tools
from models.encoders import Vectors
from storage.records import A, Advice, Experience, Lesson, R, Skill, Template, of_kind

EXAMPLES, TEMPLATES, SKILLS, CORRECTIONS, FAILURES = 4, 3, 2, 2, 2
LEAST_FOR_A_TEMPLATE, LEAST_FOR_A_FAILURE = 0.7, 1.25
CLIPPED_TASK = 200
Ranked = Sequence[tuple[float, Experience]]


class Guide:
    """Guides a task by the cases and advice that `audience` may be given."""

    def __init__(self, memory: Memory, runtime: Runtime, settings: LearningSettings, audience: Audience) -> None:
        self._memory = memory
        self._runtime = runtime
        self._settings = settings
        self._audience = audience
        self._environments: dict[str, Environment] = {}

    def reset(self) -> None:
        self._environments = {}

    def environments(self) -> Mapping[str, Environment]:
        """Returns the environments by name. Each is cached, with what it worked out, until its cases change."""
        known = self._environments
        self._environments = current = {
            name: known[name] if name in known and known[name].cases == cases else self._new(name, cases)
            for name, cases in by_environment(self._allowed(Experience)).items()
        }
        return current

    def is_framed_as_known(self, task: str) -> bool:
        """Whether `task` opens with the usual instruction of a known kind of task, tools aside."""
        return is_framed(task) and any(opening(task) in each.openings for each in self._of_chat())

    def environment_of(self, task: str) -> Environment | None:
        """Infers a task's environment from its opening words, or else from its closeness to known cases."""
        if not (environments := self._of_chat()):
            return None
        vector, words = self._vector(task), opening(task)
        closeness = {each: each.nearest(vector)[0][0] for each in environments}
        fitting = [each for each in environments if words in each.openings]
        fitting = fitting or [each for each in environments if closeness[each] >= each.least_closeness]
        return max(fitting, key=closeness.__getitem__, default=None)

    def for_task(self, task: str, named: str | None = None) -> Guidance:
        """Returns the guidance for `task`, in the environment that is `named` or else inferred.

        A named environment that is new gives skills alone. A task that fits no environment gets empty guidance.
        """
        environment = self.environments().get(named, self._new(named, [])) if named else self.environment_of(task)
        if not environment:
            return Guidance()
        is_sure = bool(named) or (is_framed(task) and opening(task) in environment.openings)
        return revised(self.within(environment, task), is_sure=is_sure and bool(environment.cases))

    def faulted(self, name: str) -> set[str | None]:
        """Returns the attempts that the user found wrong in the named environment."""
        environment = self.environments().get(name)
        return {case.attempt for case in environment.cases if is_corrected(case)} if environment else set()

    def server_of(self, task: str, among: Collection[str]) -> str | None:
        """Returns the one of these environments that has solved a task very like `task`."""
        if not (practised := [each for name, each in self.environments().items() if name in among]):
            return None
        vector = self._vector(task)
        nearest = (each.nearest(vector)[0] for each in practised)
        closeness, case = max(nearest, key=lambda pair: pair[0])
        return case.environment if case.answer and closeness >= SURE_CLOSENESS else None

    def within(
        self,
        environment: Environment,
        task: str,
        vector: Vectors | None = None,
        without: Collection[Advice] = (),
        trying: Template | None = None,
    ) -> Guidance:
        """Returns the guidance that `environment` gives for `task`. A replay may omit advice, or try a template."""
        vector = self._vector(task) if vector is None else vector
        ranked, corrections = environment.nearest(vector), self._corrections(environment)
        left_out = {each.id for each in without}
        templates = [each for each in self._in_use(Template, environment) if each.id not in left_out]
        by_method = {each.method: each for each in (*templates, *filter(None, [trying]))}
        cases = [case for _, case in ranked if case.id in environment.current]
        if "latest" in by_method:
            cases = [case for case in reversed(environment.cases) if case.id in environment.current]
        if is_for_a_server(environment.name):  # the nearest of each kind, since a shared name makes any request near
            of_each = {tools_of(case): case.id for case in reversed(cases)}
            cases = [case for case in cases if of_each[tools_of(case)] == case.id]
        reasoning = by_method.get("reasoning")
        examples = self._examples(cases, corrections, bool(reasoning))
        exact = ((each, environment.solve(each.method, task, vector)) for each in templates)
        template, answer = next(((each, answer) for each, answer in exact if answer), (None, None))
        if not answer and "templates" in self._settings.use and not is_for_tools(environment.name):
            answer = environment.as_just_corrected(task)
        prose = self._closest((each for each in templates if each.method == "prose"), vector, LEAST_FOR_A_TEMPLATE)
        advice: list[Advice] = [
            *self._skills(examples, environment, vector),
            *prose[:TEMPLATES],
            *self._lessons(environment),
        ]
        advice = [*(each for each in advice if each.id not in left_out), *filter(None, [reasoning])]
        failures = list(self._failures(ranked, environment))[:FAILURES]
        guidance = Guidance(examples, failures, corrections, advice, template, answer)
        return revised(guidance, is_taught=environment.is_taught, reasons=bool(reasoning))

    def _examples(
        self, cases: Sequence[Experience], corrections: Sequence[Experience], worked: bool
    ) -> list[Experience]:
        """Picks the first solved cases that fit the token budget, and returns the first of them last.

        Cases that the user approved before the latest correction are left out, since they are in the old manner.
        """
        since = max((case.at for case in corrections), default=None)
        solved = [case for case in cases if case.answer and not (since and case.judge == "user" and case.at < since)]
        solved = [case for case in solved if case.working or is_corrected(case) or not worked]
        room = self._settings.example_tokens if "examples" in self._settings.use else 0
        chosen: list[Experience] = []
        for case in solved[:EXAMPLES] if room else ():
            if not chosen and self._tokens(case, worked) > room:
                case = replace(case, text=one_line(case.text, CLIPPED_TASK))
            if (cost := self._tokens(case, worked)) <= room:
                chosen.append(case)
                room -= cost
        return chosen[::-1]

    def _failures(self, ranked: Ranked, environment: Environment) -> Iterator[Experience]:
        """Yields the nearby failures whose right answer is not known.

        A written reply that was corrected in words is left out, since a small model would copy the quotation.
        """
        with_tools = is_for_tools(environment.name)
        least = -math.inf if with_tools else LEAST_FOR_A_FAILURE
        for closeness, case in ranked[:EXAMPLES] if "examples" in self._settings.use else ():
            is_unsolved = case.outcome == "failure" and case.attempt and not case.answer
            if is_unsolved and closeness >= least and (with_tools or not _gives_an_instruction(case)):
                yield case

    def _corrections(self, environment: Environment) -> list[Experience]:
        """Returns the latest correction on each matter, such as length or tone."""
        if "examples" not in self._settings.use or is_for_tools(environment.name):
            return []
        worded = list(filter(_gives_an_instruction, environment.cases))[-2 * CORRECTIONS :]
        words = [instruction_in(case.feedback or "") for case in worded]
        matters = list(map(self._runtime.reader.preference_attribute, words))
        return [
            case
            for place, case in enumerate(worded)
            if matters[place] not in matters[place + 1 :]
            and not any(are_worded_alike(later, words[place]) for later in words[place + 1 :])
        ][-CORRECTIONS:]

    def _lessons(self, environment: Environment) -> Iterator[Lesson]:
        room = self._settings.lesson_tokens
        for lesson in sorted(
            self._in_use(Lesson, environment), key=lambda each: -(each.trial.mended if each.trial else 0)
        ):
            if (cost := self._runtime.chat_model.count(lesson.text)) <= room:
                room -= cost
                yield lesson

    def _skills(self, examples: Sequence[Experience], environment: Environment, vector: Vectors) -> list[Skill]:
        skills, workflows = self._in_use(Skill), {case.workflow for case in examples}
        if is_for_a_server(environment.name):  # its first few examples show only some of the workflows
            known = {case.workflow or link_in(case) for case in environment.cases}
            skills = [each for each in skills if each.workflow in LINKS]
            skills = [each for each in skills if each.workflow not in known or beats_examples(each)]
        elif environment.cases:
            skills = [skill for skill in skills if skill.workflow in workflows and beats_examples(skill)]
        else:  # rules for calling tools are of no use in a written answer, nor the reverse
            with_tools = is_for_tools(environment.name)
            skills = [
                skill
                for skill in skills
                if skill.workflow not in LINKS
                and any(is_for_tools(case.environment) == with_tools for case in self._cases_of(skill))
            ]
        return self._closest(skills, vector, -math.inf)[:SKILLS]

    def _closest(self, advice: Iterable[A], vector: Vectors, least: float) -> list[A]:
        """Sorts advice by the nearest case on which each piece rests, and drops any less close than `least`."""
        scale = self._runtime.embedder.closeness
        closeness = {
            each: max((float(self._memory.vector_of(case) @ vector) for case in self._cases_of(each)), default=0)
            for each in advice
        }
        return sorted(
            (each for each in closeness if scale(closeness[each]) >= least), key=closeness.__getitem__, reverse=True
        )

    def _in_use(self, kind: type[A], environment: Environment | None = None) -> list[A]:
        return [
            each
            for each in self._allowed(kind)
            if f"{each.kind}s" in self._settings.use
            and is_in_use(each, self._runtime.model_name)
            and (isinstance(each, Skill) or (environment and each.environment == environment.name))
        ]

    def _allowed(self, kind: type[R]) -> list[R]:
        return self._audience.allowed(self._memory.all(kind), self._memory)

    def _cases_of(self, advice: A) -> list[Experience]:
        return of_kind(filter(None, map(self._memory.get, advice.sources)), Experience)

    def _of_chat(self) -> list[Environment]:
        return [each for name, each in self.environments().items() if is_of_tasks(name) and not is_for_tools(name)]

    def _new(self, name: str, cases: Sequence[Experience]) -> Environment:
        return Environment(name, cases, self._memory, self._runtime.embedder)

    def _vector(self, task: str) -> Vectors:
        vector: Vectors = self._runtime.embedder.passages([task[:PASSAGE_CHARACTERS]])[0]
        return vector

    def _tokens(self, case: Experience, worked: bool) -> int:
        if is_for_a_server(case.environment):
            return self._runtime.chat_model.count(way_of(case))
        return self._runtime.chat_model.count(f"{case.text}\n{case.answer}{(case.working or '') * worked}")


def _gives_an_instruction(case: Experience) -> bool:
    """Whether a correction gives an instruction, and not merely the right answer, which serves better as an example."""
    words = instruction_in(case.feedback or "") if is_corrected(case) else ""
    return bool(words) and not answer_in(words, [case.answer] if case.answer else [])
