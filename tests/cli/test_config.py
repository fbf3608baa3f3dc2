import pytest

from aldus_cli import settings


def write(cli, content):
    cli.home.mkdir(exist_ok=True)
    (cli.home / "config.toml").write_bytes(content)


def test_set_keeps_comments_and_takes_effect(cli):
    write(cli, b"# mine\nweek_start = 'sunday'\n")
    cli("config", "set", "timezone", "Asia/Tokyo")
    assert (cli.home / "config.toml").read_text().startswith("# mine\nweek_start = 'sunday'\n")
    shown = cli.json("show", cli.commit("Sand the door", "--window", "next week", "--deadline", "2026-04-01 09:00"))
    assert (shown["window_start"], shown["deadline"]) == ("2026-03-15", "2026-04-01T09:00:00+09:00")
    cli("config", "unset", "timezone")
    assert (cli.json("config")["timezone"], cli("config", "get", "week_start").out) == (None, "sunday\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"timezone = ", "not valid TOML"),
        (b"timezone = 'Mars/Olympus'", "timezone must be a zone"),
        (b"timzone = 'UTC'", "Did you mean timezone?"),
        (b"week_start = 3", "week_start must be a weekday"),
        (b"workdays = []", "workdays must be weekdays"),
        (b"# caf\xe9", "not UTF-8"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(cli, content, message):
    write(cli, content)
    error = cli.error("capture", "Buy stamps")
    assert message in error
    assert "config.toml" in error
    assert not (cli.home / "vault.db").exists()


def test_a_bad_config_can_be_mended_by_the_config_command(sh):
    write(sh, b"timzone = 'UTC'\nweek_start = 3\n")
    sh("config", "unset", "timzone")
    sh.editor("path.write_text(text.replace('= 3', '= \"sun\"'))")
    sh("config", "edit")
    assert sh.json("config")["week_start"] == "sun"
    assert "must be one of" in sh.error("config", "set", "date_order", "dym")


@pytest.mark.parametrize("variable", ["TZ", "ALDUS_NOW", "ALDUS_KEY_STORE"])
def test_a_bad_variable_is_named(cli, variable):
    cli.env[variable] = "some/where"
    assert variable in cli.error("list")


@pytest.mark.parametrize(
    ("locale", "order", "language"),
    [
        ("C", "mdy", "en"),
        ("", "mdy", "en"),
        ("en_US.UTF-8", "mdy", "en"),
        ("en_GB", "dmy", "en"),
        ("zh_CN", "ymd", "zh"),
    ],
)
def test_the_locale_sets_the_defaults(cli, locale, order, language):
    loaded = settings.load(env=cli.env | {"LC_ALL": locale})
    assert (loaded.conventions.date_order, loaded.language) == (order, language)


def test_a_posix_rule_is_a_zone(cli):
    cli.env["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
    assert cli.json("show", cli.commit("Go", "--deadline", "2026-07-01 09:00"))["deadline"].endswith("09:00:00+02:00")


def test_without_aldus_home_the_platform_folders_are_used(sh):
    del sh.env["ALDUS_HOME"]
    sh("config", "set", "country", "gb")
    sh("capture", "Buy stamps")
    assert [path.parent.name for path in (*sh.root.rglob("vault.db"), *sh.root.rglob("config.toml"))] == ["aldus"] * 2
