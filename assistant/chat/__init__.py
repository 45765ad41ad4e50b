"""A turn: recall, assemble the prompt, answer."""
