"""Decides whether a template, lesson or skill may be used. Only a trial can allow its use."""

from typing import Literal

from storage.records import Advice, Template

Standing = Literal["in use", "awaiting trial", "failed its trial", "switched off"]


def is_exact(advice: Advice) -> bool:
    """Whether `advice` is a template that works out answers without the model."""
    return isinstance(advice, Template) and advice.method != "prose"


def standing_of(advice: Advice, model: str) -> Standing:
    """Returns the standing of `advice` with this model.

    Advice in words needs a trial with each model, since words that help one model may mislead another.
    """
    if advice.switched_off:
        return "switched off"
    if not advice.trial or (advice.trial.model != model and not is_exact(advice)):
        return "awaiting trial"
    return "in use" if advice.trial.passed else "failed its trial"


def is_in_use(advice: Advice, model: str) -> bool:
    return standing_of(advice, model) == "in use"
