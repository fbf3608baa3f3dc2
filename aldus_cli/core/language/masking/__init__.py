"""Swaps names, numbers and addresses for placeholders, and back. It goes by rules, so it can miss."""

from aldus_cli.core.language.credentials import holds_secret
from aldus_cli.core.language.masking.masker import Masker, Replaced
from aldus_cli.core.language.masking.names import names_in
from aldus_cli.core.language.masking.spans import Name

__all__ = ["Masker", "Name", "Replaced", "holds_secret", "names_in"]
