import re

_SECRET = re.compile(r"PRIVATE KEY|\b(?:sk-|ghp_|AKIA|xox.-)[\w-]{12}|(?i:password ?(?:is |[:=]) ?\S)")


def holds_secret(text: str) -> bool:
    return bool(_SECRET.search(text))
