"""The fitted reader, and the model's second opinion."""

from threading import Event
from types import SimpleNamespace

import pytest

from assistant.language.changes import ChangeHead
from assistant.language.clause import TALK
from assistant.language.locale import LANGUAGES
from assistant.language.reader import Reader
from assistant.language.templates import templates_of
from assistant.reading.acts import act_among
from assistant.reading.second_opinion import chosen_by
from models.fitted import Fits
from tests.support import ScriptedModel

CHANCES = dict.fromkeys(TALK, 0)


def test_the_shipped_fits_are_those_of_the_examples(embedder, verifier, tmp_path, monkeypatch):
    for module in ("models.head", "models.tagger", "models.feature_head"):
        monkeypatch.setattr(f"{module}._fit", lambda *_: pytest.fail("Run `python -m scripts.fit_reader`."))
    (reader := Reader(embedder, tmp_path)).load()
    ChangeHead(reader, verifier).load()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_act(language):
    assert {row.act for row in templates_of(language).rows(1)} == set(templates_of("en").acts)


def test_a_damaged_fit_is_made_again(tmp_path):
    fits = Fits(tmp_path)
    fits.get("key", lambda: b"first")
    assert fits.get("key", lambda: b"second") == b"first"
    [file] = tmp_path.glob("*.xz")
    file.write_bytes(file.read_bytes()[:-3])
    assert fits.get("key", lambda: b"third") == b"third"


def test_a_sure_head_asks_nobody():
    chances = CHANCES | {"general": 0.5, "advice": 0.4, "remind": 0.1}
    assert act_among("", chances, lambda *_: pytest.fail("asked")) == "general"


@pytest.mark.parametrize(
    ("answer", "act"), [("cancel a reminder", "cancel"), ("empty their list", "remind"), ("", "remind")]
)
def test_the_model_only_chooses_among_what_the_head_finds_likely(answer, act):
    model = ScriptedModel()
    model.sleep_answers = SimpleNamespace(get=lambda *_: answer)
    chances = CHANCES | {"remind": 0.5, "cancel": 0.45, "clear": 0.05}
    assert act_among("drop it", chances, lambda text, acts: chosen_by(model, text, acts, Event())) == act
