import shlex
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import click

from assistant import (
    Answered,
    Assistant,
    BatchLine,
    Called,
    ChatEvent,
    ConsentAsked,
    ForgetPlan,
    ForgetRequest,
    ForgetWished,
    InputError,
    Notice,
    Question,
    Recollection,
    Words,
)
from tui.commands import forgetting, inputs, tools, unlocking
from tui.commands.models import warn_if_model_is_unfit
from tui.commands.outputs import emit, emit_json, inform, record_line

MOST_IDS = 20


@click.command()
@inputs.text_argument
@click.option("--brief", is_flag=True, help="The answer alone, with no sentence around it.")
@click.option("--think", is_flag=True, help="Have the model reason first, if it can.")
@click.option("--no-save", is_flag=True, help="Change nothing in the vault.")
@click.option("--no-memory", is_flag=True, help="Recall nothing.")
@click.option("--environment", metavar="NAME", help="The kind of task, as it was taught. Otherwise it is inferred.")
@click.option("--attach", metavar="FILE", type=click.Path(readable=False), help="Add a file as material.")
@inputs.json_option
@inputs.batch_option
def ask(
    words: tuple[str, ...],
    brief: bool,
    think: bool,
    no_save: bool,
    no_memory: bool,
    environment: str | None,
    attach: str | None,
    as_json: bool,
    batch: bool,
) -> None:
    """Stream one answer. Piped input is added to TEXT as material."""
    question = partial(
        Question, brief=brief, think=think, save=not no_save, use_memory=not no_memory, environment=environment
    )

    def answer_line(line: BatchLine) -> dict[str, Any]:
        conversation = None if line.conversation is None else str(line.conversation)
        named = environment if line.environment is None else str(line.environment).strip()
        return _collect(assistant, question(line.text, conversation, line.at, greedy=True, environment=named))

    if batch:
        inputs.require_batch_usage(words, as_json)
        if attach:
            raise click.UsageError("--attach does not go with --batch.")
    else:
        text = inputs.text_from(words)
        material = inputs.piped_text()
        single = question(text, can_consent=inputs.can_ask(), final_words=not sys.stdout.isatty())
        single = single.with_material(material) if material.strip() else single
    warn_if_model_is_unfit()
    with unlocking.open_assistant(to_chat=True) as assistant:
        if attach:
            attachment = assistant.imports.attachment(inputs.path_for(assistant, attach), text)
            single = single.with_material(attachment.text, attachment.private)
            for remark in attachment.remarks:
                inform(f"Warning: {remark}")
            if not attachment.whole:
                inform(f"{attach} is long, so the model reads the parts that best match your message.")
        if batch:
            inputs.run_batch(answer_line)
        elif as_json:
            emit_json(_collect(assistant, single))
        else:
            _stream(assistant, single)


def _events(assistant: Assistant, question: Question) -> Iterator[ChatEvent]:
    with closing(assistant.chat.ask(question)) as events:
        for event in events:
            if isinstance(event, Notice):
                inform(event.text)
            elif isinstance(event, Called):
                inform(f"→ {event.call}")
            elif isinstance(event, ConsentAsked):
                assistant.chat.consent(event.id, tools.ask_for_consent(event))
            elif isinstance(event, Answered) and event.stopped:
                raise InputError(
                    "The reply was stopped, since something was forgotten or the model was switched. Ask again."
                )
            yield event


def _collect(assistant: Assistant, question: Question) -> dict[str, Any]:
    *_, last = _events(assistant, question)
    if isinstance(last, ForgetWished):
        return {"answer": _how_to_forget(assistant.forgetting.plan(last.request)), "sources": []}
    assert isinstance(last, Answered)
    return {"answer": last.reply.text, "sources": last.reply.sources}


def _stream(assistant: Assistant, question: Question) -> None:
    cited: tuple[Recollection, ...] = ()
    for event in _events(assistant, question):
        if isinstance(event, ForgetWished):
            _grant(assistant, event.request, question)
            return
        if isinstance(event, Words):
            emit(event.text, newline=False)
        elif isinstance(event, Answered):
            cited = event.cited
    emit("")
    if cited and not question.brief:
        inform("\n".join(["", "Sources:", *(record_line(memory.record, memory.quote) for memory in cited)]))


def _grant(assistant: Assistant, request: ForgetRequest, question: Question) -> None:
    plan = assistant.forgetting.plan(request)
    forgetting.show(plan)
    if plan.erase and question.save and inputs.can_ask():
        forgetting.confirm(plan)
        forgetting.erase(assistant, request, plan)
    else:
        emit(_how_to_forget(plan))


def _how_to_forget(plan: ForgetPlan) -> str:
    if not plan.erase:
        return "Nothing in memory matches that, so nothing was erased."
    ids = [record.id for record in plan.erase]
    command = (
        shlex.join(["dormouse", "forget", *ids])
        if len(ids) <= MOST_IDS and not (plan.shortened or plan.spared)
        else "dormouse forget --help"
    )
    return f"Nothing was erased, since that needs your consent. To see what would go, and erase it, run: {command}"
