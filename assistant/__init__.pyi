from .app.brief_contents import Brief
from .app.browsing import Details, Filter, Person
from .app.dictation import DICTATION_MINUTES, Dictation
from .app.interface import Assistant, RemindersPart, ToolsPart, VaultPart
from .app.local import LocalAssistant
from .app.model_setup import ModelInfo, ModelSetup
from .base.clock import spell_duration
from .base.crashes import note_crash
from .base.errors import EXPECTED_ERRORS, InputError, Locked, SignedOut
from .base.paths import chosen_folders, config_file
from .base.settings import Settings, change_setting, flattened, load_settings, remove_setting, save_setting
from .base.text import LONGEST_TEXT, one_line
from .base.zones import local_zone_name
from .chat.batch import BatchLine, read_batch
from .chat.events import (
    Answered,
    Asked,
    Called,
    ChatEvent,
    Consent,
    ConsentAsked,
    ForgetWished,
    Notice,
    Offered,
    Question,
    Reasoning,
    Recalled,
    Recollection,
    Status,
    Words,
)
from .chat.pastes import is_material
from .forgetting.eraser import MoreToErase
from .forgetting.plan import ForgetPlan
from .forgetting.request import ForgetRequest
from .forgetting.wishes import period_meant
from .importing.folder_state import WatchedFolder
from .importing.markdown_export import write_markdown
from .importing.reports import Import, ImportReport, ImportRequest
from .language.folding import folded
from .language.times.periods import period_of
from .learning.controls import Learnt
from .learning.teaching import TeachReport
from .memory.conversations import Conversation
from .memory.curation import Act
from .recall.hit import Hit
from .service.autostart import autostart, own_command
from .service.control import lock_vault, require_service, service_state, unlock_service
from .service.daemon import Service
from .service.doctor import examine
from .service.locking import Permit, was_left_locked
from .service.mcp_server import serve_mcp
from .service.opening import Opening, has_vault, is_held, require_vault
from .sharing.clients import LogEntry
from .sleep.journal import JournalLine, Night
from .sleep.sleeper import SleepReport
from .tools.agenda_entry import MOST_DAYS, USUAL_DAYS, AgendaEntry
from .tools.descriptions import described, spell_agenda
from .tools.servers.registered import ToolListing, ToolServer
from .training.course import TrainReport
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
    VaultDamaged,
    WrongPassphrase,
    new_id,
    new_recovery_code,
    place_of,
    short_name,
)
from .vault.drafts import Draft
from .vault.passphrases import create_vault, passphrase_from_keyring, remove_from_keyring, weakness_of
from .vault.repairing import RepairReport, repair
from .vault.restoring import RestoreReport, origin_of, restore

__all__ = [
    "DICTATION_MINUTES",
    "EXPECTED_ERRORS",
    "KINDS",
    "LONGEST_TEXT",
    "MOST_DAYS",
    "USUAL_DAYS",
    "Act",
    "Advice",
    "AgendaEntry",
    "Answered",
    "Asked",
    "Assistant",
    "BatchLine",
    "Brief",
    "Build",
    "Called",
    "ChatEvent",
    "Consent",
    "ConsentAsked",
    "Conversation",
    "Copy",
    "Details",
    "Dictation",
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
    "ImportRequest",
    "InputError",
    "Insight",
    "JournalLine",
    "Learnt",
    "LocalAssistant",
    "Locked",
    "LogEntry",
    "Message",
    "ModelInfo",
    "ModelSetup",
    "MoreToErase",
    "Night",
    "Note",
    "Notice",
    "Offered",
    "Opening",
    "Permit",
    "Person",
    "Progress",
    "Question",
    "Reasoning",
    "Recalled",
    "Recollection",
    "Record",
    "Reminder",
    "RemindersPart",
    "RepairReport",
    "RestoreReport",
    "Service",
    "Settings",
    "SignedOut",
    "SleepReport",
    "Status",
    "TeachReport",
    "ToolListing",
    "ToolServer",
    "ToolsPart",
    "TrainReport",
    "VaultDamaged",
    "VaultPart",
    "WatchedFolder",
    "Words",
    "WrongPassphrase",
    "autostart",
    "change_setting",
    "chosen_folders",
    "config_file",
    "create_vault",
    "described",
    "examine",
    "flattened",
    "folded",
    "has_vault",
    "is_held",
    "is_material",
    "load_settings",
    "local_zone_name",
    "lock_vault",
    "new_id",
    "new_recovery_code",
    "note_crash",
    "one_line",
    "origin_of",
    "own_command",
    "passphrase_from_keyring",
    "period_meant",
    "period_of",
    "place_of",
    "read_batch",
    "remove_from_keyring",
    "remove_setting",
    "repair",
    "require_service",
    "require_vault",
    "restore",
    "save_setting",
    "serve_mcp",
    "service_state",
    "short_name",
    "spell_agenda",
    "spell_duration",
    "unlock_service",
    "was_left_locked",
    "weakness_of",
    "write_markdown",
]
