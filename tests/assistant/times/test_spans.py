from datetime import datetime

import pytest

from assistant.base.zones import Zone
from assistant.language.locale import ENGLISH, Locale
from assistant.language.times.spans import period_ahead, time_in

LONDON, NOW = Zone("Europe/London"), datetime.fromisoformat("2025-03-26T10:30Z")  # a Wednesday
DAYS = "26.03-30.03 31.03-06.04 29.03-30.03 27.03-27.03 28.03-28.03 26.03-31.03 26.03-04.04 26.03-31.03 26.03-26.03"
WORDINGS = {
    "en": "this week, next week, the weekend, tomorrow, friday, in march, the next 10 days, rest of the month, tonight",
    "de": "diese Woche, nächste Woche, am Wochenende, morgen, Freitag, im März, die nächsten 10 Tage, "
    "den Rest des Monats, heute Abend",
    "es": "esta semana, la semana que viene, el fin de semana, mañana, el viernes, en marzo, los próximos 10 días, "
    "el resto del mes, esta noche",
    "fr": "cette semaine, la semaine prochaine, ce week-end, demain, vendredi, en mars, les 10 prochains jours, "
    "le reste du mois, ce soir",
    "it": "questa settimana, la prossima settimana, nel fine settimana, domani, venerdì, a marzo, "
    "i prossimi 10 giorni, il resto del mese, stasera",
    "pt": "esta semana, na semana que vem, no fim de semana, amanhã, sexta, em março, os próximos 10 dias, "
    "o resto do mês, hoje à noite",
}


def days(text, locale=ENGLISH):
    period = period_ahead(text, NOW, LONDON, locale)
    return period and f"{period.first:%d.%m}-{period.last:%d.%m}"


@pytest.mark.parametrize("language", WORDINGS)
def test_the_usual_periods_are_read_in_every_language(language):
    assert [days(text, Locale(language)) for text in WORDINGS[language].split(", ")] == DAYS.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("today and tomorrow", "26.03-27.03"),
        ("from Friday to Monday", "28.03-31.03"),
        ("until Friday", "26.03-28.03"),
        ("next weekend", "05.04-06.04"),
        ("the week after next", "07.04-13.04"),
        ("the week of 7 May", "05.05-11.05"),
        ("next month", "01.04-30.04"),
        ("in May", "01.05-31.05"),
        ("3 May", "03.05-03.05"),
        ("Easter week", None),
        ("every day", None),
    ],
)
def test_the_days_that_an_agenda_is_asked_for(text, expected):
    assert days(text) == expected


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("The dentist is on 3 May 2025 at 14:00.", "on 3 May 2025 at 14:00"),
        ("I have yoga every other Monday at 7.", "every other Monday at 7"),
        ("My exam is next Friday.", "next Friday"),
        ("A party on Friday for 20 people.", "on Friday"),
        ("Lunch with Frida and 3 others.", None),
        ("The call is tomorrow at 5pm EST.", "tomorrow"),
        ("We meet on the first Monday of every month.", None),
        ("I am 40 years old.", None),
        ("I sat down.", None),
    ],
)
def test_a_time_is_found_amid_a_sentence(sentence, words):
    found = time_in(sentence, NOW, LONDON, ENGLISH)
    assert (found and found[0]) == words
