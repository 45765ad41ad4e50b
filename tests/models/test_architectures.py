"""Models whose state cannot simply be rewound, and templates that render a reply in two ways."""

from contextlib import closing

import numpy as np

from models.context import Context
from models.engine import Engine
from models.hardware import HardwareSettings
from models.lanes import Lane, Priority
from models.profile import ModelProfile
from models.template import ChatTemplate
from models.turns import Turn
from models.weights import Weights
from tests.models import random_models
from tests.support import TEST_MODEL

CHAT = Lane("chat", Priority.CHAT)
HISTORY = [Turn("system", "Be brief. " * 30), Turn("user", "Hello there. " * 20), Turn("assistant", "Good day.")]
# Like Qwen3's, it puts an empty block of reasoning before a reply only while that reply is the last turn.
TWO_WAYS = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{% if loop.last and m.role == 'assistant' %}<think></think>"
    "{% endif %}{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)


def run(engine, turns):
    """The text, and how many tokens had to be read."""
    items = list(engine.stream(turns, CHAT, 5))
    return "".join(item for item in items if isinstance(item, str)), items[0].total


def test_a_hybrid_model_reads_only_the_last_turns_again(checkpoint, tmp_path):
    path = random_models.hybrid(tmp_path / "hybrid.gguf", checkpoint)
    with closing(Engine(path, ModelProfile(), HardwareSettings())) as engine:
        assert not engine.can_rewind
        run(engine, [*HISTORY, Turn("user", "Notes: it rains. What now?")])
        later = [*HISTORY, Turn("user", "What now?"), Turn("assistant", "Wait."), Turn("user", "And then?")]
        text, read = run(engine, later)
        assert read < engine.prompt_length(later) - engine.prompt_length(HISTORY) + 5
        engine.wipe()
        assert run(engine, later) == (text, engine.prompt_length(later))


def test_a_sliding_window_never_goes_back_to_what_its_snapshot_lacks(checkpoint, tmp_path):
    path = random_models.sliding(tmp_path / "sliding.gguf", checkpoint)
    first, second = list(range(100, 300)), [*range(100, 200), 7, 8, 9]
    with closing(Weights(path, HardwareSettings())) as weights, closing(Context(weights, 512)) as context:
        context.read(second)
        expected = context.logits()
        context.read(first)
        context.restore(context.snapshot())
        context.read(second)
        assert np.allclose(context.logits(), expected, atol=0.05)


def test_a_cut_keeps_a_last_reply_that_the_template_renders_in_two_ways(store, monkeypatch):
    create = ChatTemplate.__init__
    monkeypatch.setattr(ChatTemplate, "__init__", lambda template, source, *rest: create(template, TWO_WAYS, *rest))
    reply, question = Turn("assistant", "It is a long story. " * 20), Turn("user", "Why?")
    before, after = [Turn("user", "Notes: rain.\nTell me."), reply], [Turn("user", "Tell me."), reply]
    with closing(Engine(store.path(TEST_MODEL), ModelProfile(), HardwareSettings())) as engine:
        engine.read_ahead(before, CHAT)
        engine.cut(before, after, CHAT)
        assert run(engine, [*after, question])[1] < 20
