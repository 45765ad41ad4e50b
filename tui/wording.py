"""Text for people, shared by the app and the commands."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import assistant as core
from assistant import Copy, Experience, Fact, Insight, Message, Record, Reminder, one_line, place_of, spell_duration
from tui.printable import printable

if TYPE_CHECKING:
    from assistant import (
        ForgetPlan,
        Import,
        ImportReport,
        JournalLine,
        Learnt,
        LogEntry,
        Night,
        SleepReport,
        Status,
        TeachReport,
        ToolListing,
        ToolServer,
    )

KEEP_THE_CODE = (
    "If you forget the passphrase, this code is the only way into the vault. It is not stored and cannot be shown "
    "again. Write it down, and keep it away from this computer."
)
WRONG_ENDING = "The code ends differently. It has no digits 0, 1 or 8."
OLD_BACKUPS = (
    "The old passphrase and recovery code no longer open the vault. Earlier backups still open with those alone."
)
NOTHING_WATCHED = "No folder is watched. `dormouse watch add FOLDER` adds one."
WATCHED_FROM_NOW = "It is watched while the app or the service runs, and each sleep catches up with it."
NO_TOOLS = "You have added no tool server. `dormouse tools add NAME -- COMMAND` adds one."
TOOLS_REACH_OUT = "A tool is another program. It can reach the network, though Dormouse does not."
STILL_ON_TIME = timedelta(minutes=2)
_PLURAL = re.compile(r"(?:(?<=file)|(?<=conversation)|(?<=link)|(?<=page)|(?<=comment)|(?<=drawing)|(?<=message))s")
MOST_PROBLEMS, MOST_NAMES = 100, 10
STILL_HELD = "These copies will still hold it, until you delete them:"
PARTS_GO = "Only these parts of notes go, and later imports leave their sentences out:"
NAMES_GO = "These names, tags and links hold it too, and are replaced or dropped:"


def ends_code(typed: str, recovery_code: str) -> bool:
    return typed.strip().upper().endswith(recovery_code[-4:])


def day_of(record: Record) -> str:
    return f"{record.at.day} {record.at:%b %Y}"


def label_of(record: Record) -> str:
    return f"{'private ' * getattr(record, 'private', False)}{_nature_of(record)}"


def source_label(record: Record) -> str:
    """What stands before its text, if the words are a file's or a client's."""
    source = place_of(record) or (record.origin.client and f"from {record.origin.client}")
    return f"[{printable(one_line(str(source), 120))}] " if source else ""


def _nature_of(record: Record) -> str:
    match record:
        case Message() if record.origin.is_hearsay:
            return "message"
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


def erasure(plan: ForgetPlan) -> str:
    """Counts what a plan erases, as in "2 messages, part of 1 note"."""
    whole = [record for record in plan.erase if record.id not in plan.shortened]
    counts = [
        whole and tally(whole),
        plan.shortened and f"part of {counted(len(plan.shortened), 'note')}",
        plan.renamed and counted(len(plan.renamed), "name"),
    ]
    return ", ".join(map(str, filter(None, counts))) or "nothing"


def inside_words_line(number: int) -> str:
    return f"{counted(number, 'memory')} with that only inside a word will stay."


def trained_line(names: Sequence[str]) -> str:
    return f"What was trained on it goes too, until it is trained again: {', '.join(names)}."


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
    if report.withheld:
        waiting = f"Private memories wait for a model on this machine ({counted(report.withheld, 'task')})."
        rest = f"{rest} {waiting}" if report.pending else waiting
    done = _changes(report.changes | {"summarised": report.summaries})
    return f"{done.capitalize()}. {rest}" if done else rest


def night_outcome(night: Night) -> str:
    return _changes(Counter(line.change.action for line in night.lines for _ in range(line.change.count)))


def journal_entry(line: JournalLine) -> str:
    change = line.change
    if change.action in ("trained", "expired"):
        return change.text
    joint = {"merged": "←", "replaced": "→", "doubted": "or"}.get(change.action)
    other = f" {joint} {_quoted(line.other)}" if joint and line.other else ""
    return f"{change.action.capitalize()} {_quoted(line.record)}{other} {change.text}{' (undone)' * change.undone}"


def reminder_line(reminder: Reminder) -> str:
    return printable(f"{'Missed: ' * (reminder.due < datetime.now(UTC) - STILL_ON_TIME)}{core.described(reminder)}")


def agenda_text(entries: list[core.AgendaEntry], days: int) -> str:
    return printable(core.spell_agenda(entries)) or f"I know of nothing in the next {counted(days, 'day')}."


def teach_outcome(report: TeachReport) -> str:
    known = f" {report.already_known:,} had been taught before." * bool(report.already_known)
    excess = f" That is {report.over_budget:,} more than `learning.experiences` allows, so sleep will thin them out."
    names = one_line(", ".join(report.environments), 200)
    return printable(f"Taught {counted(report.added, 'task')} of {names}.{known}{excess * bool(report.over_budget)}")


def import_outcome(report: ImportReport, dry_run: bool = False) -> str:
    kinds = ", ".join(counted(number, kind) for kind, number in report.added_by_kind.items())
    add, replace, skip = ("would add", "replace", "skip") if dry_run else ("added", "replaced", "skipped")
    skipped = ", ".join(
        f"{number:,} {_PLURAL.sub('', reason, count=1) if number == 1 else reason}"
        for reason, number in report.skipped.items()
    )
    older = "older note" if report.has_notes else "older message"
    parts = [
        f"{add} {counted(report.added, 'record')}{f' ({kinds})' * bool(kinds)}",
        report.replaced and f"{replace} {counted(report.replaced, older)}",
        report.private and f"{'keep' if dry_run else 'kept'} {report.private:,} private",
        report.unmarked and f"{'take' if dry_run else 'took'} the private mark off {report.unmarked:,}",
        skipped and f"{skip} {skipped}",
    ]
    return printable(f"{Path(report.path).name or report.path}: {'; '.join(map(str, filter(None, parts)))}.")


def watched_line(folder: core.WatchedFolder) -> str:
    details = [counted(folder.files, "file"), *["own"] * folder.own, *["private"] * folder.private]
    details += [f"{folder.unreadable:,} unreadable"] * bool(folder.unreadable)
    return printable(f"{folder.path} ({', '.join(details)})" + f": {folder.trouble}" * bool(folder.trouble))


def watch_troubles(folders: list[core.WatchedFolder]) -> list[str]:
    unreadable = "`dormouse import --dry-run` on it names them, and says why."
    return [
        f"Warning: {watched_line(folder)}" + f". {unreadable}" * (not folder.trouble)
        for folder in folders
        if folder.trouble or folder.unreadable
    ]


def import_problems(report: ImportReport) -> list[str]:
    return _first(report.problems, MOST_PROBLEMS)


def skipped_files(report: ImportReport) -> list[str]:
    return [f"Skipped {why}: {', '.join(_first(names, MOST_NAMES))}" for why, names in report.skipped_files.items()]


def _first(lines: Sequence[str], most: int) -> list[str]:
    rest = [f"and {len(lines) - most:,} more, which `dormouse import --json` lists."] * (len(lines) > most)
    return [*map(printable, lines[:most]), *rest]


def brought_back(records: int) -> str:
    return f" It brings back {counted(records, 'older version')}." * bool(records)


def left_to_others(records: int) -> str:
    return f" Another import also holds {counted(records, 'record')}, which will stay." * bool(records)


def contents_of(one: Import) -> str:
    numbers = {"message": one.messages, "note": one.notes, "task": one.tasks}
    added = [counted(number, kind) for kind, number in numbers.items() if number]
    return ", ".join([*added, *[f"{one.shared:,} shared"] * bool(one.shared)]) or "only removals"


def sleep_needed(status: Status) -> str:
    return f"Sleep needs {spell_duration(status.backlog_seconds)} for what is waiting, newest first." * bool(
        status.backlog
    )


def log_line(entry: LogEntry) -> str:
    asked = entry.disclosure
    what = {"recall": f"asked for {_quoted(asked)}", "profile": "read the profile", "chat": "got a reply"}[asked.tool]
    return f"{asked.at:%d %b %Y, %H:%M} · {printable(entry.client)} {what} · {counted(len(entry.records), 'memory')}"


def how_it_fared(learnt: Learnt) -> str:
    parts: list[str] = [learnt.standing]
    if trial := learnt.advice.trial:
        parts.append(
            f"mended {trial.mended + trial.mended_alone} and broke {trial.broken} of {trial.replayed} replayed"
        )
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


def tool_standing(server: ToolServer, tool: ToolListing) -> str:
    if not (server.is_on and tool.is_on):
        return "off"
    return (
        "always allowed" if tool.always else "reads unasked" if server.trust_reads and tool.read_only else "asks first"
    )
