"""Dormouse's core. Front ends use only what is named here: see docs/architecture.md."""

from assistant.batch import BatchLine, read_batch
from assistant.conversations import Conversation
from assistant.errors import EXPECTED_ERRORS, InputError
from assistant.events import Answered, Asked, ChatEvent, Notice, Question, Recalled, Recollection, Status, Words
from assistant.facade import Assistant
from assistant.forgetting import ForgetPlan, ForgetRequest
from assistant.model_setup import ModelInfo, ModelSetup
from assistant.recall.ranking import Hit
from assistant.settings import Settings, load_settings, save_setting
from assistant.sleep.sleeper import SleepReport
from assistant.sources.importer import ImportReport
from assistant.text import LONGEST_TEXT, one_line
from models.progress import Progress
from storage.errors import VaultDamaged
from storage.records import KINDS, Fact, Message, Record, Summary

__all__ = [
    "EXPECTED_ERRORS",
    "KINDS",
    "LONGEST_TEXT",
    "Answered",
    "Asked",
    "Assistant",
    "BatchLine",
    "ChatEvent",
    "Conversation",
    "Fact",
    "ForgetPlan",
    "ForgetRequest",
    "Hit",
    "ImportReport",
    "InputError",
    "Message",
    "ModelInfo",
    "ModelSetup",
    "Notice",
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
