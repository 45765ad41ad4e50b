"""How long people wait: see docs/speed.md."""
