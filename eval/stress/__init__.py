"""Seeded stress of real processes: `python -m eval.stress --help`."""
