"""What the OpenAI-compatible endpoint adds to the first word of an attached `ask`: python -m benchmarks.endpoint"""

import os
import socket
import subprocess
import time
from collections.abc import Generator
from contextlib import closing
from statistics import median

from openai import OpenAI

from assistant import Assistant, Opening, Question, Words, load_settings
from benchmarks.harness import PASSPHRASE, new_assistant, tell
from benchmarks.speed.dormouse import DORMOUSE
from benchmarks.speed.history import history
from benchmarks.speed.script import TURNS


def asked(assistant: Assistant, text: str, final_words: bool) -> Generator[str, None, None]:
    with closing(assistant.chat.ask(Question(text, save=False, greedy=True, final_words=final_words))) as events:
        yield from (event.text for event in events if isinstance(event, Words))


def requested(client: OpenAI, text: str) -> Generator[str, None, None]:
    with client.chat.completions.create(
        model="dormouse", messages=[{"role": "user", "content": text}], temperature=0, stream=True
    ) as chunks:
        yield from (chunk.choices[0].delta.content or "" for chunk in chunks)


def first_word(pieces: Generator[str, None, None]) -> float:
    with closing(pieces):
        started = time.perf_counter()
        next(piece for piece in pieces if piece.strip())
        seconds = time.perf_counter() - started
    time.sleep(1)  # for the reply to stop
    return 1000 * seconds


def compare(assistant: Assistant, client: OpenAI) -> None:
    """Each message is asked once before it is timed, so that the model's reading, which varies most, is done."""
    rounds: dict[bool, list[tuple[float, float, float]]] = {True: [], False: []}
    for turn in TURNS:
        first_word(asked(assistant, turn.text, False))
        times = (first_word(asked(assistant, turn.text, final)) for final in (False, True))
        rounds[bool(turn.expect)].append((next(times), next(times), first_word(requested(client, turn.text))))
    for about_the_past, its in rounds.items():
        terminal, pipe, http = map(median, zip(*its, strict=True))
        added = median(each[2] - each[1] for each in its)
        print("About the past:" if about_the_past else "Other turns:", end=" ")
        print(f"terminal {terminal:.0f} ms, pipe {pipe:.0f} ms, HTTP {http:.0f} ms. HTTP adds {added:.0f} ms to a pipe")


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with new_assistant() as assistant:
        tell(assistant, history())
        list(assistant.imports.index())
        token = assistant.clients.add("benchmark")
        assistant.close()
        variables = os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE}
        with subprocess.Popen(
            [*DORMOUSE, "serve", "--http", str(port)], env=variables, stderr=subprocess.PIPE, text=True
        ) as service:
            try:
                assert any("unlocked" in line for line in service.stderr or ())
                with Opening(load_settings()).unlock(PASSPHRASE) as attached:
                    compare(attached, OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key=token))
            finally:
                service.terminate()


if __name__ == "__main__":
    main()
