import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.reasoning import ReasoningSplitter, Thought


def split(pieces, **options):
    splitter = ReasoningSplitter(**options)
    items = [item for piece in pieces for item in splitter.feed(piece)] + list(splitter.flush())
    thought = "".join(item.text for item in items if isinstance(item, Thought))
    return thought.strip(), "".join(item for item in items if isinstance(item, str))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n<think>\n1 < 2, so yes\n</think>\n\nYes.", ("1 < 2, so yes", "Yes.")),
        ("<think>It never ends </thi", ("It never ends </thi", "")),
        ("Models write <think> and </think>.", ("", "Models write <think> and </think>.")),
        ("<th> is a table's heading", ("", "<th> is a table's heading")),
        ("<", ("", "<")),
    ],
)
@given(cuts=st.sets(st.integers(1, 40)))
def test_the_split_is_the_same_wherever_the_pieces_break(text, expected, cuts):
    edges = [0, *sorted(cuts), None]
    assert split(text[start:end] for start, end in itertools.pairwise(edges)) == expected


def test_reasoning_that_the_prompt_opened_has_no_opening_tag():
    assert split(["Let me see.", "</think>", "Four."], is_open=True) == ("Let me see.", "Four.")
