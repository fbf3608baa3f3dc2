"""The colours. Drawing names a tone, and the theme in force says what it looks like."""

from rich.theme import Theme as Tones
from textual.theme import Theme

_DARK = {
    "background": "#15181f",
    "surface": "#1c2029",
    "panel": "#262c38",
    "foreground": "#d9dee8",
    "primary": "#7fb4f5",
    "accent": "#c6a3f5",
    "success": "#8fd19e",
    "warning": "#efbd6e",
    "error": "#f28b95",
}
_LIGHT = {
    "background": "#fbfaf6",
    "surface": "#f2f0e9",
    "panel": "#e5e2d8",
    "foreground": "#252a33",
    "primary": "#1c5fb0",
    "accent": "#7540b5",
    "success": "#22703a",
    "warning": "#935a00",
    "error": "#b3263a",
}
_SHADES = {
    "dark": {"muted": "#8c96a8", "faint": "#475064", "cursor": "#2b3850", "resting": "#1f2430"},
    "light": {"muted": "#626a78", "faint": "#b9b6ab", "cursor": "#d6e4f7", "resting": "#efede5"},
}
_WITHOUT_COLOUR = {
    **dict.fromkeys(("id", "good", "meeting", "resting"), "none"),
    **dict.fromkeys(("muted", "faint"), "dim"),
    **dict.fromkeys(("key", "heading", "risk", "error", "present"), "bold"),
    **dict.fromkeys(("cursor", "tab"), "reverse"),
    "match": "bold underline",
}


def textual_theme(name: str) -> Theme:
    if name == "plain":
        colours = dict.fromkeys(_DARK, "ansi_default")
        lines = dict.fromkeys(("edge", "quiet", "ansi-background", "ansi-foreground"), "ansi_default")
        cursor = {"input-cursor-text-style": "reverse"}
        return Theme(name=name, ansi=True, variables=lines | cursor, **colours)  # type: ignore[arg-type]
    variables = {"edge": _SHADES[name]["faint"], "quiet": _SHADES[name]["muted"]}
    colours = _DARK if name == "dark" else _LIGHT
    return Theme(name=name, dark=name == "dark", variables=variables, **colours)  # type: ignore[arg-type]


def tones(name: str) -> Tones:
    if name == "plain":
        return Tones(_WITHOUT_COLOUR)
    colour, shade = _DARK if name == "dark" else _LIGHT, _SHADES[name]
    return Tones(
        {
            "muted": shade["muted"],
            "faint": shade["faint"],
            "cursor": f"on {shade['cursor']}",
            "resting": f"on {shade['resting']}",
            "id": colour["primary"],
            "key": f"bold {colour['primary']}",
            "tab": f"bold {colour['background']} on {colour['primary']}",
            "heading": f"bold {colour['accent']}",
            "meeting": colour["accent"],
            "good": colour["success"],
            "present": f"bold {colour['success']}",
            "risk": colour["warning"],
            "error": colour["error"],
            "match": f"bold underline {colour['warning']}",
        }
    )
