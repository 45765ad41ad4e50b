from collections.abc import Iterator

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from assistant import ToolServer, ToolsPart
from tui.background import attempt, result_of
from tui.screens.card import card, paragraph
from tui.screens.dialog import Dialog
from tui.wording import TOOLS_REACH_OUT, tool_standing


class ToolsDialog(Dialog[None]):
    """Lists the servers with their tools, and switches them."""

    def __init__(self, tools: ToolsPart, servers: list[ToolServer]) -> None:
        super().__init__()
        self._tools = tools
        self._servers = servers

    def compose(self) -> ComposeResult:
        with card("Tools", "Enter switches on or off · Esc closes"):
            yield OptionList(*self._options(), compact=True)
            yield paragraph(TOOLS_REACH_OUT, classes="muted")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        attempt(self, self._switch(str(event.option_id), event.option_index))

    async def _switch(self, name: str, place: int) -> None:
        are_on = {server.name: server.is_on for server in self._servers}
        are_on |= {f"{server.name}.{tool.name}": tool.is_on for server in self._servers for tool in server.tools}
        await result_of(self._tools.switch, name, not are_on[name])
        self._servers = await result_of(self._tools.listed)
        self.query_one(OptionList).set_options(self._options()).highlighted = place

    def _options(self) -> Iterator[Option]:
        for server in self._servers:
            yield Option(Content.styled(f"{server.name:<32} {'on' if server.is_on else 'off'}", "bold"), server.name)
            for tool in server.tools:
                line = Content(f"  {tool.name:<30} {tool_standing(server, tool)}")
                yield Option(line, f"{server.name}.{tool.name}", disabled=not server.is_on)
