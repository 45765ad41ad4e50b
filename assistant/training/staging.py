"""Sets a question among recalled excerpts, by the very code with which chat builds its prompt."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers import hints
from assistant.answers.briefer import Briefer
from assistant.answers.briefing import Briefing
from assistant.answers.excerpts import Excerpt
from assistant.base.clock import now
from assistant.chat.assembly import Budget, append_message
from assistant.chat.events import Question
from assistant.chat.window import Window
from assistant.chat.writer import ADMISSION, BRIEF_ADMISSION
from assistant.language.cues import NEGATION
from assistant.language.questions import form_of
from assistant.language.terms import share_found, terms
from assistant.language.voice import in_first_person
from assistant.memory.privacy import Audience
from assistant.recall.search import Search
from assistant.sleep.task import SleepContext
from assistant.training.questions import Asking
from assistant.training.split import is_held_out, roots
from models.chat_model import ChatModel, collected
from models.lanes import Lane, Priority
from models.turns import Turn
from storage.records import Example, ExampleForm, Experience, Fact, Insight, Message, Record, Summary, digest, place_of

LANE = Lane("example", Priority.BACKGROUND)
CANDIDATES, SENTENCE_TOKENS, LONGEST_DISTRACTOR = 10, 48, 300
# Made-up questions are easier than real ones, for which code often has no hint.
WITHOUT_A_HINT, IN_A_SENTENCE = 0.3, 0.15
UNANSWERED, UNANSWERED_IF_HELD_OUT = 0.1, 0.8
HOLDS_THE_ANSWER = 0.5


class Stage:
    """Builds the examples of one source. A prompt that is trained on shows nothing that is held out."""

    def __init__(self, context: SleepContext, source_id: str) -> None:
        self._context = context
        self._source_id = source_id
        self._held_out = is_held_out(source_id)
        self._chance = random.Random(source_id)
        self._most_notes = max(context.settings.chat_profile.notes, 2)
        self._briefer = Briefer(context.memory, context.runtime, Audience.USER)
        self._of_cases = {id_ for case in context.memory.all(Experience) for id_ in case.sources}

    def examples_of(self, asking: Asking, source: Message) -> Iterator[Example]:
        """Yields the question among its evidence and distractors, and sometimes again without the evidence."""
        briefing = self._showable(self._briefer.brief(_asked(asking.question), [], ()))
        evidence = [excerpt for excerpt in briefing.excerpts if source.id in excerpt.messages][:1]
        if not (briefing.asks_for_a_fact and briefing.query and evidence):  # the ranking can still use the question
            yield self._example("question", asking.question)
            return
        if not _holds(evidence[0], asking.answer) and asking.answer != hints.worked_out(briefing.query, evidence):
            return
        distractors = self._distractors(briefing, asking, source)
        outdated = self._outdated_by(source)
        excerpts = [*evidence, *outdated, *distractors][: self._chance.randint(1 + bool(outdated), self._most_notes)]
        hint = hints.worked_out(briefing.query, excerpts)
        if form_of(asking.question) != "date" and self._chance.random() < WITHOUT_A_HINT:
            hint = None
        staged = replace(briefing, excerpts=excerpts, hint=hint)
        form: ExampleForm = "update" if outdated else "answer"
        sentence = None
        if self._chance.random() < IN_A_SENTENCE:
            shown = [source, *staged.profile, *filter(None, map(self._context.memory.get, staged.drawn_on))]
            sentence = own_sentence(self._context, self._context.model_for(shown), asking, staged)
        yield self._example(form, asking.question, sentence or asking.answer, staged, brief=not sentence)
        unrelated = [excerpt for excerpt in distractors if not excerpt.is_related][: self._chance.randint(1, 2)]
        if unrelated and self._chance.random() < (UNANSWERED_IF_HELD_OUT if self._held_out else UNANSWERED):
            card = [fact for fact in briefing.profile if source.id not in fact.sources]
            bare, brief = replace(briefing, excerpts=unrelated, hint=None, profile=card), self._chance.random() < 0.5
            yield self._example("unknown", asking.question, BRIEF_ADMISSION if brief else ADMISSION, bare, brief=brief)

    def example_of_a_case(self, case: Experience, answer: str) -> Iterator[Example]:
        """Yields the case as an example, unless its answer may rest on an excerpt that cannot be shown."""
        whole = self._briefer.brief(_asked(case.text), [], ())
        briefing = self._showable(whole)
        if all(excerpt in briefing.given or not excerpt.messages.isdisjoint(case.sources) for excerpt in whole.given):
            yield self._example("task", case.text, answer, briefing, brief=False)

    def _showable(self, briefing: Briefing) -> Briefing:
        def may_show(excerpt: Excerpt) -> bool:
            return self._may_show(excerpt.record) and self._may_show_all(filter(None, [excerpt.mended]))

        groups = briefing.excerpts, briefing.limits, briefing.tastes
        excerpts, limits, tastes = (list(filter(may_show, group)) for group in groups)
        card = list(filter(self._may_show, briefing.profile))
        return replace(
            briefing,
            excerpts=excerpts,
            limits=limits,
            tastes=tastes,
            cautions=(),
            profile=card,
            hint=briefing.hint if excerpts == briefing.excerpts else None,
        )

    def _may_show(self, record: Record) -> bool:
        """Whether a record may appear in an example's prompt.

        A summary or an insight may not: it can be forgotten apart from its sources, which are all that an example
        names.
        """
        return not isinstance(record, Summary | Insight) and self._may_show_all([record.id])

    def _may_show_all(self, ids: Iterable[str]) -> bool:
        sources = roots(self._context.memory, ids)
        return self._of_cases.isdisjoint(sources) and (self._held_out or not any(map(is_held_out, sources)))

    def _distractors(self, briefing: Briefing, asking: Asking, source: Message) -> list[Excerpt]:
        """Returns recalled excerpts that do not hold the answer, starting with the excerpts that chat would show."""
        assert briefing.query
        hits = Search(self._context.memory, self._context.runtime, Audience.USER).find(
            briefing.query, CANDIDATES, reranked=CANDIDATES
        )
        others = (
            Excerpt(hit.record, hit.text, hit.why, hit.relevance)
            for hit in hits
            if (isinstance(hit.record, Message | Fact) or place_of(hit.record))
            and len(hit.text) <= LONGEST_DISTRACTOR
            and self._may_show(hit.record)
        )
        shown = {excerpt.record.id for excerpt in briefing.excerpts}
        excerpts = [*briefing.excerpts, *(excerpt for excerpt in others if excerpt.record.id not in shown)]
        return [
            excerpt for excerpt in excerpts if source.id not in excerpt.messages and not _holds(excerpt, asking.answer)
        ]

    def _outdated_by(self, source: Message) -> list[Excerpt]:
        memory = self._context.memory
        newer = {fact.id for fact in memory.facts_of(source)}
        older = (fact for fact in memory.all(Fact) if fact.replaced_by in newer and memory.once_held(fact))
        return [Excerpt(fact, fact.text, until=source.at.date()) for fact in older if self._may_show(fact)][:1]

    def _example(
        self, form: ExampleForm, text: str, answer: str = "", briefing: Briefing | None = None, *, brief: bool = False
    ) -> Example:
        window = briefing and as_prompted(self._context, text, briefing, brief=brief)
        turns, shown = (window.turns(), window.given()) if window else ([], [])
        return Example(
            id=digest([self._source_id, form, text]),
            text=text,
            at=now(),
            sources=tuple(dict.fromkeys([self._source_id, *roots(self._context.memory, shown)])),
            form=form,
            prompt=tuple((turn.role, turn.text) for turn in turns),
            answer=answer,
            brief=brief,
        )


def as_prompted(context: SleepContext, text: str, briefing: Briefing, *, brief: bool) -> Window:
    """Returns the window that chat would build for this question and briefing."""
    window, budget = Window([]), Budget.of(context.runtime.chat_model.profile)
    append_message(window, _asked(text), Question(text, brief=brief), briefing, context.runtime, budget)
    return window


def own_sentence(context: SleepContext, model: ChatModel, asking: Asking, briefing: Briefing) -> str | None:
    """Returns the model's own reply as a sentence, if it gives the answer and the excerpts bear it out.

    A reply with a negation is refused, since words in common tell nothing of a negation.
    """
    question, answer = asking.question, asking.answer
    if form_of(question) == "yes or no" or not terms(answer):
        return None
    turns = as_prompted(context, question, briefing, brief=False).turns()
    stream = model.stream(turns, LANE, SENTENCE_TOKENS, stop=context.stop)
    reply, _ = collected(stream)
    evidence = [excerpt.text for excerpt in briefing.excerpts if _holds(excerpt, answer)]
    gives_it = set(terms(answer)) <= set(terms(reply)) <= set(terms(" ".join([question, answer, *evidence])))
    is_sound = gives_it and reply.endswith(".") and not NEGATION.search(reply)
    return reply if is_sound and in_first_person(reply) not in evidence else None


def _asked(text: str) -> Message:
    return Message(text=text, at=now(), conversation="", role="user")


def _holds(excerpt: Excerpt, answer: str) -> bool:
    return share_found(answer, set(terms(excerpt.text))) > HOLDS_THE_ANSWER


def turns_of(example: Example) -> Sequence[Turn]:
    return [Turn(*turn) for turn in example.prompt]
