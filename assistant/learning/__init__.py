"""Learning how the user wants tasks done: see docs/learning.md."""
