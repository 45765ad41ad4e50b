"""What front ends need of the packages below, which they may not import themselves."""

from models.hardware import Build
from models.progress import Progress
from storage.errors import VaultDamaged, WrongPassphrase
from storage.records import KINDS, Fact, Insight, Message, Record, Summary
from storage.rows import Copy

__all__ = [
    "KINDS",
    "Build",
    "Copy",
    "Fact",
    "Insight",
    "Message",
    "Progress",
    "Record",
    "Summary",
    "VaultDamaged",
    "WrongPassphrase",
]
