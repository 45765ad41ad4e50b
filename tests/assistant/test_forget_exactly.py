"""Forgetting takes what was meant, all of it, and nothing else."""

import msgspec
import pytest

from assistant import Filter, ForgetRequest, InputError, MoreToErase, Question, folded
from assistant.memory.privacy import withheld_in
from tests.storage.support import texts_on_disk
from tests.support import facts, imported, line, say, texts, write_lines

HOUSE = "I keep hens behind the old barn in the yard.\n\nMy alarm code is 4471.\n\nI grow leeks."


def forget(assistant, **fields):
    plan = assistant.forgetting.plan(request := ForgetRequest(**fields))
    assistant.forgetting.erase(request, plan.preview.keep, plan.preview)
    list(assistant.forgetting.purge())
    return plan


def exported(assistant):
    records = assistant.memory.export()
    ids = {record.id for record in records}
    assert all(source in ids for record in records for source in record.sources)
    return msgspec.json.encode(records).decode()


def stored(assistant, kind):
    return assistant.memory.browse(Filter(kind=kind))


@pytest.fixture
def bring(assistant, tmp_path):
    def write_and_import(text, name="notes/house.md", **options):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return imported(assistant, path, **options)

    return write_and_import


@pytest.fixture
def chat(assistant, tmp_path):
    def import_turns(*turns):
        rows = [line(text, role=("user", "assistant")[number % 2]) for number, text in enumerate(turns)]
        imported(assistant, write_lines(tmp_path / "t.jsonl", rows))

    return import_turns


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("under the blue\n  flowerpot", "blue flowerpot"),
        ("I met O’Brien", "O'Brien"),
        ("I met O'Brien", "o´brien"),
        ("say “open sesame”", '"open sesame"'),
        ("ring 555–0199", "555-0199"),
        ("I was in Łódź", "Lodz"),
        ("I met Søren", "SOREN"),
        ("on the Straße", "strasse"),
        ("at the cafe\u0301\u00a0Flo\u00adra", "café flora"),
    ],
)
def test_every_search_folds_alike(assistant, said, typed):
    say(assistant, said)
    say(assistant, "Something else")
    assert texts(assistant.forgetting.plan(ForgetRequest(matching=typed)).erase) == [said]
    assert texts(assistant.memory.browse(Filter(text=typed))) == [said]
    assert len(assistant.chat.conversations(typed)) == 1
    assert said in [hit.record.text for hit in assistant.memory.recall(typed)[:1]]


def test_a_person_is_found_without_the_accents(assistant):
    say(assistant, "Łukasz O’Brien called.")
    assert len(assistant.forgetting.plan(ForgetRequest(person="lukasz o'brien")).erase) == 1


@pytest.mark.parametrize(("one", "other"), [("妈", "马"), ("мир", "mir"), ("かき", "かぎ"), ("कल", "काल")])
def test_other_scripts_keep_their_words_apart(one, other):
    assert folded(one) != folded(other)


@pytest.mark.parametrize(
    ("text", "at_the_start", "inside"),
    [
        ("PIN", ["My PINs", "bank_pin", "1pin"], ["shopping", "a hairpin"]),
        ("4471", ["PIN4471", "44712"], ["994471"]),
        ("密码", ["我的密码是", "abc密码"], []),
        ("код", ["мой код"], ["штрихкод"]),
    ],
)
def test_a_match_starts_a_word_and_the_others_are_counted(assistant, text, at_the_start, inside):
    for said in (*at_the_start, *inside):
        say(assistant, said)
    plan = assistant.forgetting.plan(ForgetRequest(matching=text))
    assert (texts(plan.erase), plan.inside_words) == (at_the_start, len(inside))
    plan = assistant.forgetting.plan(ForgetRequest(matching=text, inside_words=True))
    assert (texts(plan.erase), plan.inside_words) == ([*at_the_start, *inside], 0)


@pytest.mark.parametrize("by_id", [True, False])
def test_a_list_item_goes_without_its_siblings(assistant, home, by_id):
    say(assistant, "Add milk, nicotine patches and eggs to my shopping list", "c")
    say(assistant, "What's on my shopping list?", "c")
    say(assistant, "Add tea to my shopping list", "c")
    [item] = (note for note in stored(assistant, "note") if "nicotine" in note.text)
    forget(assistant, **({"ids": (item.id,)} if by_id else {"matching": "nicotine"}))
    assert "nicotine" not in exported(assistant) + " ".join(texts_on_disk(home / "vault"))
    assert "Added to your shopping list: tea" in texts(stored(assistant, "message"))
    assert say(assistant, "What's on my shopping list?", "c").text.split("\n• ")[1:] == ["milk", "eggs", "tea"]


def test_the_message_itself_takes_all_its_items(assistant):
    reply = say(assistant, "Add milk and eggs to my shopping list")
    forget(assistant, ids=(reply.parent,))
    assert assistant.memory.export() == []


def test_what_was_private_through_a_forgotten_message_stays_private(assistant):
    assistant.memory.mark_private([say(assistant, "Add gin and eggs to my shopping list").parent])
    assistant.memory.mark_private([say(assistant, "I drink gin.").parent])
    forget(assistant, matching="gin")
    left = assistant.memory.export()
    assert texts(left) == ["eggs", "Noted."]
    assert withheld_in(assistant.core.memory) == {record.id for record in left}


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Hens.\n\nThe alarm code is 4471.\n\nLeeks.", "Hens.\n\nLeeks."),
        ("- hens\n- alarm code\n  - 4471\n- leeks", "- hens\n- leeks"),
        ("1. Hens\n2. Alarm code 4471\n3. Leeks", "1. Hens\n3. Leeks"),
        ("wifi: quokka\nalarm code: 4471\nbins: Monday", "wifi: quokka\nbins: Monday"),
        ("Hens.\n\nYou will need the alarm\ncode, which is\nthis.\n\nLeeks.", "Hens.\n\nLeeks."),
        ("Hens\nthe alarm\n\ncode 4471\n\nLeeks", "Leeks"),
        ("Alarm codes:\n\n- 447\n- 558\n\nLeeks.", "Leeks."),
        ("|a|b|\n|-|-|\n|alarm code|4471|\n|bins|Monday|", "|a|b|\n|-|-|\n|bins|Monday|"),
        ("```\nalarm code 4471\nbins monday\n```", "```\nbins monday\n```"),
        ("Ask [[Alarm code|him]] for the alarm code.\n\nSee [[Leeks]].", "See Leeks."),
    ],
)
def test_a_note_loses_only_the_part_and_an_import_knows_the_rest(assistant, bring, text, left):
    bring(text)
    forget(assistant, matching="alarm code")
    assert texts(stored(assistant, "note")) == [left]
    report = bring(text)
    assert (report.added, report.replaced) == (0, 0)
    assert "alarm" not in exported(assistant).lower()


@pytest.mark.parametrize("way", ["text", "fact", "wish"])
def test_the_rest_of_a_note_keeps_its_facts_and_is_not_banned(assistant, bring, home, way):
    bring(HOUSE, own=True)
    list(assistant.sleep.run())
    hens, code, leeks = facts(assistant)
    assistant.memory.act(hens.id, "pin")
    if way == "wish":
        [wished] = assistant.chat.ask(Question("Forget what I said about my alarm code"))
        fields = msgspec.structs.asdict(wished.request)
    else:
        fields = {"matching": "4471"} if way == "text" else {"ids": (code.id,)}
    plan = forget(assistant, **fields)
    assert [record.text for record in plan.erase if record.kind == "note"] == ["My alarm code is 4471."]
    assert "code is" not in exported(assistant) + " ".join(texts_on_disk(home / "vault"))
    assert "leeks" in assistant.memory.recall("leeks", kind="note")[0].record.text
    list(assistant.sleep.run())
    assert assistant.core.memory.lacking_vectors() == []
    [rest] = stored(assistant, "note")
    assert [(fact.id, fact.sources) for fact in facts(assistant)] == [(hens.id, (rest.id,)), (leeks.id, (rest.id,))]
    bring("I keep hens behind the old barn in the yard.", "other.md")
    assert len(stored(assistant, "note")) == 2


def test_older_versions_lose_the_same_part_and_can_come_back(assistant, bring):
    bring(HOUSE.replace("4471", "1234").replace("leeks", "kale"))
    batch = bring(HOUSE).batch
    forget(assistant, matching="4471")
    assert "alarm" not in exported(assistant)
    forget(assistant, imported=batch, undo=True)
    assert texts(stored(assistant, "note")) == ["I keep hens behind the old barn in the yard.\n\nI grow kale."]


def test_a_heading_or_a_file_of_that_name_takes_the_section(assistant, bring):
    bring("# Dan\nLikes tea.\n\nOwes me money.\n# Shed\nGreen.")
    bring("Has gout.\n\nSnores.", "about_dan.md")
    forget(assistant, person="Dan")
    assert texts(stored(assistant, "note")) == ["Green."]


def test_a_backup_is_known_to_hold_the_rest_of_a_note(assistant, bring, tmp_path):
    bring(HOUSE)
    assistant.vault.back_up(str(tmp_path / "b.dormouse"))
    forget(assistant, matching="4471")
    assert len(assistant.forgetting.plan(ForgetRequest(matching="leeks")).copies) == 1


def test_no_more_of_a_note_goes_than_was_shown(assistant, bring):
    bring(HOUSE)
    shown = assistant.forgetting.plan(ForgetRequest(matching="4471")).preview
    say(assistant, "Hello")
    with pytest.raises(MoreToErase):
        assistant.forgetting.erase(ForgetRequest(ids=shown.erase), shown=shown)


def test_replies_about_other_things_stay(assistant, chat):
    repeating = ["Dan at Christmas sounds hard. Try a good coffee.", "Tea suits your cancer.", "Dan might know."]
    chat(
        *("Dan spilt coffee at Christmas, a good time to tell him of my cancer.", repeating[0]),
        *("How do I make coffee?", "Grind the coffee just before."),
        *("How hot?", "Coffee is good just off the boil."),
        *("Name a drink", repeating[1], "Who can help?", repeating[2], "Name a river", "Try the Danube this time."),
    )
    [wished] = assistant.chat.ask(Question("forget what i said about dan at christmas"))
    assert texts(assistant.forgetting.plan(wished.request).erase)[1:] == repeating


def test_a_reply_that_tells_it_of_someone_who_was_asked_about_goes(assistant, chat):
    chat("Dan told me at Christmas that he is sick.", "Oh dear.", "How is Dan?", "I think Dan is sick.")
    forget(assistant, matching="Christmas")
    assert texts(assistant.memory.export()) == ["Oh dear.", "How is Dan?"]


def test_a_reply_that_stays_is_not_taken_for_the_answer_to_another_message(assistant, chat, engine):
    chat("Name a river", "The Danube.", "I have gout.", "Oh dear.")
    forget(assistant, matching="gout")
    say(assistant, "And a lake?", "c1")
    assert ("The Danube." in engine.last_prompt, "Oh dear." in engine.last_prompt) == (True, False)


@pytest.mark.parametrize("way", ["person", "matching"])
def test_a_name_leaves_ids_imports_and_paths(assistant, eager_summaries, bring, home, tmp_path, way):
    rows = [
        line(text, conversation="ChatWithNgozi", id=f"ngozi-{number}", ref=f"ngozi:{number}")
        for number, text in enumerate(["Ngozi called.", "I keep hens.", "I grow leeks."])
    ]
    imported(assistant, path := write_lines(tmp_path / "ngozi_2024.jsonl", rows))
    bring("It rained.", "from ngozi/a.md")
    list(assistant.sleep.run())
    assert "ngozi_2024.jsonl" in forget(assistant, **{way: "Ngozi"}).renamed
    with assistant.core.memory.index() as index:
        everything = [exported(assistant), repr(assistant.imports.listed()), repr(vars(index))]
    assert "ngozi" not in " ".join([*everything, *texts_on_disk(home / "vault")]).lower()

    assert (imported(assistant, path).added, bring("It snowed.", "from ngozi/a.md").replaced) == (0, 1)
    list(assistant.sleep.run())
    assert [one.length for one in assistant.chat.conversations()] == [2]
    assert texts(facts(assistant)) == ["I keep hens.", "I grow leeks."]
    assert [one.level for one in stored(assistant, "summary")].count("conversation") == 1


@pytest.mark.parametrize("name", ["nope", ""])
@pytest.mark.parametrize("way", ["conversation", "imported", "client"])
def test_a_name_that_names_nothing_is_refused(assistant, way, name):
    say(assistant, "Hello")
    with pytest.raises(InputError, match=r"^No "):
        assistant.forgetting.plan(ForgetRequest(**{way: name}))
