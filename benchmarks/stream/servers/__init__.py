"""Small MCP servers on different subjects, which share workflows. Their contents are invented, and nothing is kept."""
