"""Each language has all of Dormouse's own sentences, and the words for its sums."""

import ast
from datetime import date
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import assistant
from assistant.chat.writer import ADMISSION, BRIEF_ADMISSION, UNSURE
from assistant.language.locale import ENGLISH, LANGUAGES, Locale
from assistant.tools.calculator import worked_out

TODAY = date(2026, 3, 10)
each_language = pytest.mark.parametrize("language", [each for each in LANGUAGES if each != ENGLISH.language])


@cache
def own_sentences() -> frozenset[str]:
    found = {ADMISSION, BRIEF_ADMISSION, UNSURE}
    for path in Path(assistant.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(
                    func=ast.Name(id="say" | "refusal") | ast.Attribute(attr="say" | "refusal"),
                    args=[ast.Constant(value=str(sentence)), *_],
                ):
                    found.add(sentence)
    return frozenset(found)


def braces_in(sentence: str) -> int:
    return sum(field is not None for _, field, _, _ in Formatter().parse(sentence))


@each_language
def test_every_sentence_is_translated(language: str) -> None:
    assert own_sentences() - Locale(language).table("replies").keys() == set()


@each_language
def test_no_translation_is_left_over(language: str) -> None:
    assert Locale(language).table("replies").keys() - own_sentences() == set()


@each_language
def test_a_translation_shows_each_value_once(language: str) -> None:
    locale = Locale(language)
    for english, translation in locale.table("replies").items():
        values = [f"<{at}>" for at in range(braces_in(english))]
        assert braces_in(translation) == len(values), english
        assert all(value in locale.say(english, *values) for value in values), english


@each_language
def test_the_words_have_the_same_entries_as_in_english(language: str) -> None:
    assert Locale(language).table("words").keys() == ENGLISH.table("words").keys()


@pytest.mark.parametrize(
    ("language", "question", "value"),
    [
        ("de", "zwölf mal 2,5", "30"),
        ("de", "20 Prozent von 1.450", "290"),
        ("de", "die Wurzel aus 144", "12"),
        ("de", "10 Zoll in Zentimeter", "25,4 cm"),
        ("de", "Wie viele Tage sind es noch bis zum 20. März", "10 Tage"),
        ("de", "Welches Datum ist in drei Wochen", "31 March 2026"),
        ("es", "84 entre doce", "7"),
        ("es", "el 15 por ciento de 200", "30"),
        ("es", "multiplica 7 por 2,5", "17,5"),
        ("es", "cuántos metros son 10 pies", "3,048 m"),
        ("es", "cuántos días faltan para el 20 de marzo", "10 días"),
        ("es", "qué día será dentro de tres semanas", "31 March 2026"),
        ("fr", "84 divisé par douze", "7"),
        ("fr", "15 pour cent de 200", "30"),
        ("fr", "le tiers de 48", "16"),
        ("fr", "combien de cm dans 10 pouces", "25,4 cm"),
        ("fr", "combien de jours avant le 20 mars", "10\N{NO-BREAK SPACE}jours"),
        ("fr", "on sera quel jour dans trois semaines", "31 March 2026"),
        ("it", "dodici per 2,5", "30"),
        ("it", "il 15 per cento di 200", "30"),
        ("it", "3 alla terza", "27"),
        ("it", "10 piedi in metri", "3,048 m"),
        ("it", "Quanti giorni mancano al 20 marzo", "10 giorni"),
        ("it", "Che giorno sarà tra tre settimane", "31 March 2026"),
        ("pt", "84 a dividir por doze", "7"),
        ("pt", "15 por cento de 200", "30"),
        ("pt", "soma 19,90 com 3", "22,9"),
        ("pt", "10 polegadas em centímetros", "25,4 cm"),
        ("pt", "quantos dias faltam para 20 de março", "10 dias"),
        ("pt", "que dia vai ser daqui a três semanas", "31 March 2026"),
    ],
)
def test_a_sum_is_worked_out(language: str, question: str, value: str) -> None:
    outcome = worked_out(question, TODAY, Locale(language))
    assert outcome
    assert outcome.value == value


@pytest.mark.parametrize(
    ("language", "question", "value"),
    [
        ("es", "200 más 15 por ciento", "230"),
        ("es", "5 por 100", "500"),
        ("es", "divide 10 por 2", "5"),
        ("it", "200 più 15 per cento", "230"),
        ("it", "dividi 10 per 2", "5"),
        ("pt", "multiplica 5 por 100", "500"),
    ],
)
def test_a_word_with_two_meanings_gives_the_right_value_or_none(language: str, question: str, value: str) -> None:
    outcome = worked_out(question, TODAY, Locale(language))
    assert outcome is None or outcome.value == value
