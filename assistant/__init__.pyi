from .batch import BatchLine, read_batch
from .browsing import Details, Filter, Person
from .chat.pastes import is_material
from .conversations import Conversation
from .curation import Act
from .custody.custodian import Custodian, Draft
from .custody.passphrases import passphrase_from_keyring, remove_from_keyring, weakness_of
from .custody.repairing import RepairReport, repair
from .custody.restoring import RestoreReport, origin_of, restore
from .errands.alarm import Alarm
from .errands.reminders import described
from .errors import EXPECTED_ERRORS, InputError
from .events import (
    Answered,
    Asked,
    Called,
    ChatEvent,
    ForgetWished,
    Notice,
    Question,
    Recalled,
    Recollection,
    Status,
    Words,
)
from .experience.teaching import TeachReport
from .experience.tutor import Learnt, Subject, Tutor
from .facade import Assistant
from .forgetting.eraser import MoreToErase
from .forgetting.plan import ForgetPlan
from .forgetting.request import ForgetRequest
from .forgetting.wishes import period_meant
from .journal import JournalLine, Night
from .language.periods import period_of
from .language.text import LONGEST_TEXT, one_line
from .model_setup import ModelInfo, ModelSetup
from .opening import Opening, has_vault
from .recall.ranking import Hit
from .settings import Settings, load_settings, save_setting
from .sleep.sleeper import SleepReport
from .sources.importer import Import, ImportReport
from .values import (
    KINDS,
    Advice,
    Build,
    Copy,
    Experience,
    Fact,
    Insight,
    Message,
    Note,
    Progress,
    Record,
    Reminder,
    Summary,
    VaultDamaged,
    WrongPassphrase,
)

__all__ = [
    "EXPECTED_ERRORS",
    "KINDS",
    "LONGEST_TEXT",
    "Act",
    "Advice",
    "Alarm",
    "Answered",
    "Asked",
    "Assistant",
    "BatchLine",
    "Build",
    "Called",
    "ChatEvent",
    "Conversation",
    "Copy",
    "Custodian",
    "Details",
    "Draft",
    "Experience",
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
    "Learnt",
    "Message",
    "ModelInfo",
    "ModelSetup",
    "MoreToErase",
    "Night",
    "Note",
    "Notice",
    "Opening",
    "Person",
    "Progress",
    "Question",
    "Recalled",
    "Recollection",
    "Record",
    "Reminder",
    "RepairReport",
    "RestoreReport",
    "Settings",
    "SleepReport",
    "Status",
    "Subject",
    "Summary",
    "TeachReport",
    "Tutor",
    "VaultDamaged",
    "Words",
    "WrongPassphrase",
    "described",
    "has_vault",
    "is_material",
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
