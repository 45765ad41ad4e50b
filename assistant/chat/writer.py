"""Has the model write one reply. A reply that may be invented is held back until it is checked."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from threading import Event

from assistant.answers import accounts, choice, later_news, route
from assistant.answers.afterwords import afterwords
from assistant.answers.brevity import without_echo
from assistant.answers.briefing import Briefing
from assistant.answers.citations import supporting
from assistant.answers.early_words import safe_start
from assistant.answers.evidence import Evidence
from assistant.answers.excerpts import Excerpt
from assistant.answers.false_claims import ClaimWatch
from assistant.base.text import one_line
from assistant.chat.events import ChatEvent, Notice, Question, Reasoning, Words
from assistant.inference.runtime import Runtime
from assistant.language.numbers import numbers
from assistant.language.operations import Operation
from assistant.language.voice import in_second_person
from assistant.learning.guidance import WORKING_TOKENS, concluding
from assistant.reading import own_replies
from assistant.reading.reading import Reading
from assistant.reasoning.solver import Solving
from assistant.reasoning.working import Solution
from assistant.recall.query import Query
from models.chat_model import CutOff, Output
from models.errors import Cancelled
from models.lanes import Lane, Priority
from models.progress import Progress
from models.reasoning import Thought, without_reasoning
from models.turns import Turn

LANE = Lane("chat", Priority.CHAT)
# Asking for reasoning changes the start of some models' prompts, which must not cost the usual lane what it has read.
REASONING_LANE = Lane("chat with reasoning", Priority.CHAT)
BRIEF_TOKENS = 64
BEYOND_DOUBT = 10.0  # on the finder's scale
ADMISSION, BRIEF_ADMISSION = "I don't remember you telling me that.", "I don't know."
UNSURE = "I'm not sure. The closest thing that you told me is: {}"

Solve = Callable[[Query, Operation], Solving]


class Writer:
    def __init__(
        self,
        runtime: Runtime,
        question: Question,
        reading: Reading,
        briefing: Briefing,
        stop: Event,
        solve: Solve | None = None,
        lane: Lane = LANE,
    ) -> None:
        """`solve` is the slow way, for a question that takes several memories or that the quick way cannot answer."""
        self._runtime = runtime
        self._question = question
        self._reading = reading
        self._briefing = briefing
        self._stop = stop
        self._solve = solve
        self._lane = REASONING_LANE if question.think else lane
        self._solution: Solution | None = None
        is_exacting = briefing.asks_for_a_fact or briefing.guidance.is_self_contained
        self._greedy = question.greedy or (is_exacting and not question.think)  # greedy reasoning runs in circles
        self._admission = reading.locale.say(BRIEF_ADMISSION if question.brief else ADMISSION)
        self._reply = self._uncorrected = ""
        self._has_thought = self._reached_the_limit = self.is_cut_off = False
        self._quoted: list[Excerpt] = []
        self.tokens_per_second: float | None = None

    @property
    def text(self) -> str:
        """Returns the reply so far. Words shown ahead of the check count only once the check has borne them out."""
        return without_reasoning(self._reply).strip()

    @property
    def gist(self) -> str | None:
        """Returns what later prompts get in place of a reply that code laid out or corrected. A model would copy it."""
        if self._solution and self.text:
            return self._solution.result
        return " ".join(in_second_person(excerpt.text) for excerpt in self._quoted) or self._uncorrected or None

    @property
    def has_answered(self) -> bool:
        return self.text not in ("", self._admission) and not self._quoted

    def write(self, turns: Sequence[Turn], most_tokens: int, follow_up: Solve | None = None) -> Iterator[ChatEvent]:
        """`follow_up` works out a sum or a day from a few remarks, and is tried first."""
        briefing = self._briefing
        if follow_up and briefing.query and not (briefing.guidance.is_sure or self._question.think):
            self._solution = yield from follow_up(briefing.query, route.first_try(briefing))
        if self._solution:
            yield self._show(self._solution.text(self._question.brief))
        elif briefing.guidance.answer:
            yield self._show(briefing.guidance.answer)
        elif briefing.account == "listed":
            yield self._show(self._list())
        elif self._solve and route.first_try(briefing) != "simple":
            yield from self._plan_first(turns, most_tokens)
        elif briefing.trust == "none":
            yield from self._give_up("")
        elif briefing.guidance.reasons:
            yield from self._reason_first(turns, most_tokens)
        else:
            yield from self._draft(turns, most_tokens)

    def _reason_first(self, turns: Sequence[Turn], most_tokens: int) -> Iterator[ChatEvent]:
        working, limit = "", min(WORKING_TOKENS, most_tokens // 2)
        for item in self._stream(turns, limit):
            if isinstance(item, str):
                working += item
            if not isinstance(item, CutOff):
                yield from self._besides_words(Thought(item) if isinstance(item, str) else item)
        if not self._stop.is_set():
            yield from self._draft([*turns, *concluding(working.strip())], limit // 2)

    def _plan_first(self, turns: Sequence[Turn], most_tokens: int) -> Iterator[ChatEvent]:
        reply = yield from self._solved(route.first_try(self._briefing))
        if self._solution and not self._solution.is_whole and route.has_a_better_count(self._briefing):
            reply, self._solution = "", None
        if reply:
            yield self._show(reply)
        elif not self._stop.is_set():
            yield from (
                self._draft(turns, most_tokens) if route.quick_way_may_follow(self._briefing) else self._give_up("")
            )

    def _solved(self, operation: Operation) -> Generator[Progress, None, str]:
        solve, self._solve = self._solve, None
        if solve and self._briefing.query and self._briefing.may_reckon:
            self._solution = yield from solve(self._briefing.query, operation)
        return self._solution.text(self._question.brief) if self._solution else ""

    def _give_up(self, ahead: str) -> Iterator[ChatEvent]:
        """Tries the slow way, and then quotes the closest excerpts or admits ignorance."""
        reply = yield from self._solved(route.second_try(self._briefing))
        if self._stop.is_set():
            return
        if self._solution and reply and not self._solution.is_whole:  # the operation was only a guess
            reply, self._solution = "", None
        if not reply and not self._question.brief and (closest := choice.worth_quoting(self._briefing.excerpts)):
            self._quoted = closest
            reply = self._reading.locale.say(UNSURE, " ".join(f"“{excerpt.text}”" for excerpt in closest))
        yield self._instead_of(ahead, reply or self._admission)

    def _instead_of(self, ahead: str, reply: str) -> Words:
        self._reply = reply
        return Words(reply.removeprefix(ahead) if reply.startswith(ahead) else f"… {reply}")

    def _draft(self, turns: Sequence[Turn], most_tokens: int) -> Iterator[ChatEvent]:
        limit = min(BRIEF_TOKENS, most_tokens) if self._question.brief else most_tokens
        shortened = self._question.brief and self._briefing.asks_for_a_fact
        held, pieces, ahead = shortened or self._briefing.trust == "once checked", [], ""
        watch, may_show_early = self._claim_watch(turns), not (shortened or self._question.final_words)
        for item in self._stream(turns, limit):
            if not isinstance(item, str):
                yield from self._besides_words(item)
                continue
            pieces.append(item)
            if not held:
                watch.feed(item)
                yield from self._catch_up(watch)
                if watch.correction is not None:
                    break
            elif may_show_early and (start := safe_start("".join(pieces), self._briefing).removeprefix(ahead)):
                ahead += start
                yield Words(start)
        if watch.correction is None and not (held or self._stop.is_set()):
            watch.end()
            yield from self._catch_up(watch)
        if watch.correction:
            self._uncorrected = watch.sound.strip() or own_replies.noted(self._reading.locale)
        if held and not self._stop.is_set():
            reply = self._checked(without_reasoning("".join(pieces)))
            yield from [self._instead_of(ahead, reply)] if reply else self._give_up(ahead)
        if self._question.think and self.text and not self._has_thought:
            yield Notice(f"{self._runtime.model_name} answered without reasoning first. Not every model can do that.")
        self.is_cut_off = self._reached_the_limit and self.text == "".join(pieces).strip()
        if self.is_cut_off:
            yield Notice(f"The reply was cut off at its limit of {limit} tokens.")
        with_tastes = bool(self.text) and not (self._question.brief or self._stop.is_set())
        for remark in afterwords(self.text, self._briefing, self._reading.locale, with_tastes):
            yield self._show(f"\n\n{remark}")

    def cited(self) -> list[Excerpt]:
        """Returns the excerpts and the learnt records on which the reply rests."""
        briefing = self._briefing
        if self.text in ("", self._admission):
            return []
        if self._solution:
            return list(self._solution.cited)
        learnt = [Excerpt(record, record.text) for record in briefing.guidance.cited]
        if not briefing.query:
            return learnt
        return (
            self._quoted or supporting(self.text, briefing.query.text, briefing.known, briefing.from_memory)
        ) + learnt

    def _besides_words(self, item: Progress | Thought | CutOff) -> Iterator[ChatEvent]:
        match item:
            case Progress():
                yield item
            case Thought() if self._has_thought or item.text.strip():  # some models open an empty block
                self._has_thought = True
                yield Reasoning(item.text)
            case CutOff():
                self._reached_the_limit = True

    def _claim_watch(self, turns: Sequence[Turn]) -> ClaimWatch:
        reading = Reading() if self._briefing.guidance.is_sure else self._reading
        if self._question.final_words and reading.claims == "all":
            reading = replace(reading, holds_back=True)
        news = self._question.text if self._briefing.wants == "a word" else ""
        return ClaimWatch(self._runtime.reader, reading, news, [turn.text for turn in turns if turn.role != "user"])

    def _catch_up(self, watch: ClaimWatch) -> Iterator[Words]:
        """Shows what the watch has let through. A correction takes the place of a sentence that was being shown."""
        shown, self._reply = self._reply, watch.text
        if self._reply.startswith(shown):
            yield from [Words(self._reply.removeprefix(shown))] * (self._reply != shown)
        elif self._question.final_words:  # what was shown has to stay, so the correction follows it
            self._reply = shown
            yield self._show(f" {watch.correction}")
        else:
            yield Words(f"… {watch.correction}")

    def _show(self, text: str) -> Words:
        self._reply += text
        return Words(text)

    def _checked(self, draft: str) -> str | None:
        """Returns what the evidence bears out of `draft`, if anything."""
        briefing = self._briefing
        assert briefing.query
        if briefing.account:
            return draft if accounts.keeps_to(draft, briefing.query.text, briefing.excerpts) else self._list()
        known = Evidence(briefing.query, briefing.known, briefing.hint or "", self._runtime.verifier)
        if reply := known.borne_out(draft):
            if self._question.brief:
                return without_echo(reply, briefing.query.text, briefing.hint)
            return self._old_and_new(reply, briefing.query.text) or reply
        for best in briefing.excerpts[:1]:
            if (
                briefing.hint == best.answer and best.confidence >= BEYOND_DOUBT and numbers(best.answer)
            ):  # a garbled figure
                return best.answer if self._question.brief else f"“{best.text}”"
        return None

    def _old_and_new(self, reply: str, question: str) -> str | None:
        """Quotes both in place of a reply that gives the older of two statements."""
        news, old = self._briefing.later_news, self._briefing.excerpts[:1]
        if not (news and old) or later_news.is_heeded(news, reply, question, *old):
            return None
        self._quoted = [*old, news]
        return self._reading.locale.say("You last said “{}”. Before that: “{}”", news.text, old[0].text)

    def _list(self) -> str:
        self._quoted = list(self._briefing.excerpts)
        lines = (f"- {one_line(excerpt.words)}" for excerpt in self._quoted)
        return "\n".join([self._reading.locale.say("Among the things that you told me:"), "", *lines])

    def _stream(self, turns: Sequence[Turn], limit: int) -> Iterator[Output]:
        think, temperature = self._question.think, self._question.temperature
        stream = self._runtime.chat_model.stream(
            turns, self._lane, limit, greedy=self._greedy, temperature=temperature, think=think, stop=self._stop
        )
        written, first_at = 0, 0.0
        with suppress(Cancelled), closing(stream):
            for item in stream:
                if isinstance(item, str):
                    first_at = first_at or time.perf_counter()
                    if written:
                        self.tokens_per_second = written / max(time.perf_counter() - first_at, 1e-6)
                    written += 1
                yield item
