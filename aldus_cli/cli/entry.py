"""Where the `aldus` process begins and ends. Errors become a message and an exit code here, and only here."""

import gc
import os
import sys

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.model.errors import AldusError, Ambiguous

_INTERRUPTED = 130


def main() -> None:
    output.prepare_streams()
    code = run(sys.argv[1:])
    if not output.flush():
        # Python would try the failed flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if os.isatty(0) and os.isatty(1):
        from aldus_cli.cli import key_reminder

        key_reminder.after(sys.argv[1:], code)
    gc.freeze()
    sys.exit(code)


def run(arguments: list[str]) -> int:
    if arguments[:1] == ["--complete"]:
        from aldus_cli.cli.completion.offers import answer

        return answer(arguments[1:])
    try:
        # With nothing to parse, the dashboard need not wait for Typer to load.
        if arguments in ([], ["tui"]) and output.has_a_screen() and not settings.wants_completion():
            from aldus_cli.cli.tui import open_dashboard

            return open_dashboard()
        from aldus_cli.cli.main import parse_and_run

        return parse_and_run(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except EOFError:
        return output.fail("Stopped.", 1)
    except Ambiguous as error:
        return _ask_which(error)
    except AldusError as error:
        return output.fail(str(error), error.exit_code)
    except OSError as error:
        return output.fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.", 1)


def _ask_which(error: Ambiguous) -> int:
    from aldus_cli.model.text import excerpt

    output.fail(error.heading, error.exit_code)
    shown = error.matches[: error.SHOWN]
    width = max(len(str(number)) for number, _ in shown)
    for number, title in shown:
        output.notice(f"  {number:>{width}}  {excerpt(title, 100)}")
    if more := len(error.matches) - len(shown):
        output.notice(f"  and {more} more")
    return error.exit_code
