"""Consolidation: the scheduler, and one module for each step."""
