"""The steps of sleep that learn from experience: see docs/learning.md."""
