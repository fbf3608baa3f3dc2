"""An exception as a sentence for the screen."""

from aldus_cli.model.errors import AldusError


def explain(error: Exception) -> str:
    if isinstance(error, AldusError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or type(error).__name__}{f': {error.filename}' if error.filename else ''}."
    # Its own message could quote the user's text.
    return f"That failed unexpectedly ({type(error).__name__}). Nothing is half written."
