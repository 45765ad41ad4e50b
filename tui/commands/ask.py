from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import click

from assistant import Answered, Assistant, BatchLine, ChatEvent, Notice, Question, Recollection, Words
from tui.commands import inputs
from tui.commands.models import warn_if_model_is_unfit
from tui.commands.outputs import emit, emit_json, inform, record_line


@click.command()
@inputs.text_argument
@click.option("--brief", is_flag=True, help="The answer alone, with no sentence around it.")
@click.option("--no-save", is_flag=True, help="Change nothing in the vault.")
@click.option("--no-memory", is_flag=True, help="Recall nothing.")
@inputs.json_option
@inputs.batch_option
def ask(words: tuple[str, ...], brief: bool, no_save: bool, no_memory: bool, as_json: bool, batch: bool) -> None:
    """Stream one answer. Piped input is added to TEXT as material."""
    question = partial(Question, brief=brief, save=not no_save, use_memory=not no_memory)

    def answer_line(line: BatchLine) -> dict[str, Any]:
        conversation = None if line.conversation is None else str(line.conversation)
        return _collect(assistant, question(line.text, conversation, line.at, greedy=True))

    if batch:
        inputs.require_batch_usage(words, as_json)
    else:
        text = inputs.text_from(words)
        material = inputs.piped_text()
        single = question(text)
        if material.strip():
            single = question(f"{text}\n\n{material}", pasted=((len(text) + 2, len(text) + 2 + len(material)),))
    with inputs.open_assistant() as assistant:
        warn_if_model_is_unfit()
        if batch:
            inputs.run_batch(answer_line)
        elif as_json:
            emit_json(_collect(assistant, single))
        else:
            _stream(assistant, single)


def _events(assistant: Assistant, question: Question) -> Iterator[ChatEvent]:
    with closing(assistant.ask(question)) as events:
        for event in events:
            if isinstance(event, Notice):
                inform(event.text)
            yield event


def _collect(assistant: Assistant, question: Question) -> dict[str, Any]:
    [reply] = (event.reply for event in _events(assistant, question) if isinstance(event, Answered))
    return {"answer": reply.text, "sources": reply.sources}


def _stream(assistant: Assistant, question: Question) -> None:
    cited: tuple[Recollection, ...] = ()
    for event in _events(assistant, question):
        if isinstance(event, Words):
            emit(event.text, newline=False)
        elif isinstance(event, Answered):
            cited = event.cited
    emit("")
    if cited and not question.brief:
        inform("\n".join(["", "Sources:", *(record_line(memory.record, memory.excerpt) for memory in cited)]))
