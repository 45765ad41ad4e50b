"""Chats among people, and mail."""

import pytest

from assistant import Filter, ForgetRequest
from assistant.importing.formats.quoting import new_and_quoted
from tests.assistant.importing.samples import write, zipped
from tests.support import imported, texts

ANDROID = """\
{0} - Messages and calls are end-to-end encrypted. Tap to learn more.
{0} - Oda changed the subject from "a: b" to "c"
{0} - Oda: the key is under the pot
and the gate sticks
{0} - Bram: <Medien ausgeschlossen>
{0} - Bram: IMG-20250314-WA0001.jpg (file attached)
my new bike
{0} - Bram: This message was deleted
"""
IOS = (
    "[14.03.25, 21:05:10] Oda: \u200eNachrichten sind verschlüsselt.\r\n"
    "[14.03.25, 21:05:11] Oda: the key is under the pot\r\nand the gate sticks\r\n"
    "\u200e[14.03.25, 21:05:12] Bram: \u200eBild weggelassen\r\n"
    "\u200e[14.03.25, 21:05:13] ~\u202fBram: my new bike \u200e<Anhang: 01.jpg>\r\n"
)
SAID = [("Oda", "the key is under the pot\nand the gate sticks"), ("Bram", "my new bike")]


def messages(assistant):
    return assistant.memory.browse(Filter(kind="message"))


def spoken(assistant):
    return [(said.speaker, said.text) for said in messages(assistant)]


def times(assistant):
    return {f"{said.at:%Y-%m-%d %H:%M}" for said in messages(assistant)}


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2025, 21:05",
        "3/14/25, 9:05\u202fPM",
        "14.03.25, 21:05",
        "14/3/25, 9:05 p.\xa0m.",
        "2025/03/14, 21:05",
        "14-03-2025 21:05",
        "14.3.2025 klo 21.05",
        "2025/3/14 晚上9:05",
        "14.03.2025 ÖS 9:05",
    ],
)
def test_whatsapp_on_android_in_any_locale(assistant, tmp_path, stamp):
    report = imported(assistant, write(tmp_path / "WhatsApp Chat with Oda.txt", ANDROID.format(stamp)))
    assert (spoken(assistant), times(assistant)) == (SAID, {"2025-03-14 21:05"})
    assert (report.skipped, report.problems) == ({"system lines": 2, "messages without text": 2}, ())


def test_whatsapp_on_ios_in_its_zip_in_a_folder(assistant, tmp_path):
    (folder := tmp_path / "Downloads").mkdir()
    zipped(folder / "WhatsApp Chat - Oda.zip", {"_chat.txt": IOS, "01.jpg": b"x"})
    imported(assistant, folder)
    assert (spoken(assistant), times(assistant)) == (SAID, {"2025-03-14 21:05"})
    assert [each.title for each in assistant.chat.conversations()] == ["WhatsApp Chat - Oda"]


def test_an_assumed_order_is_said_and_can_be_put_right(assistant, tmp_path):
    path = write(tmp_path / "chat.txt", "04/03/2025, 09:00 - Oda: hello\n")
    assert "the day was assumed to come first" in imported(assistant, path).problems[0]
    assert times(assistant) == {"2025-03-04 09:00"}
    assert imported(assistant, path, month_first=True).added == imported(assistant, path).added == 0
    assert times(assistant) == {"2025-04-03 09:00"}


def test_the_user_can_say_later_who_they_are(assistant, tmp_path):
    path = write(tmp_path / "WhatsApp.txt", ANDROID.format("14/03/2025, 21:05"))
    assert set(imported(assistant, path).speakers) == {"Oda", "Bram"}
    assert "nobody in it is called Una" in imported(assistant, path, me=("Una",)).problems[0]
    for me in [("oda",), ("bram",), ()]:
        imported(assistant, path, me=me)
    assert sorted(spoken(assistant), key=str) == [SAID[0], (None, "my new bike")]


def test_a_longer_export_adds_only_what_is_new_and_nothing_forgotten(assistant, tmp_path):
    text = ANDROID.format("14/03/2025, 21:05")
    imported(assistant, write(tmp_path / "WhatsApp.txt", text))
    assistant.forgetting.erase(ForgetRequest(matching="bike"))
    imported(assistant, write(tmp_path / "WhatsApp (1).txt", text + "15/03/2025, 08:00 - Oda: ok\n" * 2), me=("Bram",))
    assert texts(messages(assistant)) == [SAID[0][1], "ok", "ok"]


def test_an_export_that_begins_later_is_the_same_chat(assistant, tmp_path):
    lines = [f"14/03/2025, 21:0{minute} - Oda: it costs {minute}.50 (per person)\n" for minute in range(8)]
    imported(assistant, write(tmp_path / "WhatsApp.txt", "".join(lines[:7])), private=True)
    assert imported(assistant, write(tmp_path / "WhatsApp (1).txt", "".join(lines[1:]))).added == 1
    assert [said.private for said in messages(assistant)] == [True] * 8


def test_a_diary_with_stamps_stays_a_note(assistant, tmp_path):
    imported(assistant, write(tmp_path / "diary.txt", "14/03/2025, 21:05 - Dentist at 10:30, then home.\n" * 3))
    assert not messages(assistant)


def test_telegram(assistant, tmp_path):
    said = {"type": "message", "date_unixtime": "1741003200", "from": "Oda"}
    rows = [
        said | {"id": 1, "text": ["see ", {"type": "bold", "text": "this"}]},
        said | {"id": 2, "text": "I live in Oslo", "forwarded_from": None},
        said | {"id": 3, "text": "", "photo": "1.jpg"},
        {"id": 4, "type": "service", "text": ""},
    ]
    chat = {"id": 7, "name": "Oda", "messages": rows}
    imported(assistant, write(tmp_path / "one/result.json", chat), me=("Oda",))
    assert [(each.speaker, each.own_words.strip()) for each in messages(assistant)] == [(None, "see this"), (None, "")]
    assert imported(assistant, write(tmp_path / "all/result.json", {"chats": {"list": [chat]}}).parent).added == 0


def test_open_webui_keeps_the_last_branch_without_reasoning(assistant, tmp_path):
    thought = '<details type="reasoning" done="true">hm</details>\n'
    tree = {
        "a": {"parentId": None, "childrenIds": ["b", "c"], "role": "user", "content": "hi", "timestamp": 1741003200},
        "b": {"parentId": "a", "role": "assistant", "content": f"{thought}kept"},
        "c": {"parentId": "a", "role": "assistant", "content": "left"},
    }
    chat = {"title": "Hi", "history": {"messages": tree, "currentId": "b"}}
    imported(assistant, write(tmp_path / "all/chat-export.json", [{"id": "x", "chat": chat}]).parent)
    assert imported(assistant, write(tmp_path / "one.json", chat)).added == 0
    assert texts(messages(assistant)) == ["hi", "kept"]


@pytest.mark.parametrize(
    "body",
    [
        "Yes, at six.\n\nOn Mon, 3 Mar 2025 at 09:00, Oda <oda@example.org> wrote:\n> Coming?\n",
        "On Mon, 3 Mar 2025 at 09:00, Oda <\noda@example.org> wrote:\n> Coming?\n\nYes, at six.\n",
        "Yes, at six.\n\nSent from my iPhone\n\n> On 3 Mar 2025, at 09:00, Oda wrote:\n>\n> Coming?\n",
        "Yes, at six.\n03.03.2025 09:00 пользователь Ода <\noda@example.org> написал:\n\n> Coming?\n",
        "Yes, at six.\n\nVon: Oda\nGesendet: Montag, 3. März 2025 09:00\nAn: Bram\nBetreff: Hi\n\nComing?\n",
        "Yes, at six.\n\n-----Original Message-----\nFrom: Oda\nSent: Monday\nTo: Bram\nSubject: Hi\n\nComing?\n",
        "Yes, at six.\n\nDe\xa0: Oda <o@example.org>\nEnvoyé\xa0: lundi\nÀ\xa0: Bram\n\nComing?\n",
        "Yes, at six.\n\nAm 3. März 2025, 09:00 hat Oda <o@example.org> Folgendes geschrieben:\n\nComing?\n",
        "Yes, at six.\n\nOn Monday, March 3, 2025, 9:00 AM, Oda <o@example.org> wrote:   Coming?\n",
        "> Coming?\nYes, at six.\n-- \nBram, keeper of bees\n",
    ],
)
def test_quoted_history_is_left_out(body):
    assert new_and_quoted(body, is_a_reply=True)[0] == "Yes, at six."


def test_what_only_looks_like_an_ending_stays():
    body = "Hi\n\nThanks,\nthat helps. Bring:\n- rope\n- tea\n\nFrom: Leeds\nTo: Hull\nDo: pack my iPad\nMeet at 6:30"
    quoted = "\nOn 3 Mar 2025 at 09:00, Oda wrote:\n> Coming?"
    assert new_and_quoted(body.replace("Do:", "\nand") + quoted, is_a_reply=True)[0] == body.replace("Do:", "\nand")
    assert new_and_quoted(body, is_a_reply=False)[0] == body


def mail(number, sender, body, *headers):
    lines = [f"From: {sender}", f"Message-ID: <{number}@example.org>", f"Date: Mon, 3 Mar 2025 09:0{number}:00 +0000"]
    return "\n".join([*lines, *headers, "", body, ""])


def test_a_thread_is_one_conversation_and_only_the_users_words_are_their_own(assistant, tmp_path):
    html = "<p>I moved to Cork.</p><div>On 3 Mar 2025 at 09:01, Oda wrote:</div><blockquote>I keep bees.</blockquote>"
    mails = [
        mail(1, "=?utf-8?q?Oda_M=C3=BCller?= <oda@example.org>", "I keep bees.\n>From May.", "Subject: Bees"),
        mail(2, "Bram <bram@example.org>", html, "In-Reply-To: <1@example.org>", "Content-Type: text/html"),
        mail(3, "oda@example.org", "Schön.", "In-Reply-To: <2@example.org>"),
        mail(4, "ad@example.org", "Buy!", "X-Gmail-Labels: Spam,Unread"),
        "no mail\n",
    ]
    box = "".join(f"From x@example.org Mon Mar  3 09:00:00 2025\n{each}\n" for each in mails)
    report = imported(assistant, write(tmp_path / "all.mbox", box), me=("bram@example.org",))
    assert spoken(assistant) == [
        ("Oda Müller", "Bees\n\nI keep bees.\nFrom May."),
        (None, "I moved to Cork."),
        ("oda@example.org", "Schön."),
    ]
    assert [said.own_words.strip() for said in messages(assistant)] == ["", "I moved to Cork.", ""]
    assert len(assistant.chat.conversations()) == report.skipped["broken mails"] == 1
    assert imported(assistant, write(tmp_path / "3.eml", mails[2])).added == 0


def test_a_mail_programs_own_folder_with_text_around_a_picture(assistant, tmp_path):
    parts = ["\nBefore.", "Content-Type: image/png\n\nAAAA", "\nAfter."]
    body = "".join(f"--x\n{part}\n" for part in parts) + "--x--"
    box = "From \n" + mail(1, "oda@example.org", body, "Content-Type: multipart/mixed; boundary=x")
    imported(assistant, write(tmp_path / "Inbox.mbox/mbox", box).parent)
    assert texts(messages(assistant)) == ["Before.\nAfter."]


def test_what_the_user_forwards_is_material(assistant, tmp_path):
    body = (
        "Look.\n\n---------- Forwarded message ---------\nFrom: Oda <o@example.org>\nDate: Monday\nTo: B\n\nI am ill."
    )
    imported(
        assistant, write(tmp_path / "a.eml", mail(1, "b@example.org", body, "Subject: Fwd: Hi")), me=("b@example.org",)
    )
    [said] = messages(assistant)
    assert ("I am ill." in said.text, "I am ill." in said.own_words) == (True, False)
