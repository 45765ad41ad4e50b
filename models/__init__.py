"""The catalogue, downloads, conversion, and the three kinds of model. Knows nothing of memory."""
