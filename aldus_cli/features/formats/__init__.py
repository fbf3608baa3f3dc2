"""One module for each format. `read` gives tasks and problems, and `write` takes tasks."""
