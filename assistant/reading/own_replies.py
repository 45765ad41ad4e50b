"""What Dormouse says of itself. A model would guess."""

from assistant.language.locale import Locale


def reply_to(act: str, locale: Locale) -> str | None:
    return {"abilities": abilities(locale), "errand": cannot(locale)}.get(act)


def abilities(locale: Locale) -> str:
    return locale.say(
        "I am Dormouse, an assistant on your own machine. I remember what you tell me from one conversation to the "
        "next, and forget what you ask me to. I keep reminders, lists, notes and an agenda, work out sums, units and "
        "dates, and can answer questions and help with writing. I cannot go online, send messages or work other apps."
    )


def cannot(locale: Locale) -> str:
    return locale.say(
        "I cannot do that: I have no way to send, call, buy or switch anything. "
        "I can draft the words for you, or remind you to do it."
    )


def noted(locale: Locale) -> str:
    return locale.say("All right.")


def only_noted(locale: Locale) -> str:
    """For what reads as news, and may yet have asked for something."""
    return locale.say("Noted. I have not changed any reminder or list.")


def declined(locale: Locale) -> str:
    return f"{locale.say('All right.')} {locale.say('Nothing was changed.')}"


def no_exceptions(locale: Locale) -> str:
    return f"{locale.say('I cannot leave some out. Name the ones that you mean.')} {locale.say('Nothing was changed.')}"


def only_reads(locale: Locale) -> str:
    return locale.say("A scheduled prompt can only read. I can remind you instead.")


def not_done(locale: Locale) -> str:
    return locale.say(
        "I have not changed or sent anything. If you want a reminder, or something on a list, tell me what and when."
    )


def not_denied(locale: Locale) -> str:
    return locale.say("I do remember what you tell me, and I keep your reminders, lists and agenda.")
