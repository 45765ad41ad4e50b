import json
import re
import time
from collections import deque
from queue import SimpleQueue
from threading import Event

from msgspec.structs import replace

from assistant import Answered, Filter, ImportReport, ImportRequest, Question, Recalled
from models.chat_model import CutOff
from models.errors import Cancelled
from models.profile import ModelProfile
from models.reasoning import ReasoningSplitter

PASSPHRASE = "four unrelated words here"
NEW_PASSPHRASE = "five other words stand here"
TEST_MODEL = "smollm2-135m"


class ScriptedModel:
    """Stands in for the chat model in tests of logic. A word is a token."""

    def __init__(self):
        self.given_profile, self.changes = ModelProfile(), {}
        self.cache = self
        self.counts_exactly = True
        self.can_rewind = True
        self.read = SimpleQueue()  # the prompts that were read ahead
        self.cuts = []
        self.replies = deque()
        self.sleep_answers = {}  # by step and input; any other input is echoed
        self.sleep_calls = []
        self.grammars = []
        self.prompts = []
        self.temperatures = []
        self.pause_after = None  # so many words in, it waits to be stopped
        self.paused = Event()
        self.seconds_a_word = 0
        self.wiped = 0
        self.adapter = None

    def loaded(self, path, profile, hardware, stop):
        self.given_profile = profile
        return self

    @property
    def profile(self):
        return replace(self.given_profile, **self.changes)

    def count(self, text):
        return len(text.split())

    def prompt_length(self, turns):
        return sum(self.count(turn.text) + 5 for turn in turns)

    def tokens(self, turns, reply):
        return [0] * self.prompt_length(turns), [0] * self.count(reply)

    def stream(
        self,
        turns,
        lane,
        max_tokens,
        *,
        greedy=True,
        temperature=None,
        think=False,
        grammar=None,
        schema=None,
        stop=None,
    ):
        assert self.prompt_length(turns) + max_tokens <= self.profile.context_tokens
        if lane.name.startswith("chat"):
            self.prompts.append(list(turns))
            self.temperatures.append(0 if greedy else temperature)
            text = self.replies.popleft() if self.replies else "Noted."
        else:
            given = turns[-1].text
            self.sleep_calls.append((lane.name, given))
            self.grammars.append(grammar)
            text = self.sleep_answers.get((lane.name, given), given)
            if isinstance(text, Exception):
                raise text
        splitter, words = ReasoningSplitter(), re.findall(r"\s*\S+", text)
        for index, word in enumerate(words[:max_tokens]):
            if index == self.pause_after:
                self.paused.set()
                assert stop.wait(30)
                raise Cancelled
            time.sleep(self.seconds_a_word)
            yield from splitter.feed(word)
        if len(words) >= max_tokens:
            yield CutOff()

    def read_ahead(self, turns, lane, stop=None, whole=False):
        self.read.put(list(turns))

    def cut(self, before, after, lane):
        self.cuts.append((before, after))

    def adapt(self, adapter):
        self.adapter = adapter

    def wipe(self):
        self.wiped += 1

    def close(self):
        pass

    @property
    def last_prompt(self):
        return "\n".join(turn.text for turn in self.prompts[-1])


class MemoryKeyring:
    def __init__(self):
        self.priority = 5
        self.passwords = {}

    def get_password(self, service, name):
        return self.passwords.get((service, name))

    def set_password(self, service, name, password):
        self.passwords[service, name] = password

    def delete_password(self, service, name):
        del self.passwords[service, name]


def say(assistant, text, conversation=None, **options):
    """Asks, and returns the reply."""
    return only(assistant.chat.ask(Question(text, conversation, **options)), Answered).reply


def imported(assistant, path, **options):
    return only(assistant.imports.add(ImportRequest(str(path), **options)), ImportReport)


def only(items, kind):
    [found] = [item for item in items if isinstance(item, kind)]
    return found


def eventually(holds):
    """Waits for something that another thread does."""
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def texts(records):
    return [record.text for record in records]


def line(text, at="2025-03-01T09:00:00", **fields):
    return {"conversation": "c1", "at": at, "role": "user", "text": text} | fields


def monthly(text, month, **fields):
    return line(text, at=f"2025-{month:02}-10T09:00:00", conversation=f"month {month}") | fields


def facts(assistant, status="current"):
    return [fact for fact in assistant.memory.browse(Filter(kind="fact", everything=True)) if fact.status == status]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return str(path)


def files_holding(folder, *words):
    spellings = [word.lower().encode(encoding) for word in words for encoding in ("utf-8", "utf-16-le")]
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [path for path in files if any(spelling in path.read_bytes().lower() for spelling in spellings)]


def reply_in(events):
    return only(events, Answered).reply.text


def given_in(events):
    """The memories that the model was shown, as one text."""
    return "\n".join(memory.excerpt for memory in only(events, Recalled).memories)


def cited_in(events):
    return [memory.excerpt for memory in only(events, Answered).cited]


def objects(result):
    """What a command printed as JSON."""
    return [json.loads(text) for text in result.stdout.splitlines()]
