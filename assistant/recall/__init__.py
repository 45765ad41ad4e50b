"""Searching memory: what a query asks for, the signals, and the ranking."""
