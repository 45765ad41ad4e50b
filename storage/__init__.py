"""Keys, sealing, LanceDB and records. Knows nothing of models. The format is described in docs/security.md."""
