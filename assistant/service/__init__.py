"""One process holds the vault, and others attach to it. docs/service.md describes how."""
