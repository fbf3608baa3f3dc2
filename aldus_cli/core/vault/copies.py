"""Where the copies that Aldus keeps by itself are. Each is a whole vault under the vault's own key."""

from pathlib import Path

COPIES = "vault.copies"
LOCK = f"{COPIES}.lock"
DRAFT = ".part"


def before_migrations(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("vault.db.schema-*") if path.name.rpartition("-")[2].isdigit())


def kept(folder: Path) -> list[Path]:
    """Those made by `tick` and by `restore`."""
    return sorted((folder / COPIES).glob("*.db"))


def drafts(folder: Path) -> list[Path]:
    """Copies that are being made, or that a kill left. They belong to whoever holds LOCK."""
    return sorted((folder / COPIES).glob(f"*{DRAFT}*"))
