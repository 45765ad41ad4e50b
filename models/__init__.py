"""The catalogue, downloads, conversion, the chat engine, encoders, heads and LoRA. Knows nothing of memory."""
