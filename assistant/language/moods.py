"""Tells sentences that ask from those that tell something. `examples/moods.toml` shows each."""

from assistant.language.clause import QUESTIONS
from assistant.language.questions import is_question, with_question_mark
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from storage.records import Message, Record

# A sentence that is wrongly taken to ask is lost to memory, so the head has to be fairly sure.
LEAST_ASKING = 0.7
LEAST_WORDS_TO_TELL = 4
LEAST_OF_A_TEXT = 0.5


def asks(sentence: str, reader: Reader) -> bool:
    """Whether it is a question, or a request such as "List my allergies"."""
    if is_question(sentence):
        return True
    moods = reader.moods(sentence)
    return moods["asking"] + moods["asking_of_a_text"] >= LEAST_ASKING


def as_asked(message: Message) -> str:
    """Returns the text for the models to read. A message that was read as a question has its mark there."""
    is_read_as_one = message.acts and set(message.acts) <= set(QUESTIONS) and not message.pasted
    return with_question_mark(message.text) if is_read_as_one else message.text


def only_asks(record: Record) -> bool:
    """Whether it is a message that was read as one question, and that has the form of one, with no news before it."""
    if not (isinstance(record, Message) and record.acts and set(record.acts) <= {"personal", "overview"}):
        return False
    *before, last = sentences(record.text)
    return not (before or opening_statement(last)) and (is_question(last) or is_question(last.partition(", ")[2]))


def asks_about_a_text(question: str, reader: Reader) -> bool:
    """Whether it asks what was once written, pasted or asked, rather than what is so."""
    return reader.moods(question)["asking_of_a_text"] >= LEAST_OF_A_TEXT


def opening_statement(sentence: str) -> list[str]:
    """Returns the words before a sentence's first comma, if they are enough to tell something."""
    opening, comma, _ = sentence.partition(", ")
    return [opening] if comma and len(opening.split()) >= LEAST_WORDS_TO_TELL else []
