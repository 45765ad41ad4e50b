"""Recognises a private file under another path, even when it was edited too, so that it stays private."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from assistant.importing.document import Document
from assistant.importing.versions import is_gone
from storage.records import Note

RUN = 3  # words
# So many shared runs are about a sentence, and no chance.
TELLING_RUNS = 5
# A run that more files have is a template's.
MOST_FILES_OF_A_RUN = 20


class PrivateFiles:
    """The private notes of each file, by their runs of words."""

    def __init__(self, notes: Sequence[Note]) -> None:
        """Old versions count only for a file that has no other, since it has left a watched folder."""
        present = {note.place.path for note in notes if note.place and not note.replaced_in}
        runs: defaultdict[str, set[int]] = defaultdict(set)
        for note in notes:
            if note.place and note.private and not (note.replaced_in and note.place.path in present):
                runs[note.place.path] |= _runs(note.text)
        self._sizes = {path: len(own) for path, own in runs.items()}
        self._paths: dict[int, tuple[str, ...]] = {}
        for path, own in runs.items():
            alone = (path,)  # one tuple serves most of a file's runs, of which there may be millions
            self._paths |= {run: self._paths.get(run, ())[-MOST_FILES_OF_A_RUN:] + alone for run in own}

    def forerunner_of(self, path: str, document: Document) -> str | None:
        """Returns the path of the private file that `document` comes from, or None.

        That file has the same words or, if it is gone or has the same name, a third of its words are in the document,
        or make up a third of the document. Other files may merely share a template.
        """
        runs = {run for section in document.sections for run in _runs(section.text)} if self._paths else set()
        for old, shared in Counter(old for run in runs for old in self._paths.get(run, ())).most_common():
            is_much = 3 * shared >= self._sizes[old] or (shared >= TELLING_RUNS and 3 * shared >= len(runs))
            is_namesake = PurePath(old).name == PurePath(path).name
            if shared == len(runs) == self._sizes[old] or (is_much and (is_namesake or is_gone(old))):
                return old
        return None


def _runs(text: str) -> set[int]:
    # A character of a script without spaces counts as a word.
    words = re.findall(r"[\u0e00-\u0eff\u3040-\u9fff]|\w+", text.casefold())
    return {hash(tuple(words[start : start + RUN])) for start in range(max(len(words) - RUN + 1, bool(words)))}
