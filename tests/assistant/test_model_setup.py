import pytest

from assistant import ModelSetup
from assistant.app.selfcheck import self_check
from models.engine import Engine
from models.errors import ModelError
from models.hardware import HardwareSettings
from models.profile import ModelProfile
from tests.support import TEST_MODEL


@pytest.fixture
def own_gguf(store, tmp_path, monkeypatch):
    monkeypatch.setenv("DORMOUSE_MODELS", str(tmp_path / "models"))
    (tmp_path / "own.gguf").symlink_to(store.path(TEST_MODEL))
    return str(tmp_path / "own.gguf")


def test_a_model_is_tried_out_once(own_gguf):
    assert len(list(ModelSetup().try_out(own_gguf))) == 4
    assert list(ModelSetup().try_out(own_gguf)) == []


@pytest.mark.parametrize(
    ("broken", "failure"),
    [("models.context.Context.write", "no reply"), ("models.context.Context.restore", "snapshot")],
)
def test_the_self_check_can_fail(own_gguf, monkeypatch, broken, failure):
    monkeypatch.setattr(broken, lambda *arguments: iter(()))
    with pytest.raises(ModelError, match=failure):
        list(ModelSetup().try_out(own_gguf))


def test_a_model_that_cannot_extract_fails(store, monkeypatch):
    monkeypatch.setattr(
        "assistant.inference.prompt.Prompt.complete", lambda *arguments, **options: ["Sure! Happy to help."]
    )
    engine = Engine(store.path(TEST_MODEL), ModelProfile(context_tokens=1024), HardwareSettings())
    with pytest.raises(ModelError, match="extract"):
        list(self_check(engine, TEST_MODEL))
    engine.close()
