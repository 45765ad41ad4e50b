"""Dormouse's core. Front ends use only what is named here: see docs/architecture.md."""

from assistant.batch import BatchLine, read_batch
from assistant.browsing import Details, Filter, Person
from assistant.conversations import Conversation
from assistant.curation import Act
from assistant.errors import EXPECTED_ERRORS, InputError
from assistant.events import Answered, Asked, ChatEvent, Notice, Question, Recalled, Recollection, Status, Words
from assistant.facade import Assistant
from assistant.forgetting import ForgetPlan, ForgetRequest
from assistant.journal import JournalLine, Night
from assistant.language.text import LONGEST_TEXT, one_line
from assistant.model_setup import ModelInfo, ModelSetup
from assistant.recall.ranking import Hit
from assistant.settings import Settings, load_settings, save_setting
from assistant.sleep.sleeper import SleepReport
from assistant.sources.importer import ImportReport
from models.progress import Progress
from storage.errors import VaultDamaged
from storage.records import KINDS, Fact, Insight, Message, Record, Summary

__all__ = [
    "EXPECTED_ERRORS",
    "KINDS",
    "LONGEST_TEXT",
    "Act",
    "Answered",
    "Asked",
    "Assistant",
    "BatchLine",
    "ChatEvent",
    "Conversation",
    "Details",
    "Fact",
    "Filter",
    "ForgetPlan",
    "ForgetRequest",
    "Hit",
    "ImportReport",
    "InputError",
    "Insight",
    "JournalLine",
    "Message",
    "ModelInfo",
    "ModelSetup",
    "Night",
    "Notice",
    "Person",
    "Progress",
    "Question",
    "Recalled",
    "Recollection",
    "Record",
    "Settings",
    "SleepReport",
    "Status",
    "Summary",
    "VaultDamaged",
    "Words",
    "load_settings",
    "one_line",
    "read_batch",
    "save_setting",
]
