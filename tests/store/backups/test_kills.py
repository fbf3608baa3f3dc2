import resource
import shutil
import signal
from itertools import count

from tests.store.backups.helpers import BACKED_UP, PRESENT, copies, spoil_table, titles
from tests.store.kills import killed_at


def after_each_kill(sh, *command):
    """Yields once for each step of the command, which starts from the same folder each time."""
    shutil.copytree(sh.home, sh.root / "start")
    for step in count(1):
        if not killed_at(sh, step, *map(str, command)):
            assert step > 3
            return
        assert not any(b"zebrawood" in path.read_bytes() for path in sh.root.rglob("*") if path.is_file())
        yield
        shutil.rmtree(sh.home)
        shutil.copytree(sh.root / "start", sh.home)


def test_a_killed_backup_leaves_the_old_file_or_the_new(sh, cli, file):
    for _ in after_each_kill(sh, "backup", file, "--force"):
        assert cli.json("restore", file, code=1)["unchanged"] in (2, 3)
        assert (titles(cli), copies(cli)) == (PRESENT, [])
    assert not list(sh.root.glob(".*.part"))


def test_a_killed_restore_leaves_the_old_vault_or_the_new(sh, cli, file):
    seen = []
    for _ in after_each_kill(sh, "restore", file, "--yes"):
        seen.append(titles(cli))
        cli("doctor")
        if seen[-1] != PRESENT:
            cli("restore", sh.home / "vault.copies" / copies(cli)[0], "--yes")
            assert (seen[-1], titles(cli)) == (BACKED_UP, PRESENT)
    assert PRESENT in seen
    assert BACKED_UP in seen


def test_a_killed_restore_of_a_damaged_vault_can_be_repeated(sh, cli, file):
    spoil_table(cli, "note")
    broken = (cli.home / "vault.db").read_bytes()
    for _ in after_each_kill(sh, "restore", file, "--yes"):
        cli("restore", file, "--yes")
        assert (titles(cli), cli.commit("Wax the drawer")) == (BACKED_UP, 4)
        assert broken in [path.read_bytes() for path in cli.home.glob("vault.copies/damaged-*.db")]


def test_no_room_changes_nothing(sh, file):
    def cramp():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    before = file.read_bytes()
    sh.error("backup", file, "--force", preexec_fn=cramp)
    sh.error("restore", file, "--yes", preexec_fn=cramp)
    assert (file.read_bytes(), titles(sh), copies(sh)) == (before, PRESENT, [])
