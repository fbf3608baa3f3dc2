"""cron and tick."""

from collections.abc import Iterator

import typer

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Line, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.features.jobs import lull
from aldus_cli.features.jobs.cron import Cron, CronStatus
from aldus_cli.model.errors import AldusError, Refused
from aldus_cli.model.settings import KeyStore, Settings
from aldus_cli.text.voice import Voice

app, cron = family(), family()
app.add_typer(cron, name="cron")


@cron.callback(invoke_without_command=True)
def job(ctx: typer.Context, as_json: Json = False) -> None:
    """Run `tick` on a schedule, with cron, launchd or systemd.

    \b
    aldus cron install
    aldus cron status
    """
    if ctx.invoked_subcommand is None:
        status(as_json)


@cron.command()
def install(as_json: Json = False) -> None:
    """Schedule `tick`: with launchd on macOS, else cron, else systemd.

    Your other jobs stay as they are. Those of vaults that are gone are dropped.

    \b
    aldus cron install
    """
    jobs = Cron(settings.load())
    jobs.check_vault()
    with opened() as aldus:
        if aldus.key_store == KeyStore.PASSPHRASE:
            output.notice(
                "This vault's passphrase is never stored with the job: give the job ALDUS_PASSPHRASE yourself."
            )
    done = jobs.install(settings.for_cron())
    new = f"Installed: {done.scheduler} runs `aldus tick` every minute."
    line = f"{new if done.is_new else 'Already installed.'} Check on it: aldus cron status"
    output.report(as_json, jobs.status(), lambda: [line])
    for notice in done.notices:
        output.notice(notice)


@cron.command()
def remove(as_json: Json = False) -> None:
    """Take this vault's job out of the scheduler.

    \b
    aldus cron remove
    """
    jobs = Cron(settings.load())
    removed = jobs.remove()
    line = f"Removed from {' and '.join(removed)}." if removed else "It was not installed."
    output.report(as_json, jobs.status(), lambda: [line])


@cron.command()
def status(as_json: Json = False) -> None:
    """Show whether it is installed, its last run and any failure.

    \b
    aldus cron status
    """
    loaded = settings.load()
    found = Cron(loaded).status()
    output.report(as_json, found, lambda: _status_lines(found, loaded))


@app.command()
def tick(as_json: Json = False) -> None:
    """Refresh calendars, make the morning plan, send reminders.

    cron runs this. Running it more often, or twice at once, does no harm.

    \b
    aldus tick
    """
    loaded = settings.load(with_config=False)
    jobs, began, signature = Cron(loaded), loaded.clock(), lull.signature(str(loaded.data_dir))
    try:
        with opened(asking=False) as aldus:
            result = aldus.tick()
    except Exception as error:
        jobs.record(_without_user_words(error))
        raise
    if result.ran:
        jobs.record(" ".join(result.problems) or None)
    if result.ran and settings.is_scheduled():
        jobs.rest(began, signature, result.next_at)
    lines = [
        *(["Made the morning plan."] if result.planned else []),
        *(f"Reminded: {text}" for text in result.reminders),
    ]
    output.report(as_json, result, lambda: lines)
    for problem in result.problems:
        output.notice(f"aldus: {problem}")


def _without_user_words(error: Exception) -> str:
    names_only_files = isinstance(error, AldusError) and not isinstance(error, Refused)
    return str(error) if names_only_files else f"It failed ({type(error).__name__}). `aldus tick` shows why."


def _status_lines(found: CronStatus, loaded: Settings) -> Iterator[Line]:
    now = loaded.clock().astimezone(loaded.zone)
    say = Voice("en", now.date())
    yield (
        f"Installed in {found.scheduler}, but only every 5 minutes. To bring it up to date: aldus cron install"
        if found.outdated
        else f"Installed in {found.scheduler}, every minute."
        if found.installed
        else "Not installed. To install it: aldus cron install"
    )
    if found.last_run is None:
        yield "It has not run yet."
        return
    yield f"Last run: {say.when(found.last_run)}, {say.ago(now - found.last_run)}."
    if found.error:
        yield from wrapped(f"It failed: {found.error}")
        yield f"Last success: {say.when(found.last_success) if found.last_success else 'never'}."
