"""config.toml: its keys, how each is checked, and changing one without disturbing the rest."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import time
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from aldus_cli.model.errors import ConfigError, StorageError
from aldus_cli.model.settings import KeyStore
from aldus_cli.model.times import WEEKDAYS


class Key(NamedTuple):
    read: Callable[[str], Any]  # raises ValueError, saying what it expected
    default: str
    help: str


class OneOf:
    def __init__(self, *options: str) -> None:
        self.options = options

    def __call__(self, value: str) -> str:
        if value.lower() not in self.options:
            raise ValueError(f"one of {', '.join(self.options)}")
        return value.lower()


class Switch(OneOf):
    def __call__(self, value: str) -> str:
        return super().__call__({"true": "on", "false": "off"}.get(value.lower(), value))


def zone(value: str) -> ZoneInfo:
    try:
        return ZoneInfo(value)
    except (KeyError, ValueError, OSError):
        raise ValueError("a zone such as Europe/Berlin") from None


def weekday(value: str) -> int:
    for number, name in enumerate(WEEKDAYS):
        if len(value) >= 2 and name.startswith(value.lower()):
            return number
    raise ValueError("a weekday such as monday")


def weekdays(value: str) -> frozenset[int]:
    days: set[int] = set()
    for item in value.replace(",", " ").split() or [""]:
        first, _, last = item.partition("-")
        try:
            start, end = weekday(first), weekday(last or first)
        except ValueError:
            raise ValueError("weekdays or ranges of them") from None
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return frozenset(days)


def country(value: str) -> str:
    if not (len(value) == 2 and value.isascii() and value.isalpha()):
        raise ValueError("a two-letter country code such as GB")
    return value.upper()


def _clock_time(value: str) -> time:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]|24(?!:?[0-5]?[1-9]))(?::([0-5][0-9]))?(?::00)?", value)
    if not found:
        raise ValueError("a time such as 07:30")
    return time(int(found[1]) % 24, int(found[2] or 0))


def hours(value: str) -> tuple[time, time]:
    with suppress(ValueError):
        start, end = (_clock_time(part.strip()) for part in re.split("[-–,]", value))
        if start < end or end == time.min:
            return start, end
    raise ValueError("hours within one day, such as 09:00-18:00")


def hours_by_weekday(value: str) -> tuple[tuple[int, tuple[time, time]], ...]:
    found: dict[int, tuple[time, time]] = {}
    try:
        for item in re.split("(?<=[0-9]) *[,;]", value):
            days, *clocks = re.split("(?=[0-9])", item, maxsplit=1)
            found |= dict.fromkeys(weekdays(days), hours("".join(clocks)))
    except ValueError:
        raise ValueError("weekdays with their hours, such as mon,wed 09:00-16:45, fri 09:00-13:00") from None
    return tuple(sorted(found.items()))


def _number_up_to(most: int) -> Callable[[str], int]:
    def read(value: str) -> int:
        if not re.fullmatch("[0-9]{1,4}%?", value) or int(value.rstrip("%")) > most:
            raise ValueError(f"a whole number from 0 to {most}")
        return int(value.rstrip("%"))

    return read


def seconds(value: str) -> int:
    if not re.fullmatch("[0-9]{1,3}", value) or not 1 <= int(value) <= 600:
        raise ValueError("a whole number of seconds from 1 to 600")
    return int(value)


def terms(value: str) -> tuple[str, ...]:
    return command(value, "the words of a filter")


def command(value: str, what: str = "a command") -> tuple[str, ...]:
    import shlex

    with suppress(ValueError):
        if words := shlex.split(value):
            return tuple(words)
    raise ValueError(f"{what}, quoted as in a shell")


KEYS = {
    "timezone": Key(zone, "TZ, else the system's", "Your zone, such as Europe/Berlin"),
    "language": Key(OneOf("en", "zh"), "the locale's", "Language of receipts, questions and the day: en or zh"),
    "date_order": Key(OneOf("mdy", "dmy", "ymd"), "the locale's", "How 3/4 is read: mdy, dmy or ymd"),
    "week_start": Key(weekday, "monday", "First day of the week"),
    "workdays": Key(weekdays, "mon-fri", "Days you work, such as mon-thu,sat"),
    "country": Key(country, "the locale's", "Whose public holidays are meant, such as GB"),
    "work_hours": Key(hours, "09:00-18:00", "When work is planned on a workday"),
    "weekday_hours": Key(hours_by_weekday, "none", "Workdays with other hours, such as mon,wed 9-16:45, fri 9-13"),
    "personal_hours": Key(hours, "18:00-21:00", "When personal tasks are planned on a workday"),
    "day_off_hours": Key(hours, "10:00-18:00", "When personal tasks, and work that must, are planned on a day off"),
    "holidays_off": Key(Switch("on", "off"), "on", "Whether your country's public holidays are days off: on or off"),
    "lunch_hours": Key(hours, "12:00-14:00", "The hours inside which lunch is kept free"),
    "lunch_minutes": Key(_number_up_to(240), "45", "How long lunch is; 0 for none"),
    "meeting_gap": Key(_number_up_to(120), "0", "How many minutes stay free after a meeting"),
    "unplanned_percent": Key(_number_up_to(90), "25", "How much of the free time stays unplanned"),
    "plan_at": Key(_clock_time, "07:00", "From when `tick` makes the morning plan"),
    "remind_minutes": Key(_number_up_to(1440), "10", "How long before a fixed time, less travel, you are reminded"),
    "notify_command": Key(command, "a desktop notification", "Sends a reminder; gets its title and text as arguments"),
    "on_capture": Key(command, "none", "Runs after a capture, with JSON on stdin"),
    "on_done": Key(command, "none", "Runs after a commitment is completed, with JSON on stdin"),
    "on_plan": Key(command, "none", "Runs after `plan` and the morning plan, with JSON on stdin"),
    "hook_timeout": Key(seconds, "10", "After how many seconds a hook is stopped"),
    "keep_inputs_days": Key(_number_up_to(9999), "for ever", "After how many days `tick` erases raw inputs"),
    "keep_history_days": Key(_number_up_to(9999), "for ever", "After how many days `tick` erases history"),
    "key_store": Key(OneOf(*KeyStore), "keychain", "Where a new vault keeps its key: keychain, passphrase or file"),
    "warm_start": Key(Switch("on", "off"), "on", "Whether commands start from a loaded process on Linux: on or off"),
    "theme": Key(OneOf("dark", "light"), "dark", "The dashboard's colours: dark or light"),
}
# The [keys] table: each entry is an action of the dashboard, which knows the names.
BINDING = "keys."
# The [filters] table: each entry is the words that @NAME stands for.
FILTER = "filters."


def written(path: Path) -> dict[str, str]:
    """Each key in the file with its value as text, unchecked."""
    with _naming(path):
        return _parsed(text(path))


def load(path: Path) -> dict[str, Any]:
    with _naming(path):
        return _checked(text(path))


def change(path: Path, key: str, value: str | None) -> None:
    """Set a key, or with None remove it. Comments and other keys stay as they are."""
    import tomlkit

    present = key in written(path)
    document = tomlkit.parse(text(path))
    section, _, name = key.partition(".")
    table, name = (document.setdefault(section, {}), name) if _is_in_a_table(key) else (document, key)
    if not isinstance(table, dict):
        raise ConfigError(f"{path}: {section} must be a table. Mend it with `aldus config edit`.")
    if value is not None:
        read(key, value)
        table[name] = value
    elif present:
        del table[name]
    else:
        check_key(key)
    _write(path, tomlkit.dumps(document))


def replace(path: Path, content: str) -> None:
    _checked(content)
    _write(path, content)


def text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from None


def check_key(key: str) -> None:
    if key.startswith(FILTER) and not (key == key.lower() and re.fullmatch(r"filters\.\w[\w-]*", key)):
        raise ConfigError(f"A filter's name is lower-case letters, digits, - and _, not “{key.removeprefix(FILTER)}”.")
    if key not in KEYS and not _is_in_a_table(key):
        from difflib import get_close_matches

        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(key, KEYS, 1))
        raise ConfigError(f"There is no setting “{key}”.{hint or ' `aldus config` lists them.'}")


def saved_filters(values: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(FILTER): value for key, value in values.items() if key.startswith(FILTER)}


def _is_in_a_table(key: str) -> bool:
    return key.startswith((BINDING, FILTER))


def read(key: str, value: str) -> Any:
    check_key(key)
    if key.startswith(BINDING):
        return value.strip()
    try:
        return (terms if key.startswith(FILTER) else KEYS[key].read)(value.strip())
    except ValueError as error:
        raise ConfigError(f"{key} must be {error}, not “{value}”.") from None


def _checked(content: str) -> dict[str, Any]:
    return {key: read(key, value) for key, value in _parsed(content).items()}


def _parsed(content: str) -> dict[str, str]:
    if not content:
        return {}
    import tomllib

    try:
        values = tomllib.loads(content.encode().decode())
    except UnicodeEncodeError:
        raise ConfigError("It is not UTF-8 text.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"It is not valid TOML: {error}.") from None
    for section in ("keys", "filters"):
        if isinstance(values.get(section), dict):
            values |= {f"{section}.{name}": value for name, value in values.pop(section).items()}
    return {key: _joined(key, value) if isinstance(value, list) else str(value) for key, value in values.items()}


def _joined(key: str, items: list[object]) -> str:
    if key.startswith(FILTER) or (key in KEYS and KEYS[key].read is command):
        import shlex

        return shlex.join(map(str, items))
    return ",".join(map(str, items))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{path}: {error} Mend it with `aldus config edit`.") from None


def _write(path: Path, content: str) -> None:
    from aldus_cli.store.files import write_atomically

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A config is often a link into a folder of dotfiles.
    write_atomically(path.resolve(), content.encode())
