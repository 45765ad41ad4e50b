"""The in-memory index, and ranking."""
