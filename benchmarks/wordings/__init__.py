"""Measures the reader on wordings that it was not fitted on."""
