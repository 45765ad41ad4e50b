"""Trims the claims that the chat model copies out of an English sentence."""

import re

_LEAD_IN = re.compile(r"^(?:\w+(?: [a-z]+)?:|(?i:(?:hi|hello|hey)(?: there| dormouse)?),?) (?=(?:I|[Ww]e|[Mm]y)\b)")
_DOER = re.compile(r"^(?:I|We) (?:will |(?:need|want|have) to )?")


def without_lead_in(claim: str) -> str:
    """Returns it without a greeting, or a label such as "Big news:"."""
    return _LEAD_IN.sub("", claim)


def without_doer(claim: str) -> str:
    """Turns "I need to add tea" back into the order that it may retell."""
    return _DOER.sub("", claim)
