"""Sleep, which consolidates memory: the scheduler, and one module for each step."""
