"""Reads each message once, into a value that the rest of the turn uses."""
