"""Chinese for the phrases that `Voice` is asked to say."""

PHRASES: dict[str, str] = {}
