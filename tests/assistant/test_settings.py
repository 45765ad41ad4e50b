import pytest

from assistant import InputError, load_settings, save_setting


@pytest.fixture
def config(home):
    home.mkdir()
    return home / "config.toml"


def test_the_environment_overrides_the_file(config, monkeypatch):
    config.write_bytes('\ufeffmodel = "qwen3-4b"\r\n[sleep]\r\nidle_minutes = 2\r\n'.encode())
    assert (load_settings().model, load_settings().sleep.idle_minutes) == ("smollm2-135m", 2)
    monkeypatch.delenv("DORMOUSE_MODEL")
    assert load_settings().model == "qwen3-4b"


def test_saving_keeps_comments_and_sections(config):
    config.write_text("# mine\n[sleep]\nidle_minutes = 2\n")
    save_setting("theme", "nord")
    assert "# mine" in config.read_text()
    assert (load_settings().theme, load_settings().sleep.idle_minutes) == ("nord", 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"model = ", "line 1"),
        (b"modle = 'x'", "modle"),
        (b"[sleep]\nidle_minutes = 'soon'", "sleep.idle_minutes"),
        (b"[chat]\ncontext_tokens = 5", "chat.context_tokens"),
        ("model = 'x'".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(config, content, cause):
    config.write_bytes(content)
    with pytest.raises(InputError, match=f"config.toml cannot be used: .*{cause}"):
        load_settings()
    assert config.read_bytes() == content
