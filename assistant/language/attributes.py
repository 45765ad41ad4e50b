"""What facts can be about, and what follows from it. `examples/claims.toml` shows each attribute."""

import re

OTHER = "other"
JUNK = ("request", "chatter")
PREFERENCE_PREFIX = "reply_"

TOPICS = {
    "identity": ("name", "age", "birthday", "origin", "belief", "language"),
    "home": ("home", "dwelling"),
    "work": ("employer", "occupation", "work", "study", "money"),
    "health": ("allergy", "health", "medication", "diet"),
    "people": ("partner", "family", "pet"),
    "pastimes": ("hobby", "habit", "like", "dislike", "travel"),
    "things": ("vehicle", "phone", "computer", "tool", "possession"),
    "events": ("appointment", "event"),
}
_TOPIC_OF = {attribute: topic for topic, attributes in TOPICS.items() for attribute in attributes}
ATTRIBUTES = tuple(_TOPIC_OF)

TASTES, HAPPENINGS, REPEATING = ("like", "dislike"), TOPICS["events"], ("habit", "hobby")
# A person usually has one of each at a time.
SINGLE = {"age", "home", "employer", "occupation", "study", "vehicle", "phone", "computer", "diet"}
# A narrow one earns a place in the profile, so an unsure guess falls back on these.
BROADER = {"home": "dwelling", "diet": "habit"} | dict.fromkeys(("employer", "occupation", "study"), "work")
NEVER_FADING = {"name", "age", "birthday", "origin", "home", "employer", "occupation", "partner", "family", "pet"}
NEVER_FADING |= set(TOPICS["health"])
# The head can be led astray by a strange name in even the plainest of sentences.
UNMISTAKABLE = {
    "employer": re.compile(r"\bwork(?:s|ing)? (?:at|for) (?:the )?[A-Z]"),
    "home": re.compile(r"\bliv(?:es?|ing) in (?:the )?[A-Z]"),
}
LIMITS_ON_FOOD = ("allergy", "diet", "health")


def topic_of(attribute: str) -> str | None:
    return _TOPIC_OF.get(attribute)


def is_preference(attribute: str) -> bool:
    return attribute.startswith(PREFERENCE_PREFIX)
