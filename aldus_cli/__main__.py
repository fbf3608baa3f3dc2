import gc


def main() -> None:
    # A command is over in a moment, and collecting while its modules load would take a tenth of that.
    gc.set_threshold(100_000)
    from aldus_cli.cli import entry

    entry.main()


if __name__ == "__main__":
    main()
