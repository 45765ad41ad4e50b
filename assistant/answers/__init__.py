"""From recalled memories to what the model is told, and back from its reply to what supports it."""
