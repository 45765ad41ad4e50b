"""Scores the act and the roles that are read from each wording, without a vault."""

import argparse
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean
from threading import Event

from assistant import load_settings
from assistant.inference.runtime import Runtime
from assistant.language.clause import TALK
from assistant.language.detection import locale_of
from assistant.language.templates import Row, Templates
from assistant.language.terms import terms
from assistant.reading.acts import act_among
from assistant.reading.second_opinion import chosen_by

# Acts that lead to the same tool, or to the same use of memory.
ALIKE = {"alarm": "remind", "timer": "remind", "todo": "add", "note": "add", "todos": "read", "notes": "read"}
ALIKE |= dict.fromkeys(TALK - {"personal"}, "talk")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["tuning", "held-out"])
    parser.add_argument("--with-model", action="store_true", help="ask the chat model where the head is unsure")
    parser.add_argument("--misses", action="store_true", help="print each")
    options = parser.parse_args()
    runtime, results = Runtime(load_settings()), defaultdict(list)

    def second_opinion(text: str, acts: list[str]) -> str | None:
        asked.append(text)
        return chosen_by(runtime.chat_model, text, acts, Event()) if options.with_model else None

    for row in _rows(options.set):
        asked: list[str] = []
        chances = runtime.reader.parser.acts(row.text)
        act = act_among(row.text, chances, second_opinion)
        is_right = ALIKE.get(act, act) == ALIKE.get(row.act, row.act)
        results["acts of talk" if row.act in TALK else "acts of requests"].append(is_right)
        results["unsure"].append(bool(asked))
        results["acts, where unsure" if asked else "acts, where sure"].append(is_right)
        if not is_right and options.misses:
            print(f"{row.act} read as {act} ({chances[act]:.2f}): {row.text}")
        if roles := {piece.role for piece in row.pieces if piece.role}:
            clause = runtime.reader.parser.read_as(row.text, row.act, locale_of(row.text))
            wanted = {role: " ".join(piece.text for piece in row.pieces if piece.role == role) for role in roles}
            wrong = {role: clause[role] for role in roles if set(terms(clause[role])) != set(terms(wanted[role]))}
            results["all roles"].append(not wrong)
            if wrong and options.misses:
                print(f"{row.act} with {wrong}: {row.text}")
    runtime.close()
    for name, passes in sorted(results.items()):
        print(f"{name}: {mean(passes):.3f} of {len(passes)}")


def _rows(name: str) -> Iterator[Row]:
    tables = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    notation = Templates("", {}, {})
    return (Row(act, notation.expand(text, Random(0)), "") for act, texts in tables.items() for text in texts)


if __name__ == "__main__":
    main()
