"""Reads days, clock times, repeats and periods, for reminders, memories and questions alike."""
