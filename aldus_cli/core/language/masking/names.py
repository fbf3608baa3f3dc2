import re

from aldus_cli.core.language.masking.spans import Name


def names_in(text: str) -> list[Name]:
    return [
        Name("person", found) for found in re.findall(r"(?<=[a-z] )[A-Z][a-z]+\b", text) if not found.endswith("day")
    ]
