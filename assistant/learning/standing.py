"""Whether a template, lesson or skill may be used. Only a trial can allow it."""

from typing import Literal

from storage.records import Advice, Template

Standing = Literal["in use", "awaiting trial", "failed its trial", "switched off"]


def is_exact(advice: Advice) -> bool:
    return isinstance(advice, Template) and advice.method != "prose"


def standing_of(advice: Advice, model: str) -> Standing:
    """Words that one model profits from may mislead another."""
    if advice.switched_off:
        return "switched off"
    if not advice.trial or (advice.trial.model != model and not is_exact(advice)):
        return "awaiting trial"
    return "in use" if advice.trial.passed else "failed its trial"


def is_in_use(advice: Advice, model: str) -> bool:
    return standing_of(advice, model) == "in use"
