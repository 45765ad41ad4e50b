"""Text for people, shared by the app and the commands."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from assistant import (
    Copy,
    Experience,
    Fact,
    Insight,
    JournalLine,
    Learnt,
    Message,
    Night,
    Record,
    Reminder,
    SleepReport,
    TeachReport,
    described,
    one_line,
)
from tui.printable import printable

KEEP_THE_CODE = (
    "If you forget the passphrase, this code is the only way into the vault. It is not stored and cannot be shown "
    "again. Write it down, and keep it away from this computer."
)
WRONG_ENDING = "The code ends differently. It has no digits 0, 1 or 8."
OLD_BACKUPS = (
    "The old passphrase and recovery code no longer open the vault. Earlier backups still open with those alone."
)
STILL_ON_TIME = timedelta(minutes=2)
STILL_HELD = "These copies will still hold it, until you delete them:"


def ends_code(typed: str, recovery_code: str) -> bool:
    return typed.strip().upper().endswith(recovery_code[-4:])


def day_of(record: Record) -> str:
    return f"{record.at.day} {record.at:%b %Y}"


def label_of(record: Record) -> str:
    match record:
        case Message(role="assistant"):
            return "reply"
        case Message(speaker=speaker):
            return f"{printable(one_line(speaker, 20)) if speaker else 'you'} said"
        case Fact(status="current"):
            return "pinned fact" if record.pinned else "fact"
        case Insight():
            return "inferred"
        case Fact(verdict="rejected"):
            return "wrong fact"
        case Fact():
            return f"{record.status} fact"
    return record.kind


def copy_line(copy: Copy) -> str:
    whereabouts = "" if os.path.lexists(copy.path) else " (not there now)"
    return printable(f"{copy.at:%Y-%m-%d %H:%M}  {copy.path}{whereabouts}")


def backup_outcome(copy: Copy) -> str:
    return printable(f"Backed up, and verified: {copy.path}")


def reasons(why: Mapping[str, float]) -> str:
    """The signals behind a result, the strongest first."""
    ranked = sorted(why.items(), key=lambda pair: -pair[1])
    return ", ".join(f"{name} {share:.2f}" for name, share in ranked if share >= 0.005)


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def tally(records: Sequence[Record]) -> str:
    kinds = [record.kind for record in records]
    return ", ".join(counted(kinds.count(kind), kind) for kind in dict.fromkeys(kinds)) or "nothing"


def sleep_outcome(report: SleepReport) -> str:
    rest = f"{counted(report.pending, 'task')} left for the next sleep." if report.pending else "Nothing is pending."
    done = _changes(report.changes | {"summarised": report.summaries})
    return f"{done.capitalize()}. {rest}" if done else rest


def night_outcome(night: Night) -> str:
    return _changes(Counter(line.change.action for line in night.lines))


def journal_entry(line: JournalLine) -> str:
    change = line.change
    joint = {"merged": "←", "replaced": "→", "doubted": "or"}.get(change.action)
    other = f" {joint} {_quoted(line.other)}" if joint and line.other else ""
    return f"{change.action.capitalize()} {_quoted(line.record)}{other} {change.text}{' (undone)' * change.undone}"


def reminder_line(reminder: Reminder) -> str:
    return printable(f"{'Missed: ' * (reminder.due < datetime.now(UTC) - STILL_ON_TIME)}{described(reminder)}")


def teach_outcome(report: TeachReport) -> str:
    known = f" {report.already_known:,} had been taught before." * bool(report.already_known)
    excess = f" That is {report.over_budget:,} more than `learning.experiences` allows, so sleep will thin them out."
    names = one_line(", ".join(report.environments), 200)
    return printable(f"Taught {counted(report.added, 'task')} of {names}.{known}{excess * bool(report.over_budget)}")


def how_it_fared(learnt: Learnt) -> str:
    parts: list[str] = [learnt.standing]
    if trial := learnt.advice.trial:
        parts.append(f"mended {trial.mended} and broke {trial.broken} of {trial.replayed} replayed")
    if learnt.used:
        parts.append(f"{counted(learnt.used, 'reply')}: {learnt.approved} good, {learnt.faulted} bad")
    return " · ".join(parts)


def case_line(case: Experience) -> str:
    mark = {"success": "✓", "failure": "✗", None: "·"}[case.outcome]
    return printable(f"{mark} {one_line(case.text, 200)} → {one_line(case.answer or case.feedback or '?', 100)}")


def question_about(doubt: JournalLine) -> str:
    later = f" Later you said {_quoted(doubt.other)}" if doubt.other else ""
    return f"You once said {_quoted(doubt.record)}{later} Is the first still true?"


def _changes(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{action} {count:,}" for action, count in counts.items() if count)


def _quoted(record: Record) -> str:
    return f"“{printable(one_line(record.text, 120))}”"
