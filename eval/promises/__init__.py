"""What holds later releases to this one: the files that it stored, and the interface that it offered."""
