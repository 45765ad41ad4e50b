"""Imports files: a reader for each format, and the importer that stores what they read."""
