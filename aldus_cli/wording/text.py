"""The user's text, made safe for a terminal."""

_BIDI = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_VISIBLE = {
    **{code: chr(0x2400 + code) for code in range(0x20)},
    **{code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *_BIDI)},
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **dict.fromkeys(map(ord, "\n\u2028\u2029"), " ⏎ "),
    ord("\t"): " ",
}


def visible(text: str) -> str:
    return text if text.isprintable() else text.replace("\r\n", "\n").translate(_VISIBLE)
