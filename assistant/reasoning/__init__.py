"""Answers the questions that take several memories: plans, gathers, reckons and checks."""
