"""Whatever a release stored opens whole. A failure here is mended in the code, never in `stored/`."""

import json
import shutil

import pytest

from aldus_cli import Aldus, __version__, settings
from eval import release
from eval.promises.contents import lost, missing
from eval.promises.stored import STORED


class Release:
    def __init__(self, folder, cli):
        self.folder, self.cli = shutil.copytree(folder, cli.root / "stored"), cli
        self.record = json.loads((folder / "contents.json").read_bytes())
        cli.at(self.record["now"])

    def install(self, header=None, *, sealed=False):
        """Git keeps no modes, so they are set as Aldus made them. With another header there is no key file."""
        home = shutil.copytree(self.folder / "home", self.cli.home)
        for path in (home, *home.rglob("*")):
            path.chmod(0o700 if path.is_dir() else 0o600)
        if not sealed:
            shutil.rmtree(home / "vault.sealed")
        if header:
            shutil.copyfile(self.folder / f"{header}.header", home / "vault.header")
            (home / "vault.key").unlink()

    def lost(self, *parts):
        holds = self.record["holds"]
        return [loss for part in parts or holds for loss in lost(self.cli, holds[part])]

    def lost_of_a_sample(self):
        return lost(self.cli, self.record["found"])

    def configure(self):
        self.cli.home.mkdir(mode=0o700)
        shutil.copy(self.folder / "home" / "config.toml", self.cli.home)


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def old(request, cli):
    return Release(request.param, cli)


def test_this_release_has_stored_its_files():
    assert (STORED / __version__ / "contents.json").exists(), "Run `python -m eval.release`."


def test_the_vault_opens_whole_with_its_key_file(old):
    old.install()
    assert old.lost() == []
    assert old.lost_of_a_sample() == []


def test_the_vault_opens_with_its_passphrase(old, cli):
    old.install("passphrase")
    cli("list", code=3)
    cli.env["ALDUS_PASSPHRASE"] = old.record["passphrase"]
    assert old.lost_of_a_sample() == []


def test_the_vault_opens_with_its_keychain_entry(old, cli, keychain):
    old.install("keychain")
    cli.env |= keychain.env
    cli("list", code=3)
    for entry in old.record["keychain"]:
        keychain.collection().create_item("Aldus", entry["attributes"], entry["secret"].encode())
    assert old.lost_of_a_sample() == []


def test_the_recovery_code_replaces_the_key_and_the_header(old, cli):
    old.install()
    for name in ("vault.key", "vault.header"):
        (cli.home / name).unlink()
    cli("key", "recover", old.record["recovery_code"], "--store", "file")
    assert old.lost_of_a_sample() == []


def test_the_sealed_capture_is_filed_once_as_of_the_day_it_was_typed(old, cli):
    old.install(sealed=True)
    sealed = old.record["sealed"]
    assert cli.json("key")["sealed"] == 1
    [filed] = cli.at("2026-03-20T10:00").json("list", sealed["title"])
    assert list(missing(sealed, filed)) == []
    assert cli.json("key")["sealed"] == 0


def test_the_backup_restores_whole_on_a_new_machine(old, cli):
    old.configure()
    cli.env["ALDUS_PASSPHRASE"] = old.record["passphrase"]
    cli("restore", old.folder / "backup.aldus", "--yes")
    assert old.lost("export", "backup") == []
    assert old.lost_of_a_sample() == []


def test_the_export_imports_whole_into_a_new_vault(old, cli):
    old.configure()
    cli("import", old.folder / "export.json")
    assert old.lost("export") == []
    assert old.lost_of_a_sample() == []


def test_the_config_loads_with_its_values(old, cli):
    old.configure()
    assert list(missing(old.record["config"], cli.json("config"))) == []
    loaded = settings.load(env=cli.env | {"TZ": "UTC"})
    assert str(loaded.zone) == old.record["config"]["timezone"]
    assert "-".join(f"{end:%H:%M}" for end in loaded.hours.working) == old.record["config"]["work_hours"]


def test_the_last_change_can_be_undone(old, cli):
    old.install()
    assert lost(cli, old.record["undone"]) != []
    cli("undo")
    assert lost(cli, old.record["undone"]) == []


def test_the_waiting_action_can_be_approved(old, cli):
    old.install()
    [action] = cli.json("approve")
    assert cli.json("approve", action["id"])["changeset"] == cli.json("log")[0]["id"]
    assert set(action["targets"]).isdisjoint(cli.ids("list", "--all"))


def test_the_token_is_still_accepted(old, cli):
    old.install()
    with Aldus.open(settings=settings.load(env=cli.env)) as aldus:
        assert aldus.tokens.holder(old.record["token"]).role == "owner"


def test_doctor_misses_only_the_cron_job(old, cli):
    old.install()
    unwell = [check for check in cli.json("doctor") if check["status"] in ("warning", "failed")]
    assert [check for check in unwell if check["name"] != "cron"] == []


def test_a_changed_vault_shows_as_a_loss(old, cli):
    old.install()
    cli("edit", 1, "--untag", "urgent")
    assert lost(cli, {"show 1": old.record["holds"]["export"]["show 1"]}) == ["/show 1/tags/0 is gone"]


@pytest.mark.parametrize(
    ("now", "losses"),
    [
        ([{"id": 3}, {"id": 2, "new": 0}, {"id": 1, "tags": ["b", "a", "a"]}], []),
        ([{"id": 1, "tags": ["a", "a"]}], ["/1 is gone"]),
        ([{"id": 1, "tags": ["a"]}, {"id": 2}], ["/0/tags/1 is gone"]),
        ([{"id": 1}, {"id": 2}], ["/0/tags is gone"]),
        ([{"id": 1, "tags": ["a", "a"]}, {"id": "2"}], ["/1/id was 2 and is '2'"]),
    ],
)
def test_the_comparison_allows_growth_and_no_loss(now, losses):
    assert list(missing([{"id": 1, "tags": ["a", "a"]}, {"id": 2}], now)) == losses


def test_a_stored_set_is_not_overwritten_unasked(tmp_path):
    (tmp_path / __version__).mkdir()
    with pytest.raises(SystemExit, match="--replace"):
        release.main(["--into", str(tmp_path)])
    assert list((tmp_path / __version__).iterdir()) == []


def test_an_old_wait_has_that_kind_until_it_is_undone(cli):
    old = Release(STORED / "0.1.0", cli)
    old.install()
    everything = old.cli.json("list", "--all")
    assert {(one["kind"], bool(one["waiting_on"])) for one in everything} == {("task", False), ("wait", True)}
    [parked] = [one["id"] for one in everything if one["title"] == "Get the roof quote"]
    [change] = [one["id"] for one in old.cli.json("log", parked) if "waiting" in one["summary"]]
    old.cli("undo", change)
    assert [old.cli.json("show", parked)[name] for name in ("kind", "waiting_on")] == ["task", None]
    old.cli("redo")
    assert old.cli.json("show", parked)["kind"] == "wait"
