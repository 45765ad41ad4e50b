"""Requests that are run together, or that only look like requests."""

from datetime import UTC, datetime

import pytest

from tests.support import say


@pytest.mark.parametrize(
    ("typed", "reported"),
    [
        ("we need rice, lamp oil and tin foil, pop them on the shopping list", ("rice", "lamp oil", "tin foil")),
        ("remind me on 21.04. to pay the levy", ("pay the levy", "21 April 2026")),
        ("whats 90 split 4 ways plus 10% tip", ("= 24.75",)),
    ],
)
def test_the_whole_request_is_read(assistant, typed, reported):
    reply = say(assistant, typed, at=datetime(2026, 3, 10, 9, tzinfo=UTC)).text
    assert [part for part in reported if part not in reply] == []


def test_asking_again_what_was_said_sets_no_reminder(assistant):
    assert not say(assistant, "could you remind me of the hotel you mentioned that has a good breakfast").calls
