"""Memory for other programs: which clients may ask, and what they get."""
