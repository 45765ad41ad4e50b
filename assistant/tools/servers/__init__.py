"""The user's own tools, which MCP servers on this machine offer."""
