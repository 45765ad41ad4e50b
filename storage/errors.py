class VaultError(Exception):
    """An expected failure, worded for the user."""


class WrongPassphrase(VaultError):
    def __init__(self) -> None:
        super().__init__("That is neither this vault's passphrase nor its recovery code.")


class VaultInUse(VaultError):
    def __init__(self) -> None:
        super().__init__("Another Dormouse has this vault open. Close it, and try again.")


class VaultDamaged(VaultError):
    def __init__(self, damage: str) -> None:
        super().__init__(f"The vault is damaged: {damage}. Nothing was changed. Restore its folder from a backup.")
        self.damage = damage


class WriteFailed(VaultError):
    def __init__(self, cause: Exception) -> None:
        reason = "the disk is full" if "No space left" in str(cause) else getattr(cause, "strerror", None) or cause
        super().__init__(f"Could not write to the vault: {reason}. All that was saved before is safe.")
