"""Add what is new in the interface to tests/promises/interface.txt. Nothing is ever removed from it."""

from eval.promises import commands, library, outputs, pin, servers


def offered() -> set[pin.Item]:
    return {*commands.items(), *outputs.items(), *servers.tools(), *servers.routes(), *library.items(pin.read())}


if __name__ == "__main__":
    print(f"Pinned {pin.extend(offered())} new items.")
