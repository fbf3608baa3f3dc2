"""Facts that the grammars look up: holidays, the moon, time zones."""
