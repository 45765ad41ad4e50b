"""The steps of sleep, most urgent first. The quick steps that tidy up after learning come before learning more."""

from assistant.sleep import (
    classify,
    correct,
    describe,
    embed,
    expire,
    extract,
    link,
    merge,
    prune,
    reflect,
    sift,
    summarise,
    update,
)
from assistant.sleep.practice import (
    exact,
    latest,
    lessons,
    plans,
    practise,
    reasoning,
    skills,
    templates,
    thin,
    trials,
    workflows,
)
from assistant.sleep.task import Step
from assistant.training import examples, nightly, retriever

INDEXING = Step("indexing", embed.pending, 1)
EXAMPLES = Step("making examples", examples.pending, 5, deep=True)
RANKING = Step("tuning the ranking", retriever.pending, 10, deep=True)
PRACTICE = (
    INDEXING,
    Step("practising", practise.pending, 4),
    Step("finding patterns", exact.pending, 1),
    Step("noticing new conventions", latest.pending, 0.1),
    Step("trying out advice", trials.pending, 30),
)
STEPS = (
    Step("erasing old messages", expire.pending, 2, deep=True),
    INDEXING,
    Step("reading notes", classify.pending, 1),
    Step("correcting slips", correct.pending, 0.1),
    Step("linking people", link.pending, 0.1),
    Step("merging", merge.pending, 0.2),
    Step("updating", update.pending, 0.1),
    Step("looking over messages", sift.pending, 2),
    Step("learning facts", extract.pending, 6),
    Step("summarising", summarise.pending_conversations, 6),
    Step("describing pictures", describe.pending, 5),
    Step("thinning cases", thin.pending, 0.1),
    *PRACTICE[1:],
    Step("working tasks out", reasoning.pending, 25),
    Step("learning from failures", lessons.pending, 20),
    Step("planning again", plans.pending, 10),
    Step("learning from successes", templates.pending, 15, deep=True),
    Step("clustering cases", workflows.pending, 0.2, deep=True),
    Step("distilling skills", skills.pending, 10, deep=True),
    Step("pruning", prune.pending, 0.1, deep=True),
    Step("summarising periods", summarise.pending_periods, 6, deep=True),
    Step("summarising topics", summarise.pending_topics, 6, deep=True),
    Step("reflecting", reflect.pending, 5, deep=True),
    Step("renewing old facts", extract.pending_again, 6, deep=True),
    EXAMPLES,
    RANKING,
    Step("training", nightly.pending, 1800, deep=True),
)
