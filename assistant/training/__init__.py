"""Training in deep sleep: examples made from the vault, and the ranking and the adapter that learn from them."""
