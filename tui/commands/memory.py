from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import click
import msgspec

import assistant as core
from assistant import EXPECTED_ERRORS, KINDS, MOST_DAYS, USUAL_DAYS, BatchLine, Hit
from tui.brief import NOTHING_TODAY, sections_of, title_of
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_all, emit_json, inform, record_line, with_progress
from tui.failures import failure
from tui.wording import agenda_text, counted, label_of, question_about, reasons, reminder_line

if TYPE_CHECKING:  # an attached `recall` does not wait for the core to be imported
    from assistant import Assistant

kind_option = click.option("--kind", type=click.Choice(sorted(KINDS)), help="Only records of this kind.")


@click.command()
@inputs.text_argument
@click.option("-k", "limit", type=click.IntRange(1, 10**9), default=10, metavar="N", help="At most N results (10).")
@kind_option
@click.option("--explain", is_flag=True, help="Show what each signal adds to each result's score.")
@inputs.json_option
@inputs.batch_option
def recall(words: tuple[str, ...], limit: int, kind: str | None, explain: bool, as_json: bool, batch: bool) -> None:
    """Search memory, without the chat model."""
    asked: defaultdict[str | int | None, list[str]] = defaultdict(list)

    def answer_line(line: BatchLine) -> dict[str, Any]:
        hits = assistant.memory.recall(line.text, limit, kind, line.at, asked[line.conversation])
        if line.conversation is not None:
            asked[line.conversation].append(line.text)
        return _results(hits, explain)

    if batch:
        inputs.require_batch_usage(words, as_json)
        with unlocking.open_assistant() as assistant:
            inputs.run_batch(answer_line)
        return
    text = inputs.text_from(words)
    with unlocking.open_assistant() as assistant:
        hits = assistant.memory.recall(text, limit, kind)
    if as_json:
        emit_json(_results(hits, explain))
        return
    for hit in hits:
        emit(record_line(hit.record, hit.text))
        if explain:
            emit(f"    {hit.score:.2f} = {reasons(hit.why)}")
    if not hits:
        inform("Nothing found.")


@click.command()
@inputs.text_argument
@click.option("--private", is_flag=True, help="Never hand it to a client.")
@inputs.json_option
def remember(words: tuple[str, ...], private: bool, as_json: bool) -> None:
    """Store a statement, as a message and a pinned fact."""
    text = inputs.text_from(words)
    with unlocking.open_assistant() as assistant:
        fact = assistant.memory.remember(text, private)
        if as_json:
            emit_json(fact)
        else:
            emit(record_line(fact))
        index_what_was_saved(assistant)


@click.command()
@kind_option
@click.option("--all", "everything", is_flag=True, help="Include past and faded facts, and replaced messages.")
@inputs.json_option
def memories(kind: str | None, everything: bool, as_json: bool) -> None:
    """List memory, oldest first."""
    with unlocking.open_assistant() as assistant:
        records = assistant.memory.browse(core.Filter(kind=kind, everything=everything))
    for record in records:
        if as_json:
            emit_json(record)
        else:
            sources = f"  (from {', '.join(record.sources)})" if record.kind == "fact" else ""
            emit(record_line(record) + sources)
    if not records:
        inform("Nothing yet.")


@click.command()
@click.argument("id_", required=False, metavar="[ID]")
@inputs.json_option
def conversations(id_: str | None, as_json: bool) -> None:
    """List conversations, newest first, or show one."""
    with unlocking.open_assistant() as assistant:
        if id_:
            _show_conversation(assistant, id_, as_json)
            return
        found = assistant.chat.conversations()
    emit_all(
        found,
        as_json,
        lambda one: (
            f"{one.id}  {one.last_at:%Y-%m-%d}  {counted(one.length, 'message'):>14}  {one.title}"
            + " (new)" * one.unread
        ),
        "Nothing yet.",
    )


@click.command()
@click.option("--done", is_flag=True, help="Answer those that are ringing.")
@inputs.json_option
def reminders(done: bool, as_json: bool) -> None:
    """List reminders, the next one first."""
    with unlocking.open_assistant() as assistant:
        if done:
            assistant.reminders.ring_what_is_due()
            ringing = [reminder.id for reminder in assistant.reminders.ringing()]
            assistant.reminders.acknowledge(ringing, core.local_zone_name())
        found = assistant.reminders.upcoming()
    emit_all(
        found,
        as_json,
        lambda reminder: f"{reminder.id}  {reminder_line(reminder)}",
        "No reminders. Ask for one as in: dormouse ask remind me Friday at 9 to call Maren",
    )


@click.command()
@click.option("--days", type=click.IntRange(1, MOST_DAYS), default=USUAL_DAYS, help="How many, from today.")
@inputs.json_option
def agenda(days: int, as_json: bool) -> None:
    """List what is coming: reminders and dated facts."""
    with unlocking.open_assistant() as assistant:
        entries = assistant.reminders.agenda(days, core.local_zone_name())
    if as_json:
        for entry in entries:
            emit_json(entry)
    else:
        emit(agenda_text(entries, days))


@click.command()
@inputs.json_option
def brief(as_json: bool) -> None:
    """Print the day's brief: agenda, birthdays, to-dos and news."""
    with unlocking.open_assistant() as assistant:
        today = assistant.brief.today(core.local_zone_name())
    if as_json:
        emit_json(today)
        return
    parts = [title_of(today), *("\n".join([heading, *lines]) for heading, lines in sections_of(today).items())]
    parts += [f"{question_about(today.question)} Answer in the app."] if today.question else []
    emit("\n\n".join([*parts, *[NOTHING_TODAY] * today.is_empty]))


def _show_conversation(assistant: Assistant, id_: str, as_json: bool) -> None:
    if not (messages := assistant.chat.messages(id_)):
        raise core.InputError("No conversation has that id. `dormouse conversations` lists them.")
    emit_all(messages, as_json, lambda said: f"{label_of(said).capitalize()}: {said.text}", "")
    assistant.chat.mark_read(id_)


def index_what_was_saved(assistant: Assistant) -> None:
    try:
        with_progress(assistant.imports.index())
    except EXPECTED_ERRORS as error:
        inform(f"Saved, but only keywords will find it until the next sleep. {failure(error)}")


def _results(hits: list[Hit], explain: bool) -> dict[str, Any]:
    def fields(hit: Hit) -> dict[str, Any]:
        why = {"why": {name: round(share, 4) for name, share in hit.why.items()}} if explain else {}
        return {**msgspec.to_builtins(hit.record), "score": round(hit.score, 4), **why}

    return {"results": list(map(fields, hits))}
