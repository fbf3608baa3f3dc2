"""What the tests of `aldus key` share."""

import json

from tests.support.driver import Driver

STORES = ("keychain", "passphrase", "file")


def stocked(sh, store):
    """Makes a vault with one commitment, and returns a quicker driver for it."""
    sh.env |= {"ALDUS_KEY_STORE": store, "ALDUS_PASSPHRASE": "plum"}
    cli = Driver(sh.root)
    cli.env = dict(sh.env)
    cli("capture", "Buy stamps")
    return cli


def titles(driver):
    return sorted(record["title"] for record in driver.json("list"))


def files(driver):
    return {path: path.read_bytes() for path in driver.home.rglob("*") if path.is_file() and path.suffix != ".lock"}


def entries(keychain):
    return list(keychain.collection().search_items({"service": "aldus"}))


def stores_holding_a_key(driver, keychain):
    wrapped = json.loads((driver.home / "vault.header").read_text())["wrapped_key"]
    key_files = list(driver.home.glob("*vault.key*"))
    return ["keychain"] * len(entries(keychain)) + ["passphrase"] * bool(wrapped) + ["file"] * len(key_files)
