from textual.theme import BUILTIN_THEMES, Theme

from assistant import InputError

DORMOUSE = Theme(
    name="dormouse",
    primary="#d9a066",
    secondary="#8fa876",
    accent="#b79ad6",
    foreground="#ece3d4",
    background="#1b1815",
    surface="#26221d",
    panel="#332d26",
    success="#8fa876",
    warning="#e6c066",
    error="#dd7a6b",
    dark=True,
    variables={"footer-key-foreground": "#d9a066", "footer-background": "#1b1815"},
)


def require_theme(name: str) -> None:
    if name not in (choices := sorted([DORMOUSE.name, *BUILTIN_THEMES])):
        raise InputError(f"config.toml names the theme {name!r}. The choices are: {', '.join(choices)}.")
