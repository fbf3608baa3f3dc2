"""What surrounds a vault, and needs none to be open: the config, the cron job, `doctor` and `restore`."""

from pathlib import Path

from aldus_cli import config
from aldus_cli import settings as environment
from aldus_cli.features.doctor import Check, examine
from aldus_cli.features.jobs.cron import Cron, CronStatus
from aldus_cli.model.errors import AldusError, VaultLocked
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store.backups.archive import Archive, Keys
from aldus_cli.store.backups.restore import Restore, restoring


class Installation:
    def __init__(self, home: environment.Home, settings: Settings | None, prompts: Prompts) -> None:
        self._home, self._given, self._prompts = home or (settings.data_dir if settings else None), settings, prompts

    def config(self) -> dict[str, str | None]:
        """Every setting as it is written, and None for one that is not."""
        return dict.fromkeys(config.KEYS) | config.written(environment.config_path(self._home))

    def configure(self, key: str, value: str | None) -> None:
        """None goes back to the default. It holds for vaults that are opened from then on."""
        config.change(environment.config_path(self._home), key, value)

    def doctor(self, *, rebuild: bool = False) -> list[Check]:
        try:
            loaded, problem = self._settings(), None
        except AldusError as error:
            loaded, problem = environment.load(self._home, with_config=False), error
        return examine(loaded, self._prompts, Cron(loaded).status(), problem, rebuild=rebuild)

    def restore(
        self, file: str | Path, passphrase: str | None = None, *, despite_purge: bool = False, dry_run: bool = False
    ) -> Restore:
        """A backup takes its passphrase, and a local copy none."""

        def unlock(archive: Archive) -> Keys:
            if not passphrase:
                raise VaultLocked("That backup needs its passphrase.")
            return archive.unlock(passphrase)

        with restoring(self._settings(), self._prompts, Path(file), unlock, despite_purge=despite_purge) as pending:
            return pending.preview() if dry_run else pending.run()

    def cron_status(self) -> CronStatus:
        return Cron(self._settings()).status()

    def install_cron(self) -> CronStatus:
        own = {"ALDUS_HOME": str(self._settings().data_dir)} if self._home else {}
        Cron(self._settings()).install(environment.for_cron() | own)
        return self.cron_status()

    def remove_cron(self) -> CronStatus:
        Cron(self._settings()).remove()
        return self.cron_status()

    def _settings(self) -> Settings:
        return self._given or environment.load(self._home)
