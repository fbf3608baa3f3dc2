"""The text of docs/settings.md, from the tables that the program itself reads."""

from collections.abc import Iterable
from dataclasses import fields

from aldus_tui.actions import ACTIONS

from aldus_cli import config
from aldus_cli.features.llm.policy import Limits

# A test fails when aldus_cli/settings.py reads a variable that is not here.
VARIABLES = {
    "ALDUS_HOME": "One folder for the config and the vault, in place of the platform's folders",
    "ALDUS_KEY_STORE": "`keychain`, `passphrase` or `file`, for a vault that is being made. It wins over `key_store`",
    "ALDUS_PASSPHRASE": "The passphrase of the vault or of a backup, when nobody is there to type it",
    "ALDUS_NEW_PASSPHRASE": "The passphrase that `key passphrase`, `key move` or `key recover` is to set",
    "ALDUS_NOW": "Fixes the clock. ISO 8601, in local time unless it has an offset",
    "ALDUS_HOOK": "Set for a [hook](hooks.md), to the event's name. While it is set, no hook runs and no vault is made",
    "ALDUS_SCHEDULED": "Set in the [scheduled job](reminders.md#the-scheduled-job), so that an idle tick ends at once",
    "ALDUS_NO_DAILY_COPY": "While it is set, only `tick` makes the [daily copy](backups.md#local-copies). For a "
    "scratch vault",
    "ALDUS_WARM": "With 0, commands neither use nor start the [warm process](shell.md#the-warm-start)",
    "ANTHROPIC_API_KEY OPENAI_API_KEY": "Sent only to that provider, once its [model](models.md#keys) is turned on",
    "TMPDIR": "Holds the warm process's socket when `XDG_RUNTIME_DIR` is not set",
    "HF_ENDPOINT": "A mirror from which `semantic on` downloads its model",
    "TZ": "Your zone, unless `timezone` is set: a name, a path or a POSIX rule",
    "LC_ALL LC_MESSAGES LC_TIME LANG": "The locale. `LC_MESSAGES` gives the default `language`, and `LC_TIME` the "
    "default `date_order` and `country`",
    "VISUAL EDITOR": "Your editor; the first that is set",
    "NO_COLOR": "Turns colour off",
    "TERM": "`dumb` turns off colour and the dashboard",
    "XDG_CONFIG_HOME XDG_DATA_HOME": "Hold the `aldus` folders of the config and the vault, without `ALDUS_HOME`",
    "XDG_RUNTIME_DIR": "Where an editor's buffer is put, and where the session bus is looked for",
    "DBUS_SESSION_BUS_ADDRESS": "The bus of the keychain and of desktop notifications",
    "PYTHON_KEYRING_BACKEND": "Another `keyring` backend for the `keychain` store",
    "COMPUTERNAME": "On Windows, the device's name in the log",
}
MODEL_LIMITS = {
    "level": "How much is [masked](models.md#what-leaves)",
    "daily_tokens": "Tokens in and out, a day. Past it, work waits for tomorrow",
    "concurrent_calls": "Calls at once, over all processes",
    "input_tokens": "One request. Context is left out to fit; your text is refused whole, never cut",
    "output_tokens": "One answer",
    "timeout_seconds": "One call",
}
PAGE = """\
# Settings

`make generated` writes this page from the code.

## config.toml

```sh
aldus config set workdays mon-thu   # checks the value before writing it
aldus config unset workdays
aldus config path                   # ~/.config/aldus/config.toml on Linux
```

`aldus config` lists each setting's value. An unknown key is an error, so that a typo does not pass unnoticed.

{keys}

## Environment

{variables}

## Model limits

These are kept in the vault, and changed with `aldus model set NAME VALUE`.

{limits}

## Dashboard keys

`aldus config set keys.ACTION KEYS` binds others. Where two actions share a key, the row under the cursor decides.

{actions}
"""


def page() -> str:
    keys = [(f"`{name}`", _expected(key), key.default, key.help) for name, key in config.KEYS.items()]
    keys += [
        (f"`{config.FILTER}NAME`", "the words of a filter", "none", "A [saved filter](shell.md#saved-filters)"),
        (f"`{config.BINDING}ACTION`", "keys such as x or ctrl+n, or none", "[below](#dashboard-keys)", "A binding"),
    ]
    limits = [
        (f"`{one.name}`", "{:,} to {:,}".format(*one.metadata["range"]), f"{one.default:,}", MODEL_LIMITS[one.name])
        for one in fields(Limits)
    ]
    actions = [(f"`{one.name}`", _spans(one.keys) or "none", one.group, one.help) for one in ACTIONS.values()]
    return PAGE.format(
        keys=_table(("Key", "Type", "Default", "Meaning"), keys),
        variables=_table(("Variable", "Meaning"), ((_spans(names.split()), text) for names, text in VARIABLES.items())),
        limits=_table(("Name", "Range", "Default", "Limits"), limits),
        actions=_table(("Action", "Default", "Group", "Does"), actions),
    )


def _expected(key: config.Key) -> str:
    """A key's reader refuses an empty value by saying what it takes."""
    try:
        key.read("")
    except ValueError as error:
        return str(error)
    raise AssertionError(f"{key} takes an empty value, so its type is unknown")


def _spans(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in (heads, *rows))
    return "\n".join([head, "|---" * len(heads) + "|", *body])
