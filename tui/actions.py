"""All that can be done from the chat. Slash commands, keys, the palette and the help are made from this one table."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Action:
    name: str
    about: str
    key: str = ""
    argument: str = ""
    footer: str = ""

    @property
    def needs_argument(self) -> bool:
        return self.argument.isalpha()

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".rstrip()


ACTIONS = {
    action.name: action
    for action in (
        Action("remember", "Keep a statement, and always bear it in mind", argument="TEXT"),
        Action("recall", "Search memory, and see why each result fits", argument="TEXT"),
        Action("forget", "Erase a text, person, period or import", argument="[TEXT]"),
        Action("import", "Bring in chats, mail, documents or pictures", argument="[PATH]"),
        Action("watch", "Keep a folder in memory as it changes", argument="[FOLDER]"),
        Action("attach", "Add a file to your next message", argument="FILE"),
        Action("dictate", "Start or stop dictating into the input", "f4"),
        Action("think", "Have the model reason before it answers", argument="TEXT"),
        Action("good", "Approve the last reply", "f5"),
        Action("bad", "Mark the last reply as wrong", "f6"),
        Action("teach", "Learn from a file of tasks and answers", argument="FILE"),
        Action("learnt", "See what experience has taught it"),
        Action("tools", "See and switch the tools of your MCP servers"),
        Action("reminders", "List your reminders"),
        Action("agenda", "See what is coming", argument="[DAYS]"),
        Action("brief", "See the day's brief"),
        Action("yes", "Take the reminder that was offered, or confirm", "f7"),
        Action("sleep", "Consolidate memory now"),
        Action("memories", "Browse, edit and correct memory", "ctrl+b", footer="Memory"),
        Action("journal", "See what sleep changed, or undo it"),
        Action("new", "Start a new conversation", "ctrl+n", footer="New"),
        Action("private", "Start a conversation that stores nothing", "ctrl+t"),
        Action("conversations", "Search, resume, rename or delete them", "ctrl+o", footer="Conversations"),
        Action("retry", "Answer the last message again", "ctrl+r"),
        Action("edit", "Edit the last message", "ctrl+l"),
        Action("copy", "Copy the last reply", "ctrl+y"),
        Action("lock", "Lock the vault, and clear the screen", "f2"),
        Action("backup", "Write the vault to one encrypted file"),
        Action("passphrase", "Change it, and get a new recovery code"),
        Action("keyring", "Keep the passphrase in the keyring, or stop"),
        Action("model", "List, download or switch the chat model", argument="[NAME]"),
        Action("persona", "Edit your standing instructions", argument="[TEXT]"),
        Action("theme", "Change the colours"),
        Action("help", "Show commands and keys", "f1", footer="Help"),
        Action("quit", "Lock the vault and quit", "ctrl+q", footer="Quit"),
    )
}

_SLASH_COMMAND = re.compile(r"/([A-Za-z]+):?(?:\s+(.*))?", re.DOTALL)


def parse_command(text: str) -> tuple[str, str] | None:
    """The name and the argument. A message such as "/etc/hosts is empty" is no command."""
    match = _SLASH_COMMAND.fullmatch(text.strip())
    return (match[1].lower(), match[2] or "") if match else None


def completions(text: str) -> list[Action]:
    return [action for action in ACTIONS.values() if text.startswith("/") and f"/{action.name}".startswith(text)]
