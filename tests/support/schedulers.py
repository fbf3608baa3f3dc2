"""Stand-ins for crontab, launchctl and systemctl. The real ones would change the jobs of whoever runs the tests."""

_START = """#!/bin/sh
PATH=/usr/bin:/bin
[ -e "$HOME/deny" ] && { echo "You are not allowed to use this program" >&2; exit 1; }
"""
PROGRAMS = {
    "crontab": """[ "$1" = - ] && exec cat > "$HOME/table"
cat "$HOME/table" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; }
""",
    "launchctl": """mkdir -p "$HOME/loaded"
case "$2" in "gui/$(id -u)" | "gui/$(id -u)/"*) ;; *) exit 64 ;; esac
job="$HOME/loaded/$(basename "${3:-$2}" .plist)"
case "$1" in
  print) [ -e "$job" ] || exit 113 ;;
  enable) ;;
  bootstrap) [ ! -e "$job" ] && cp "$3" "$job" || exit 5 ;;
  bootout) rm "$job" ;;
  *) exit 64 ;;
esac
""",
    "systemctl": """mkdir -p "$HOME/loaded"
case "$1 $2 $3" in
  "--user daemon-reload ") ;;
  "--user enable --now") cp "$HOME/.config/systemd/user/$4" "$HOME/loaded" ;;
  "--user disable --now") [ -e "$HOME/.config/systemd/user/$4" ] && rm -f "$HOME/loaded/$4" ;;
  "--user is-enabled "* | "--user is-active "*) [ -e "$HOME/loaded/$3" ] ;;
  *) exit 64 ;;
esac
""",
}


def script(sh, name, text):
    path = sh.root / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    sh.env["PATH"] = f"{path.parent}:{sh.env['PATH']}"
    return path


def stand_in(sh, name):
    script(sh, name, _START + PROGRAMS[name])


def only(sh, *programs):
    """Leave nothing but these on PATH."""
    for name in programs:
        stand_in(sh, name)
    sh.env["PATH"] = str(sh.root / "bin")
