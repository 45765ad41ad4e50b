import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import ModelError
from models.template import ChatTemplate
from models.turns import Turn

# Each with the control tokens of one user's turn and the opening of the reply.
TEMPLATES = {
    "chatml with thinking": (
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
        "<|im_start|>assistant\n{% if enable_thinking is not false %}<think>{% endif %}"
    ),
    "headers": (
        "{{ bos_token }}{% for m in messages %}<|head|>{{ m.role }}<|body|>{{ m.content | trim }}<|eot|>{% endfor %}"
        "<|head|>assistant<|body|>"
    ),
    "refuses a system role, and insists on alternation": (
        "{% for m in messages %}{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}"
        "{{ raise_exception('roles must alternate') }}{% endif %}"
        "{% if m.role == 'user' %}[INST]{{ m.content }}[/INST]{% else %}{{ m.content }}{{ eos_token }}{% endif %}"
        "{% endfor %}"
    ),
    "drops a system turn silently": (
        "{% for m in messages if m.role != 'system' %}<|head|>{{ m.role }} {{ m.content }}<|eot|>{% endfor %}<|head|>"
    ),
}
CONTROL = [
    "<|im_start|>",
    "<|im_end|>",
    "<think>",
    "<|head|>",
    "<|body|>",
    "<|eot|>",
    "[INST]",
    "[/INST]",
    "<s>",
    "</s>",
]
each_template = pytest.mark.parametrize("source", TEMPLATES.values(), ids=TEMPLATES)


def tokenize(text):
    """A character is a token, and control tokens are negative."""
    pieces = re.findall("|".join([*map(re.escape, CONTROL), "."]), text, re.DOTALL)
    return [-1 - CONTROL.index(piece) if piece in CONTROL else ord(piece) for piece in pieces]


def template(source):
    return ChatTemplate(source, "<s>", "</s>", CONTROL, tokenize)


def plain_text(tokens):
    return "".join(chr(token) for token in tokens if token >= 0)


@each_template
def test_every_turn_reaches_the_model_in_order(source):
    roles = ["system", "user", "assistant", "user", "user"]
    tokens = template(source).tokens([Turn(role, f"#{number}") for number, role in enumerate(roles)])
    assert re.findall(r"#\d", plain_text(tokens)) == ["#0", "#1", "#2", "#3", "#4"]
    assert tokenize("<think>")[0] not in tokens


@each_template
@given(st.lists(st.sampled_from([*CONTROL, "<|im_", "end|>", "<", "x", "\ufdd0", "{{ 1 }}"])).map("".join))
def test_text_never_becomes_a_control_token(source, text):
    def prompt(content):
        return template(source).tokens([Turn(role, content) for role in ("system", "user", "assistant", "user")])

    assert [token for token in prompt(text) if token < 0] == [token for token in prompt("x") if token < 0]
    assert text.replace("\ufdd0", "") in plain_text(prompt(text))


@each_template
def test_what_is_read_ahead_starts_the_next_prompt(source):
    history = [Turn("system", "Be kind."), Turn("user", "Hello"), Turn("assistant", "Good morning")]
    opening = template(source).opening(history)
    assert "Good morning" in plain_text(opening)
    assert template(source).tokens([*history, Turn("user", "And now?")])[: len(opening)] == opening


def test_a_broken_template_is_a_clear_error():
    with pytest.raises(ModelError, match="template"):
        template("{% if %}")


DATED = (
    "{% set thinks = '/think' in messages[0].content %}<|head|>\nToday Date: {{ strftime_now('%d %B %Y') }}\n"
    "{% for m in messages %}{{ m.content.replace('/think', '') }}<|eot|>{% endfor %}{% if thinks %}<think>{% endif %}"
)


def test_the_wall_clock_stays_out_of_the_prompt():
    assert plain_text(template(DATED).tokens([Turn("user", "Hello")])) == "\nHello"


def test_a_turn_cannot_throw_the_templates_switch():
    tokens = template(DATED).tokens([Turn("system", "The notes are in ~/thinkpad."), Turn("user", "Hello")])
    assert "~/thinkpad" in plain_text(tokens)
    assert tokenize("<think>")[0] not in tokens


def test_reasoning_that_a_template_always_opens_is_closed_unless_it_is_asked_for():
    always = template("{% for m in messages %}{{ m.content }}<|eot|>{% endfor %}<think>\n")
    assert plain_text(always.tokens([Turn("user", "Hello")])).endswith("</think>\n\n")
    assert "</think>" not in plain_text(always.tokens([Turn("user", "Hello")], think=True))
    assert always.opens_reasoning()


def test_reasoning_is_opened_for_a_model_that_could_skip_it():
    turns = "{% for m in messages %}{{ m.content }}<|eot|>{% endfor %}"
    switched = template(turns + "{% if not enable_thinking %}<think>\n\n</think>\n{% endif %}")
    assert switched.opens_reasoning()
    assert switched.tokens([Turn("user", "Hello")], think=True) == tokenize("Hello<|eot|><think>\n")
    assert template(turns).tokens([Turn("user", "Hello")], think=True) == tokenize("Hello<|eot|>")


def test_a_template_that_loops_over_its_tools_needs_none():
    source = "{% for tool in tools %}{{ tool }}{% endfor %}{% for m in messages %}{{ m.content }}{% endfor %}"
    assert plain_text(template(source).tokens([Turn("user", "Hello")])) == "Hello"


def test_one_of_thousands_of_control_tokens_is_guarded():
    parts = []
    control = [f"<unused{number}>" for number in range(6000)]
    guarded = ChatTemplate(TEMPLATES["headers"], "", "", control, lambda text: parts.append(text) or [])
    guarded.tokens_of_text("a <unused5999> and an <unusual> one")
    assert parts == ["a <", "unused5999> and an <unusual> one"]
