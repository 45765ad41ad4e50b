"""Measurements, run by hand. docs/benchmarks.md has the commands and the current figures."""
