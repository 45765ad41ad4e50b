from threading import Event

from assistant.training import primer


def test_it_is_set_as_chat_would_set_it_and_held_out_by_scene(assistant, engine, monkeypatch):
    monkeypatch.setattr(primer, "_SCENES", primer._SCENES[:2])
    examples = list(primer.examples(assistant.core.new_sleep_context(Event()), engine))
    assert [is_held_out for _, is_held_out in examples] == [True] * 4 + [False] * 4
    prompts = [example.prompt[-1][1] for example, _ in examples]
    assert all(prompt.startswith("Notes from our earlier") and 'Odile said: "' in prompt for prompt in prompts)
    assert any("The notes point to" in prompt for prompt in prompts)


def test_a_sentence_is_never_taken_for_a_yes_or_a_no(assistant, engine, monkeypatch):
    scene = {"said": ["Bram: I left the brewery."], "asked": {"Is Bram at the brewery?": "No"}}
    monkeypatch.setattr(primer, "_SCENES", [scene])
    monkeypatch.setattr(primer, "IN_A_SENTENCE", 1)
    monkeypatch.setattr(engine, "stream", lambda *_, **__: iter(["Bram is at the brewery."]))
    assert [example.answer for example, _ in primer.examples(assistant.core.new_sleep_context(Event()), engine)] == [
        "No"
    ]


def test_every_line_names_who_said_it():
    assert all(line.partition(": ")[0].isalpha() for scene in primer._SCENES for line in scene["said"])
