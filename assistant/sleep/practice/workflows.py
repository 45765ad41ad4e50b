"""Clusters cases into workflows, across environments.

A server's case goes by how its calls hang together. Any other joins its nearest neighbours or starts a cluster, and
loose clusters split.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from assistant.learning.cases import is_of_tasks
from assistant.learning.trajectories import LINKS, link_in
from assistant.sleep.task import SleepContext, Task
from models.encoders import Vectors
from storage.records import Experience, new_id

NEIGHBOURS, LEAST_TO_JOIN = 3, 0.75
# A larger cluster splits if its mean vector is too short: its squared length is the mean similarity of two members.
MOST_IF_LOOSE, LEAST_COHESION = 20, 1.0
BUFFER = 200


def pending(context: SleepContext) -> list[Task]:
    tasks = (case for case in context.memory.all(Experience) if is_of_tasks(case.environment))
    waiting = [case for case in tasks if not case.workflow][:BUFFER]
    if not waiting or "skills" not in context.settings.learning.use:
        return []
    return [Task(f"cluster {waiting[0].id}", waiting, partial(_place, context, waiting))]


def _place(context: SleepContext, waiting: Sequence[Experience]) -> None:
    if linked := {case: link for case in waiting if (link := link_in(case))}:
        context.commit([replace(case, workflow=link) for case, link in linked.items()], linked)
        return
    cases = [*(case for case in context.memory.all(Experience) if case.workflow not in (None, *LINKS)), *waiting]
    vectors = np.stack([context.memory.vector_of(case) for case in cases])
    workflows = clustered(
        vectors, [case.workflow for case in cases if case.workflow], context.runtime.embedder.closeness
    )
    moved = {case: workflow for case, workflow in zip(cases, workflows, strict=True) if case.workflow != workflow}
    context.commit([replace(case, workflow=workflow) for case, workflow in moved.items()], moved)


def clustered(vectors: Vectors, known: Sequence[str], closeness: Callable[[float], float]) -> list[str]:
    """Returns a workflow id for each vector. `known` holds the present workflows of the first vectors."""
    workflows = list(known)
    for place in range(len(known), len(vectors)):
        similarity = vectors[:place] @ vectors[place]
        near = [
            other for other in np.argsort(-similarity)[:NEIGHBOURS] if closeness(similarity[other]) >= LEAST_TO_JOIN
        ]
        workflows.append(Counter(workflows[other] for other in near).most_common(1)[0][0] if near else new_id())
    unchecked = list(dict.fromkeys(workflows[len(known) :]))
    while unchecked:
        workflow = unchecked.pop()
        members = np.flatnonzero([each == workflow for each in workflows])
        mean = vectors[members].mean(axis=0)
        if len(members) > MOST_IF_LOOSE and closeness(mean @ mean) < LEAST_COHESION:
            spread = vectors[members] - mean
            widest = np.linalg.svd(spread, full_matrices=False)[2][0]
            unchecked += [workflow, offshoot := new_id()]
            for member in members[spread @ widest > 0]:
                workflows[member] = offshoot
    return workflows
