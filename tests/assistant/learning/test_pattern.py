import pytest

from assistant.base.clock import now
from assistant.learning.pattern import newest_pattern
from storage.records import Experience
from tests.assistant.learning.tasks import JARS, RIDDLES

NEW_JAR = "Label the jar: wild garlic pesto, made on 2 April 2021"


def cases(answers, **fields):
    fields = {"at": now(), "environment": "any", "judge": "teacher"} | fields
    return [Experience(text=task, answer=answer, **fields) for task, answer in answers.items()]


@pytest.mark.parametrize(
    "answers",
    [
        JARS | {NEW_JAR: "WILD-GARLIC-PESTO/2104"},
        {
            "Cite: Ada Okoro, Tides, 1998": "Okoro, A. (1998)",
            "Cite: Ben van Rijn, On Moss, 2004": "Rijn, B. (2004)",
            "Cite: Cleo Marsh, A Long Winter, 2011": "Marsh, C. (2011)",
            "Cite: Dov Stern, Salt, 1975": "Stern, D. (1975)",
        },
        {
            "Diary: Dentist on March 4, 2025 at 3pm": "Tue 04.03. 15:00 dentist",
            "Diary: Choir Practice on May 17, 2025 at 9:30am": "Sat 17.05. 09:30 choir practice",
            "Diary: Vet on October 1, 2026 at 11 am": "Thu 01.10. 11:00 vet",
            "Diary: Boiler Service on June 9, 2025 at 4:45pm": "Mon 09.06. 16:45 boiler service",
        },
        {
            "Branch for bug 7: Slow start": "fix/0007-slow-start",
            "Branch for idea 132: Dark theme": "feat/0132-dark-theme",
            "Branch for bug 45: Lost keys again": "fix/0045-lost-keys-again",
            "Branch for idea 9: Export": "feat/0009-export",
            "Branch for bug 1200: Crash on quit": "fix/1200-crash-on-quit",
            "Branch for idea 88: Two panes": "feat/0088-two-panes",
        },
        {
            "Tag the bill from Café Luna, 12": "cafe-luna.12",
            "Tag the bill from Oak Yard, 7": "oak-yard.7",
            "Tag the bill from Tinder Box, 40": "tinder-box.40",
            "Tag the bill from Over the Crème, 3": "over-the-creme.3",
        },
        {
            "Stamp: Fig on 12 May 2020": "12.05.fig",
            "Stamp: Yew on 30 June 2021": "30.06.yew",
            "Stamp: Ash on 17 April 2019": "17.04.ash",
            "Stamp: Elm on 4 March 2022": "04.03.elm",
        },
    ],
)
def test_the_last_answer_follows_from_the_others(answers):
    *known, new = cases(answers)
    assert newest_pattern(known).answer(new.text) == new.answer


def test_answers_that_are_not_made_of_their_tasks_have_no_pattern():
    assert newest_pattern(cases(RIDDLES)) is None
    assert newest_pattern(cases(dict.fromkeys(JARS, "always the same"))) is None


def test_a_pattern_that_the_last_few_cases_fit_by_chance_is_none():
    bills = {f"Bill {n}" + ", late" * (n in (2, 4, 6)): f"{n}.pdf" + "!" * (n in (2, 4, 6)) for n in range(1, 11)}
    assert newest_pattern(cases(bills)) is None


def test_a_task_of_another_shape_gets_no_answer():
    assert newest_pattern(cases(JARS)).answer("Label the jar: something from last year") is None


def test_one_correction_changes_the_convention_and_one_stray_case_does_not():
    odd = {"Label the jar: fig jam, made on 5 May 2020": "2020 fig_jam"}
    corrected = cases(odd, judge="user", outcome="failure")
    assert newest_pattern(cases(JARS) + corrected).answer(NEW_JAR) == "2021 wild_garlic_pesto"
    assert newest_pattern(cases(JARS | odd)).answer(NEW_JAR) == "WILD-GARLIC-PESTO/2104"
