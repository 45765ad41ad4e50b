"""The operations that are interrupted. Each is the product's own, and none needs a model."""

import os
from unittest.mock import patch

from msgspec.structs import replace

from assistant import ForgetRequest, LocalAssistant, create_vault, load_settings, new_recovery_code
from assistant.sleep import prune
from assistant.sleep.task import SleepContext
from storage.rows import Embedding
from tests.support import NEW_PASSPHRASE, PASSPHRASE, imported, line, write_lines

SECRET = "I owe Ngozi money."


def open_in(home, secret=PASSPHRASE):
    os.environ["DORMOUSE_HOME"] = str(home)
    return LocalAssistant.open(load_settings(), secret)


def make_home(home):
    """A vault with two facts and a blob."""
    os.environ["DORMOUSE_HOME"] = str(home)
    create_vault(PASSPHRASE)
    (home / "config.toml").write_text("[memory]\nactive_facts = 1")
    write_lines(home / "transcript.jsonl", [line(f"Line {number}.") for number in range(3)])
    with open_in(home) as assistant:
        for text in (SECRET, "I painted the fence."):
            assistant.memory.act(assistant.memory.remember(text).id, "unpin")
        with assistant.core.memory.vault() as vault:
            vault.commit(
                [replace(entry, embedding=Embedding("any", ((0, 1),), b"\0\1")) for entry in vault.entries.values()]
            )
            vault.put_blob("state", b"bytes")


def save(assistant, home):
    assistant.memory.remember("I keep hens.")


def sleep_step(assistant, home):
    [task] = prune.pending(SleepContext(assistant.core.memory, assistant.core.runtime, forget=None))
    task.run()


def import_file(assistant, home):
    with patch("storage.log.LARGE_COMMIT", 3), patch("storage.log.ROWS_AT_ONCE", 8):  # a fold, in two appends
        imported(assistant, str(home / "transcript.jsonl"))


def forget(assistant, home):
    assistant.forgetting.erase(ForgetRequest(matching=SECRET))
    list(assistant.forgetting.purge())


def compact(assistant, home):
    with patch("storage.log.COMMITS_BETWEEN_FOLDS", 3), patch("storage.vault.MOST_ROWS_FOR_EACH_KEPT", 1):
        save(assistant, home)


def change_passphrase(assistant, home):
    assistant.vault.change_passphrase(NEW_PASSPHRASE, new_recovery_code())


def back_up(assistant, home):
    assistant.vault.back_up(str(home / "copy.dormouse"))


OPERATIONS = {
    "save": save,
    "sleep step": sleep_step,
    "import": import_file,
    "forget": forget,
    "compaction": compact,
    "passphrase change": change_passphrase,
    "backup": back_up,
}
