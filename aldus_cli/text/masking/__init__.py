"""Swaps names, numbers and addresses for placeholders, and back. It goes by rules, so it can miss."""

from aldus_cli.text.credentials import holds_secret
from aldus_cli.text.masking.masker import Masker, Replaced
from aldus_cli.text.masking.names import names_in
from aldus_cli.text.masking.spans import Name

__all__ = ["Masker", "Name", "Replaced", "holds_secret", "names_in"]
