import pytest

from assistant.language.detection import locale_of
from assistant.language.locale import ENGLISH, Locale


@pytest.mark.parametrize(
    "text",
    [
        *("wher does ines live", "add pasta pesto parmesan", "remind me re cafe nero", "call jose re paella"),
        *("remnd me tmrw", "who is hans muller", "no", "ok", "12 * 7", ""),
    ],
)
def test_hurried_english_stays_english(text):
    assert locale_of(text) == ENGLISH


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "weck mich um 7"),
        ("de", "Milch auf die Liste"),
        ("es", "pon una alarma"),
        ("es", "que tengo manana"),
        ("fr", "crée un rappel"),
        ("fr", "ajoute du lait"),
        ("it", "svegliami alle 7"),
        ("it", "cosa ho domani"),
        ("pt", "me lembra amanhã"),
        ("pt", "apaga o lembrete"),
    ],
)
def test_a_short_request_shows_its_language(language, text):
    assert locale_of(text) == Locale(language)


@pytest.mark.parametrize("text", ["ok", "18:30", "Maren", "ja"])
def test_a_word_in_doubt_keeps_the_language_of_the_conversation(text):
    assert locale_of(text, Locale("de")) == Locale("de")


@pytest.mark.parametrize("text", ["what is on my list", "zet melk op mijn boodschappenlijst", "что у меня на завтра"])
def test_english_and_strange_languages_end_another_language(text):
    assert locale_of(text, Locale("de")) == ENGLISH
