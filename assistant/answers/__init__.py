"""Turns recalled memories into what the model is told, and traces the model's reply back to what supports it."""
