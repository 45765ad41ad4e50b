"""Looking after the vault: passphrases, backups, restoring and repairing."""
