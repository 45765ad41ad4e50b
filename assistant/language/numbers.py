"""Numbers in words."""

from text_to_num import alpha2digit

from assistant.language.locale import Locale


def with_digits(text: str, locale: Locale) -> str:
    """Returns `text` with its numbers in digits: "the twenty first" gives "the 21st"."""
    return str(alpha2digit(text, locale.language, threshold=0))
