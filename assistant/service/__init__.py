"""Lets one process hold the vault, and others attach to that process. docs/service.md describes how."""
