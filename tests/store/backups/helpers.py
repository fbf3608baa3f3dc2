from contextlib import closing

from aldus_cli.store.database import Vault

PHRASE = "correct horse"
BACKED_UP = ["Buy zebrawood", "Oil the quillon"]
PRESENT = [*BACKED_UP, "Sand the tabletop"]


def titles(driver):
    return sorted(record["title"] for record in driver.json("list"))


def opened(driver, path=None):
    key = bytes.fromhex((driver.home / "vault.key").read_text())
    return closing(Vault(path or driver.home / "vault.db", key))


def flip(path, position):
    content = bytearray(path.read_bytes())
    content[position] ^= 1
    path.write_bytes(content)


def spoil_table(driver, table):
    with opened(driver) as vault:
        page = vault.value("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table])
    flip(driver.home / "vault.db", (page - 1) * 4096 + 2000)


def copies(driver):
    return sorted(path.name for path in (driver.home / "vault.copies").iterdir())


def approved(driver, *command):
    number = driver.json(*command)["id"]
    driver("approve", number)
    driver("approve", number)
