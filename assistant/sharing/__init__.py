"""Memory for other programs: who may ask, what they get, and the MCP server through which they do."""
