"""What front ends need of the packages below, which they may not import themselves."""

from models.address import short_name
from models.hardware import Build
from models.progress import Progress
from storage.errors import VaultDamaged, WrongPassphrase
from storage.keys import new_recovery_code
from storage.records import (
    KINDS,
    Advice,
    Experience,
    Fact,
    Insight,
    Message,
    Note,
    Record,
    Reminder,
    new_id,
    place_of,
)
from storage.rows import Copy

__all__ = [
    "KINDS",
    "Advice",
    "Build",
    "Copy",
    "Experience",
    "Fact",
    "Insight",
    "Message",
    "Note",
    "Progress",
    "Record",
    "Reminder",
    "VaultDamaged",
    "WrongPassphrase",
    "new_id",
    "new_recovery_code",
    "place_of",
    "short_name",
]
