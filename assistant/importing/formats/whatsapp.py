"""Reads the text that WhatsApp exports on iOS and Android. Its dates and its own remarks follow the phone's locale."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from assistant.base.clock import YEARS, now
from assistant.base.errors import InputError
from assistant.importing.conversation import ExportedChat, ExportedMessage
from assistant.importing.files import SourceFile
from assistant.importing.formats.interface import Context, Format, Sample
from assistant.importing.formats.plain import text_of
from assistant.importing.reports import SYSTEM_LINES, WITHOUT_TEXT
from storage.records import digest

LARGEST_FILE = 200_000_000
OWN_REMARK = "\u200e"  # iOS puts this before whatever the app wrote itself
# The words for the halves of a day, as phones write them.
_MORNING = (
    r"a\.?\s?m\.?|vorm\.|nachts|morgens|vormittags|da manhã|da madrugada|de la mañana|ÖÖ|上午|清晨|早上|凌晨|午前|오전"
)
_AFTERNOON = (
    r"p\.?\s?m\.?|nachm\.|mittags|nachmittags|abends|da tarde|da noite|de la tarde|de la noche|ÖS|下午|中午|傍晚|晚上|"
    r"午後|오후"
)
_HALF = f"{_MORNING}|{_AFTERNOON}"
_STAMP = re.compile(
    r"^(?P<marked>[\u200e\u200f]?)(?P<ios>\[)?(?P<date>\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4})\.?,?\s(?:[^\W\d]{1,3}\s)??"
    rf"(?:(?P<before>{_HALF})\s?)?(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?\s?(?P<after>{_HALF})?"
    r"(?(ios)\]\s|\s[-–]\s)",
    re.MULTILINE | re.IGNORECASE,
)
_DATED = re.compile(r"^\u200e?\[?\d{1,4}[-./]\d\d?[-./]\d{1,4}.{0,12}\d:\d\d.{0,16}(?:\]| -) [^:\n]+: ", re.MULTILINE)
# A system line has no colon, or only within the quoted name of a group.
_SPOKEN = re.compile(
    r'(?P<name>[^:\n"“„«]{1,100}?(?:"[^:\n"]{1,30}"[^:\n"]{0,30})?):(?!//|\d\d)[ \xa0]?(?P<text>.*)', re.DOTALL
)
_ATTACHED = "jpe?g|png|webp|gif|opus|ogg|m4a|mp[34]|aac|pdf|vcf|docx?|xlsx?|pptx?|zip|txt"
# What stands for a picture, a call or a deleted message on Android, and the note after an edited one.
_STUB = re.compile(
    rf"\A(?:null|<[^<>\n]{{8,60}}>|[^\n]*\.(?:{_ATTACHED}) \([^()\d\n]{{8,25}}\))$"
    r"|\s?<[^<>\n]*(?:edit|bearbeit|modifi)[^<>\n]*>\Z",
    re.MULTILINE,
)
_DELETED = {
    *("This message was deleted", "You deleted this message", "Missed voice call", "Missed video call"),
    *("Diese Nachricht wurde gelöscht", "Du hast diese Nachricht gelöscht"),
    *("Se eliminó este mensaje", "Eliminaste este mensaje", "Mensagem apagada", "Você apagou esta mensagem"),
    *("Ce message a été supprimé", "Vous avez supprimé ce message"),
    *("Questo messaggio è stato eliminato", "Hai eliminato questo messaggio"),
}
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"))
_ZIP_OR_TEXT = re.compile(r"(?: \(\d+\))?\.(?:txt|zip)$", re.IGNORECASE)


class _Stamp(NamedTuple):
    year: int
    first: int  # the day or the month
    second: int
    since_midnight: timedelta

    def time(self, month_first: bool) -> datetime | None:
        month, day = (self.first, self.second) if month_first else (self.second, self.first)
        try:
            return datetime(self.year, month, day) + self.since_midnight if self.year in YEARS else None  # noqa: DTZ001
        except ValueError:
            return None

    @property
    def in_any_locale(self) -> str:
        return f"{self.year} {sorted([self.first, self.second])} {self.since_midnight // timedelta(minutes=1)}"


def read(file: SourceFile, context: Context) -> Iterator[ExportedChat]:
    text, remarks = text_of(file, LARGEST_FILE)
    found = list(_STAMP.finditer(text))
    # A message may quote lines of another chat, which seldom have the same form.
    found = [each for each in found if _form_of(each) == _form_of(found[0])]
    stamps = list(map(_stamp_of, found))
    month_first, doubt = _order_of(stamps, found[0], context.request.month_first)
    said, seen, name = [], Counter[str](), ""
    for match, stamp, end in zip(found, stamps, [*(each.start() for each in found[1:]), len(text)], strict=True):
        spoken = _SPOKEN.fullmatch(text[match.end() : end].rstrip())
        if not (spoken and (words := _words_in(spoken["text"], bool(match["marked"])))):
            context.tally.skipped[WITHOUT_TEXT if spoken else SYSTEM_LINES] += 1
            continue
        seen[key := digest([stamp.in_any_locale, words])] += 1
        name = name or digest(["whatsapp", key])
        speaker = context.speaker(spoken["name"].translate(_DIRECTION_MARKS).lstrip("~ \u202f"))
        at = (time := stamp.time(month_first)) and time.astimezone()
        said.append(ExportedMessage(digest([key, str(seen[key])]), "user", at, words, speaker=speaker))
    if strays := len({each.start() for each in _DATED.finditer(text)} - {each.start() for each in found}):
        remarks += (
            f"{strays:,} of its lines begin with a date in an unknown form, and count as part of the message before",
        )
    if doubt:
        context.tally.assumed_month_first = month_first
    for remark in (*remarks, *filter(None, [doubt])):
        context.tally.remark(file.name, remark)
    if said:
        yield ExportedChat(name, _title_of(file), None, said, is_among_people=True, has_sure_dates=not doubt)


def _form_of(match: re.Match[str]) -> tuple[bool, str]:
    return bool(match["ios"]), match["date"].strip("0123456789")[0]


def _stamp_of(match: re.Match[str]) -> _Stamp:
    numbers = list(map(int, re.findall(r"\d+", match["date"])))
    year, first, second = numbers if match["date"][:4].isdecimal() else (numbers[2], *numbers[:2])
    hour = int(match["hour"])
    if half := match["before"] or match["after"]:
        hour = hour % 12 + 12 * bool(re.fullmatch(_AFTERNOON, half, re.IGNORECASE))
    clock = timedelta(hours=hour, minutes=int(match["minute"]), seconds=int(match["second"] or 0))
    return _Stamp(year + 2000 * (year < 100), first, second, clock)


def _order_of(stamps: Sequence[_Stamp], first: re.Match[str], given: bool | None) -> tuple[bool, str | None]:
    """Returns whether the month comes first, and a remark if that had to be assumed."""

    def oddness(month_first: bool) -> tuple[int, int]:
        times = list(filter(None, (stamp.time(month_first) for stamp in stamps)))
        tomorrow = now().replace(tzinfo=None) + (day := timedelta(days=1))
        backwards = sum(later < earlier - day for earlier, later in pairwise([*times, tomorrow]))
        return len(stamps) - len(times), backwards

    if first["date"][:4].isdecimal():
        return True, None
    with_month_first, with_day_first = oddness(True), oddness(False)
    if min(with_month_first, with_day_first)[0] == len(stamps):
        raise InputError("none of its dates can be read")
    if with_month_first[0] != with_day_first[0] or (given is None and with_month_first != with_day_first):
        return with_month_first < with_day_first, None
    if given is not None or "/" not in first["date"] or all(each.first == each.second for each in stamps):
        return bool(given), None
    # American phones, unlike most, write no leading zero and a clock of twelve hours.
    is_american = bool(first["after"]) and not first["date"].startswith("0")
    assumed, other = ("month", "day") if is_american else ("day", "month")
    return is_american, (
        f"day and month cannot be told apart in dates such as {first['date']}, so the {assumed} was assumed to come "
        f"first. If that is wrong, import it again with --{other}-first"
    )


def _words_in(text: str, has_an_attachment: bool) -> str:
    """Returns what the person wrote, without what the app added."""
    if text.startswith(OWN_REMARK):
        return ""
    if has_an_attachment and OWN_REMARK in text:
        text = text.rpartition(OWN_REMARK)[0]
    words = _STUB.sub("", text.translate(_DIRECTION_MARKS)).strip()
    return "" if words.rstrip(".") in _DELETED else words


def _title_of(file: SourceFile) -> str:
    """On iOS the text is always called _chat.txt, and its zip or folder has the name."""
    path = PurePosixPath(file.path.replace("\\", "/"))
    return _ZIP_OR_TEXT.sub("", path.parent.name if path.name == "_chat.txt" else path.name)


def _recognises(sample: Sample) -> bool:
    """A diary may have such stamps too, but not mostly before the same few names."""
    found = list(_STAMP.finditer(sample.text.lstrip()))
    if not found or found[0].start():
        return False
    spoken = (_SPOKEN.match(each.string, each.end(), each.end() + 200) for each in found)
    names = [each["name"] for each in spoken if each]
    is_called_so = re.search(r"whatsapp|_chat\.txt$", sample.file.name, re.IGNORECASE)
    is_a_diarys = re.match(r"\d{4}-\d\d-\d\d \d", found[0][0]) or len(set(names)) > max(
        len(names) // 2, 2 + len(found) // 3
    )
    return bool(is_called_so) or (2 * len(names) > len(found) and not is_a_diarys)


FORMAT = Format(read, (".txt", ".text"), _recognises, owns_its_suffixes=False, gives_notes=False)
