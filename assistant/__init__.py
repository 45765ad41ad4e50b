"""Dormouse's core. Front ends use only what is named here: see docs/architecture.md."""

from assistant.batch import BatchLine, read_batch
from assistant.browsing import Details, Filter, Person
from assistant.conversations import Conversation
from assistant.curation import Act
from assistant.custody.custodian import Custodian, Draft
from assistant.custody.passphrases import passphrase_from_keyring, remove_from_keyring, weakness_of
from assistant.custody.repairing import RepairReport, repair
from assistant.custody.restoring import RestoreReport, origin_of, restore
from assistant.errors import EXPECTED_ERRORS, InputError
from assistant.events import (
    Answered,
    Asked,
    ChatEvent,
    ForgetWished,
    Notice,
    Question,
    Recalled,
    Recollection,
    Status,
    Words,
)
from assistant.facade import Assistant
from assistant.forgetting.eraser import MoreToErase
from assistant.forgetting.plan import ForgetPlan
from assistant.forgetting.request import ForgetRequest
from assistant.forgetting.wishes import period_meant
from assistant.journal import JournalLine, Night
from assistant.language.periods import period_of
from assistant.language.text import LONGEST_TEXT, one_line
from assistant.model_setup import ModelInfo, ModelSetup
from assistant.recall.ranking import Hit
from assistant.settings import Settings, load_settings, save_setting
from assistant.sleep.sleeper import SleepReport
from assistant.sources.importer import Import, ImportReport
from models.progress import Progress
from storage.errors import VaultDamaged, WrongPassphrase
from storage.records import KINDS, Fact, Insight, Message, Record, Summary
from storage.rows import Copy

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
    "Copy",
    "Custodian",
    "Details",
    "Draft",
    "Fact",
    "Filter",
    "ForgetPlan",
    "ForgetRequest",
    "ForgetWished",
    "Hit",
    "Import",
    "ImportReport",
    "InputError",
    "Insight",
    "JournalLine",
    "Message",
    "ModelInfo",
    "ModelSetup",
    "MoreToErase",
    "Night",
    "Notice",
    "Person",
    "Progress",
    "Question",
    "Recalled",
    "Recollection",
    "Record",
    "RepairReport",
    "RestoreReport",
    "Settings",
    "SleepReport",
    "Status",
    "Summary",
    "VaultDamaged",
    "Words",
    "WrongPassphrase",
    "load_settings",
    "one_line",
    "origin_of",
    "passphrase_from_keyring",
    "period_meant",
    "period_of",
    "read_batch",
    "remove_from_keyring",
    "repair",
    "restore",
    "save_setting",
    "weakness_of",
]
