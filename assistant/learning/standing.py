"""Decides whether a template, lesson or skill may be used. Only a trial can allow its use."""

from typing import Literal

from assistant.memory.curation import is_users
from storage.records import Advice, Record, Template

Standing = Literal["in use", "awaiting trial", "failed its trial", "switched off"]


def is_exact(advice: Advice) -> bool:
    """Whether `advice` is a template that works out answers without the model."""
    return isinstance(advice, Template) and advice.method in ("choice", "pattern")


def standing_of(advice: Advice, model: str) -> Standing:
    """Returns the standing of `advice` with this model.

    Advice in words needs a trial with each model, since words that help one model may mislead another.
    """
    if advice.switched_off:
        return "switched off"
    if not advice.trial or (advice.trial.model != model and not is_exact(advice)):
        return "awaiting trial"
    has_earned_a_place = beats_examples(advice) or advice.trial.mended_alone or is_exact(advice)
    return "in use" if advice.trial.passed and has_earned_a_place else "failed its trial"


def beats_examples(advice: Advice) -> bool:
    """Whether it has mended a case that the examples alone got wrong. The user's own words need only do no harm."""
    return is_users(advice) or bool(advice.trial and advice.trial.mended)


def is_settled(old: Record | None, model: str) -> bool:
    """Whether sleep should leave a template as it is, and not write it anew."""
    return isinstance(old, Template) and (is_users(old) or old.switched_off or is_in_use(old, model))


def is_in_use(advice: Advice, model: str) -> bool:
    return standing_of(advice, model) == "in use"
