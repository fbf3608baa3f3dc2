"""The one module that reads the environment: it and config.toml become a frozen value."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from aldus_cli import config
from aldus_cli.model.errors import ConfigError
from aldus_cli.model.settings import EVENTS, HOOK_MARK, Clock, Hooks, Hours, KeyStore, Settings
from aldus_cli.model.times import Conventions

Environment = Mapping[str, str]
Home = str | os.PathLike[str] | None


class Terminal(NamedTuple):
    colour: bool
    has_cursor: bool
    editor: str | None
    runtime_dir: str | None


def load(home: Home = None, env: Environment = os.environ, *, with_config: bool = True) -> Settings:
    values = config.load(config_path(home, env)) if with_config else {}
    zone = values.get("timezone") or _zone(env)
    language, territory = _locale(env, "LC_TIME")
    return Settings(
        data_dir=_folder(home, env, "data"),
        zone=zone,
        clock=_clock(env, zone),
        device=_device(),
        folder=_working_folder(),
        language=values.get("language") or ("zh" if _locale(env, "LC_MESSAGES")[0] == "zh" else "en"),
        conventions=Conventions(
            date_order=values.get("date_order") or _date_order(language, territory),
            week_start=values.get("week_start", 0),
            workdays=values.get("workdays", Conventions.workdays),
            country=values.get("country") or territory,
        ),
        hours=Hours(
            working=values.get("work_hours", Hours.working),
            day_off=values.get("day_off_hours", Hours.day_off),
            unplanned_percent=values.get("unplanned_percent", Hours.unplanned_percent),
            by_weekday=values.get("weekday_hours", ()),
            personal=values.get("personal_hours", Hours.personal),
            lunch=values.get("lunch_hours", Hours.lunch),
            lunch_minutes=values.get("lunch_minutes", Hours.lunch_minutes),
            meeting_gap=values.get("meeting_gap", Hours.meeting_gap),
            holidays_off=values.get("holidays_off") != "off",
        ),
        **{
            name: values[name]
            for name in ("plan_at", "remind_minutes", "notify_command", "keep_inputs_days", "keep_history_days")
            if name in values
        },
        hooks=_hooks(values, home, env),
        is_hook=bool(env.get(HOOK_MARK)),
        daily_copy=not env.get("ALDUS_NO_DAILY_COPY"),
        warm_start=values.get("warm_start") != "off",
        filters=config.saved_filters(values),
        key_store=_key_store(env.get("ALDUS_KEY_STORE") or values.get("key_store")),
        passphrase=env.get("ALDUS_PASSPHRASE") or None,
        api_keys={name: value.strip() for name, value in env.items() if name.endswith("API_KEY")},
        bus_address=bus_address(env),
        keyring_backend=env.get("PYTHON_KEYRING_BACKEND") or None,
    )


def new_passphrase(env: Environment = os.environ) -> str | None:
    return env.get("ALDUS_NEW_PASSPHRASE") or None


def terminal(env: Environment = os.environ) -> Terminal:
    return Terminal(
        colour=not env.get("NO_COLOR") and env.get("TERM") != "dumb",
        has_cursor=env.get("TERM") != "dumb",
        editor=env.get("VISUAL") or env.get("EDITOR") or None,
        runtime_dir=env.get("XDG_RUNTIME_DIR") or None,
    )


def without_aldus_options(**options: str) -> Environment:
    """The environment with `options` in place of the user's own, except for the fixed clock."""
    return {name: value for name, value in os.environ.items() if name == "ALDUS_NOW" or name[:6] != "ALDUS_"} | options


def for_cron(env: Environment = os.environ) -> dict[str, str]:
    """What a job needs of this environment to find the same vault, zone, language and keychain. No secret is in it."""
    names = "XDG_DATA_HOME XDG_CONFIG_HOME XDG_RUNTIME_DIR TZ LANG LC_ALL LC_TIME LC_MESSAGES PYTHON_KEYRING_BACKEND"
    kept = {name: env[name] for name in names.split() if env.get(name)}
    if env.get("ALDUS_HOME"):
        kept["ALDUS_HOME"] = str(_folder(None, env, "data"))
    if (address := bus_address(env)) and address.partition(",")[0] != bus_address(kept):
        kept["DBUS_SESSION_BUS_ADDRESS"] = address
    return kept


def is_scheduled() -> bool:
    """Whether the job of `cron install` started this process."""
    return "ALDUS_SCHEDULED" in os.environ


def wants_completion() -> bool:
    return "_ALDUS_COMPLETE" in os.environ


def config_path(home: Home = None, env: Environment = os.environ) -> Path:
    return _folder(home, env, "config") / "config.toml"


def bus_address(env: Environment) -> str | None:
    """cron passes no address on, so the user's own bus is looked for where the system puts it."""
    if address := env.get("DBUS_SESSION_BUS_ADDRESS"):
        return address
    if sys.platform == "win32":
        return None
    return f"unix:path={env.get('XDG_RUNTIME_DIR') or f'/run/user/{os.getuid()}'}/bus"


def _folder(home: Home, env: Environment, kind: Literal["data", "config"]) -> Path:
    if chosen := home or env.get("ALDUS_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    find = platformdirs.user_data_path if kind == "data" else platformdirs.user_config_path
    return find("aldus", appauthor=False)


def _hooks(values: Mapping[str, Any], home: Home, env: Environment) -> Hooks:
    commands = {event: values[f"on_{event}"] for event in EVENTS if f"on_{event}" in values}
    if not commands or env.get(HOOK_MARK):
        return Hooks()
    passed = {name: value for name, value in env.items() if not _is_secret(name.upper())}
    if home or env.get("ALDUS_HOME"):
        passed["ALDUS_HOME"] = str(_folder(home, env, "data"))
    return Hooks(commands, values.get("hook_timeout", Hooks.timeout), passed)


def _is_secret(name: str) -> bool:
    is_ours = name.startswith(("ALDUS_", "ANTHROPIC_", "OPENAI_"))
    return name.endswith("API_KEY") or (is_ours and name.endswith(("PASSPHRASE", "TOKEN", "_KEY", "SECRET")))


def _zone(env: Environment) -> tzinfo:
    if name := env.get("TZ", "").removeprefix(":"):
        return _named_zone(name)
    # The usual case, for which tzlocal would add a twentieth to a command.
    with suppress(OSError, KeyError, ValueError):
        if name := str(Path("/etc/localtime").readlink()).partition("/zoneinfo/")[2]:
            return ZoneInfo(name)
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (KeyError, ValueError) as error:
        raise ConfigError(f"The system's time zone is unclear ({error}). Run `aldus config set timezone`.") from None


def _named_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        from dateutil import tz

    # TZ may also be a path, or a POSIX rule, which always has an offset.
    with suppress(ValueError, OSError):
        if name.startswith("/"):
            return tz.tzfile(name)
        if any(character.isdigit() for character in name):
            return tz.tzstr(name, posix_offset=True)
    raise ConfigError(f"TZ is “{name}”, which is no time zone. Use a name such as Europe/Berlin.")


def _clock(env: Environment, zone: tzinfo) -> Clock:
    if not (text := env.get("ALDUS_NOW")):
        return lambda: datetime.now(UTC)
    try:
        fixed = datetime.fromisoformat(text)
    except ValueError:
        fixed = None
    if fixed is None or not 1900 <= fixed.year <= 9000:
        raise ConfigError(f"ALDUS_NOW is “{text}”, which is no ISO 8601 time such as 2026-03-11T10:00.")
    instant = fixed if fixed.tzinfo else fixed.replace(tzinfo=zone)
    return lambda: instant


def _locale(env: Environment, category: str) -> tuple[str, str | None]:
    name = env.get("LC_ALL") or env.get(category) or env.get("LANG") or "C"
    language, _, territory = name.partition(".")[0].partition("@")[0].partition("_")
    return language, territory or None


def _date_order(language: str, territory: str | None) -> Literal["mdy", "dmy", "ymd"]:
    if language in ("zh", "ja", "ko", "hu", "lt", "mn"):
        return "ymd"
    if territory in ("US", "PH") or (language, territory) == ("en", "CA") or language in ("C", "POSIX"):
        return "mdy"
    return "mdy" if (language, territory) == ("en", None) else "dmy"


def _key_store(name: str | None) -> KeyStore | None:
    try:
        return KeyStore(name.strip().lower()) if name else None
    except ValueError:
        raise ConfigError(f"ALDUS_KEY_STORE is “{name}”. Choose from: {', '.join(KeyStore)}.") from None


def _working_folder() -> Path | None:
    with suppress(OSError):
        return Path.cwd()
    return None


def _device() -> str:
    if sys.platform == "win32":
        return os.environ.get("COMPUTERNAME", "unknown")
    return os.uname().nodename
