import gc
import sys


def main() -> None:
    # A command is over in a moment, and collecting while its modules load would take a tenth of that.
    gc.set_threshold(100_000)
    if sys.argv[1:] == ["tick"]:
        from aldus_cli.features.jobs import lull

        if lull.holds():
            return
    if sys.platform == "linux":
        from aldus_cli.cli.warm.client import hand_over

        hand_over(sys.argv[1:])
    from aldus_cli.cli import entry

    entry.main()


if __name__ == "__main__":
    main()
