import msgspec

from assistant import examine, note_crash
from assistant.base import paths
from assistant.base.crashes import KEPT, crashes
from tests.support import files_holding


def crash(secret="my diagnosis", kind=ValueError):
    try:
        raise kind(secret)
    except kind as error:
        return note_crash(error)


def test_a_crash_keeps_its_frames_and_nothing_else(home):
    crash()
    [kept] = crashes()
    assert (kept.error, [(frame.file, frame.function) for frame in kept.frames]) == (
        "ValueError",
        [("tests/assistant/test_crashes.py", "crash")],
    )
    assert kept.frames[0].line == crash.__code__.co_firstlineno + 2
    assert not files_holding(home, "diagnosis")
    assert not paths.crash_log().stat().st_mode & 0o077


def test_the_log_is_bounded_and_a_repeat_pushes_nothing_out():
    for number in range(KEPT + 2):
        crash(kind=type(f"Error{number}", (Exception,), {}))
    for _ in range(KEPT):
        crash()
    assert [kept.error for kept in crashes()] == [*(f"Error{number}" for number in range(3, KEPT + 2)), "ValueError"]


def test_a_log_that_cannot_be_written_does_not_hide_the_crash(home):
    paths.crash_log().mkdir(parents=True)
    assert crash().error == "ValueError"


def test_doctor_shows_a_bug_that_struck_in_sleep(assistant, monkeypatch):
    monkeypatch.setattr("assistant.app.model_setup.ModelSetup.verify", lambda setup, model: None)
    monkeypatch.setattr("assistant.sleep.classify.subject_of", lambda text: {}[text])
    assistant.memory.remember("I keep hens.")
    list(assistant.sleep.run())
    [found] = (one for one in examine(lambda: None, lambda settings: None) if one.subject == "crashes")
    assert "KeyError" in found.text
    assert "assistant/sleep/classify.py:" in found.text
    assert b"hens" not in msgspec.json.encode(found)
