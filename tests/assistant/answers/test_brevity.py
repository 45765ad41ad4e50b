import pytest

from assistant.answers.brevity import without_echo


@pytest.mark.parametrize(
    ("question", "reply", "hint", "brief"),
    [
        ("What does Bruna play?", "Bruna plays the oboe.", None, "the oboe"),
        ("Where did Ivo go?", "Ivo went to Varna.", None, "went to Varna"),
        ("Who is my brother?", "Your brother is Will Turner.", None, "Will Turner"),
        ("Where do I live?", "You live in the US.", None, "the US"),
        ("When did Ivo leave?", "Ivo left on 9 March 2025.", "9 March 2025", "9 March 2025"),
        ("Where is the shed by the garage?", "North of the garage.", None, "North of the garage."),
        ("Who played at the fair?", "Ivo Brandt played at the fair.", None, "Ivo Brandt"),
        ("What does Bruna play?", "The oboe.", None, "The oboe"),
        ("Does Bruna play the oboe?", "Bruna plays the oboe.", None, "Bruna plays the oboe."),
        ("What does Bruna eat?", "Bruna does not eat meat.", None, "Bruna does not eat meat."),
        ("Is it tea or coffee for Ivo?", "Ivo prefers tea.", None, "Ivo prefers tea."),
    ],
)
def test_the_question_is_cut_from_an_answer_unless_the_meaning_would_go_with_it(question, reply, hint, brief):
    assert without_echo(reply, question, hint) == brief
