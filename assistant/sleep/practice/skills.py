"""Distils each workflow into a skill: a rule or two that name nothing of any one environment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.text import one_line
from assistant.inference.prompt import Prompt
from assistant.language.cues import names
from assistant.language.numbers import numbers
from assistant.learning.cases import is_checkable, plain
from assistant.learning.trajectories import LINKS, outline_of
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.curation import is_users
from assistant.sleep.practice.rules import solved
from assistant.sleep.task import SleepContext, Task
from storage.records import Experience, Record, Skill, digest

STEP = "skill"
LEAST_CASES, SHOWN_CASES, RULES_TOKENS, SHORTEST_GIVEAWAY = 4, 4, 70, 3

PROMPT = Prompt(
    STEP,
    "Write one or two short rules that all these answers follow, one on each line. "
    "They must suit other kinds of task too, so mention no particular task or answer.",
    [
        (
            "Task: Which bin? A glass jar\nAnswer: green\nTask: Which bin? Potato peel\nAnswer: brown",
            "Give a single label and nothing else.\nChoose it by what the thing is, not by how it is described.",
        ),
        (
            'Task: Find my locker code and note it down\nAnswer: search("locker code") add("it", "notes")',
            "Fetch or work out a value before storing it.\nPass the last result on rather than writing it again.",
        ),
    ],
    r'root ::= rule ("\n" rule)?' + "\n" + r'rule ::= [A-Z] [^\n.]{10,110} "."',
)
OF_CALLS = Prompt(
    "skill of calls",
    "An assistant did these tasks rightly with tools. Write the rule that it followed, as an order for any tools.",
    [
        (
            "Called tool A with words from the request. It failed, since a folder was missing. Made the folder with "
            "tool B. Called tool A again.",
            "If a call fails because something is missing, make that thing, and then repeat the call.",
        ),
        (
            "Called tool A with a day in words. The result named the format that it wants. Called tool A with that.",
            "If a result names a format, call the same tool again with the value in that format.",
        ),
    ],
    r'root ::= [A-Z] [^\n.]{20,200} "."',
)


def pending(context: SleepContext) -> list[Task]:
    workflows = defaultdict(list)
    known = context.memory.all(Experience) if "skills" in context.settings.learning.use else []
    reasoned = {case.environment for case in known if case.working}  # each replay of those takes long
    for case in known:
        if case.workflow and is_checkable(case) and case.environment not in reasoned:
            workflows[case.workflow].append(case)
    tasks = []
    for workflow, cases in workflows.items():
        state = str(len(cases).bit_length())  # a workflow is distilled again each time its cases double
        if len(cases) >= LEAST_CASES and state_of(context.memory, STEP, workflow) != state:
            tasks.append(Task(f"{STEP} {workflow} {state}", cases, partial(_distil, context, workflow, cases, state)))
    return tasks


def _distil(context: SleepContext, workflow: str, cases: Sequence[Experience], state: str) -> None:
    chosen = cases[:: -max(len(cases) // SHOWN_CASES, 1)][:SHOWN_CASES]
    records: list[Record] = [checkpoint(STEP, workflow, chosen, state)]
    old = context.memory.get(skill_id := digest([STEP, workflow, "rules"]))
    lines = []
    if not (old and is_users(old)):
        prompt, text = (OF_CALLS, _commonest_outline(chosen)) if workflow in LINKS else (PROMPT, solved(chosen))
        lines = prompt.complete(context.model_for(chosen), text, RULES_TOKENS, context.stop)
    if text := one_line(" ".join(line for line in dict.fromkeys(lines) if _is_general(line, cases))):
        skill = Skill(id=skill_id, text=text, at=now(), sources=tuple(case.id for case in chosen), workflow=workflow)
        if old and old.text == text:
            records.append(replace(old, sources=skill.sources))
        elif not context.memory.is_banned(skill) and all(other.text != text for other in context.memory.all(Skill)):
            records += [skill, context.change("learnt", "Tasks of one workflow have it in common.", skill.id)]
    context.commit(records, [*chosen, *filter(None, [old])])


def _commonest_outline(cases: Sequence[Experience]) -> str:
    return Counter(map(outline_of, cases)).most_common(1)[0][0]


def _is_general(rule: str, cases: Sequence[Experience]) -> bool:
    particulars = {plain(text or "") for case in cases for text in (case.environment, case.answer)}
    gives_one_away = any(len(text) >= SHORTEST_GIVEAWAY and text in rule.casefold() for text in particulars)
    return not (gives_one_away or names(rule) or numbers(rule))
