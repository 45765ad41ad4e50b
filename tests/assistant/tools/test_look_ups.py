"""What code does about a call whose values the model has not looked up."""

from types import SimpleNamespace

import pytest

from assistant import Experience
from assistant.base.clock import now
from assistant.chat.look_ups import LookUps, row_named_in
from assistant.learning.trajectories import CALLED_AGAIN, link_in, outline_of, way_of
from assistant.tools.servers.ids import with_bare_ids
from assistant.tools.servers.schemas import closed
from assistant.tools.servers.steps import Step, lines_of

LIST = SimpleNamespace(name="post.parcels", changes=False, schema=closed({"page": {"type": "integer"}}, []))
SEND = SimpleNamespace(name="post.send", changes=True, schema=closed({"parcel_id": {"type": "string"}}, ["parcel_id"]))
FIRST = Step(LIST.name, {}, "p-11 kettle\np-12 lamp\nnext page 2")
SECOND = Step(LIST.name, {"page": 2}, "p-21 rug\np-22 stool")


def send(id_):
    return Step(SEND.name, {"parcel_id": id_})


CASE = Experience(
    text="send the rug",
    at=now(),
    environment="server:post",
    judge="teacher",
    answer=lines_of([FIRST, SECOND, send("p-21")]),
)


@pytest.mark.parametrize(
    ("request_", "examples", "before", "id_", "instead"),
    [
        ("send the stool", [], [], "stool-1", [LIST.name]),
        ("send p-22", [], [], "p-22", []),
        ("send the stool", [], [], "stool", [LIST.name]),
        ("send the stool", [], [FIRST], "p-12", [LIST.name]),
        ("send the lamp", [], [FIRST], "p-12", []),
        ("send p-22", [CASE], [], "p-22", []),
        ("send the stool", [CASE], [], "stool", [LIST.name]),
        ("send the stool", [CASE], [FIRST], "p-12", [LIST.name]),
        ("send the stool", [CASE], [FIRST, SECOND], "p-22", []),
        ("send the stool", [CASE], [Step(LIST.name, {}, '"id": "p-22",\n"name": "stool x-9"')], "p-22", []),
    ],
)
def test_a_guess_leads_to_a_look_up(request_, examples, before, id_, instead):
    assert list(LookUps([LIST, SEND], request_, examples).instead_of(send(id_), before)) == instead


def test_an_id_is_looked_up_with_the_tool_that_is_named_after_its_thing():
    other = SimpleNamespace(name="post.find_courier", changes=False, schema=LIST.schema)
    assert list(LookUps([other, LIST, SEND], "send the stool", []).instead_of(send("7"), [])) == [LIST.name]


@pytest.mark.parametrize("wrong", ["p-21", "22"])
def test_an_id_must_be_that_of_what_was_asked_for(wrong):
    options = LookUps([LIST, SEND], "send the stool", [CASE]).instead_of(send(wrong), [FIRST, SECOND])
    assert options[SEND.name]["properties"] == {"parcel_id": {"enum": ["p-22"]}}


def test_a_whole_row_given_as_an_id_is_cut_to_its_id():
    assert [with_bare_ids(send(id_), [FIRST]) for id_ in ("p-12 lamp", "next page 2")] == [
        send("p-12"),
        send("next page 2"),
    ]


def test_a_case_is_shown_without_the_values_that_it_found():
    assert link_in(CASE) == CALLED_AGAIN
    assert ("post.send with the parcel_id from the result" in way_of(CASE), "p-21" in way_of(CASE)) == (True, False)
    assert ("page" in outline_of(CASE), "parcel" in outline_of(CASE)) == (True, False)


def test_paging_stops_only_at_a_row_that_the_request_names():
    rows = "p-11 copper kettle\np-12 lamp\nnext page 2"
    assert row_named_in("send the lamp", rows) == "p-12 lamp"
    assert row_named_in("send the copper pan", rows) is None
