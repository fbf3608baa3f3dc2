"""Terms that say what a record is and not what it says. No text yields one, since none of its terms has a `_`."""

CURRENT = "_current"
LASTING = "_lasting"  # a current memory or decision
BRIEF = "_brief"
LABELLED = "_labelled"  # its text opens with one word and a colon


def of_type(name: str) -> str:
    return f"_{name}"


def of_project(uuid: str) -> str:
    return f"_p{uuid.encode().hex()}"


def of_year(year: int) -> str:
    return f"_y{year}"


def of_month(month: int) -> str:
    return f"_m{month}"


def of_day(month: int, day: int) -> str:
    return f"_d{month}_{day}"
