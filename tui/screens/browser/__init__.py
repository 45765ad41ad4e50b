"""The memory browser: a screen, and one page for each view."""
