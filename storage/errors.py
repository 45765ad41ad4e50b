class VaultError(Exception):
    """An expected failure, worded for the user."""


class WrongPassphrase(VaultError):
    def __init__(self) -> None:
        super().__init__("That is neither this vault's passphrase nor its recovery code.")


class VaultInUse(VaultError):
    def __init__(self) -> None:
        super().__init__("Another Dormouse has this vault open. Close it, or run `dormouse lock` if it is the service.")


class VaultDamaged(VaultError):
    REMEDY = "`dormouse repair` saves all that is still readable, and `dormouse restore` takes a backup."

    def __init__(self, *damage: str) -> None:
        others = f", and {len(damage) - 1:,} more that `dormouse check` names" if len(damage) > 1 else ""
        super().__init__(f"The vault is damaged: {damage[0]}{others}. Nothing was changed. {self.REMEDY}")
        self.damage = damage


class WriteFailed(VaultError):
    def __init__(self, cause: OSError) -> None:
        super().__init__(f"Could not write to the vault: {cause_of(cause)}. All that was saved before is safe.")


class NotTidied(VaultError):
    def __init__(self, cause: OSError) -> None:
        super().__init__(f"That took effect, but old files remain: {cause_of(cause)}. The next start removes them.")
        self.cause = cause


def cause_of(error: OSError) -> str:
    return "the disk is full" if "No space left" in str(error) else error.strerror or str(error)
