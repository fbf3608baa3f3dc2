"""Commands, undo and redo in any order, against a model that is a dictionary and a list of what was written to it."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from eval.stress import inspecting
from eval.stress.processes import Place, here, must
from eval.stress.report import Report

Field = tuple[int, str]  # a record's id and a name. Each tag and each note is a field of its own.

RUNS, STEPS = 60, 40
_PICKS = st.integers(0, 11)
_CLOSED = {"done": "completed", "cancel": "cancelled", "reopen": None}
_VALUES = {"title": ("Sand it", "Oil it"), "minutes": (20, 45), "deadline": ("2026-03-13", "2026-04-01")}
_EDITS = st.sampled_from([(name, value) for name, values in _VALUES.items() for value in values])


@dataclass
class Entry:
    number: int
    old: dict[Field, Any]
    new: dict[Field, Any]
    made: int | None
    undone: bool = False

    def rests_on(self, earlier: "Entry") -> bool:
        return any(field in earlier.new or field[0] == earlier.made for field in self.new)


class Commands(RuleBasedStateMachine):
    def __init__(self, place: Place, counts: Counter[str]) -> None:
        super().__init__()
        place.load("empty")
        self.place, self.counts = place, counts
        self.fields: dict[Field, Any] = {}
        self.ids: list[int] = []
        self.log: list[Entry] = []
        self.redoable: list[Entry] = []
        counts["runs"] += 1

    @initialize()
    def begin(self) -> None:
        """With some history, since the first runs that Hypothesis makes do next to nothing."""
        self.capture()
        self.edit([0], ("minutes", 20))
        self.undo_by_number(0)
        self.go_back_and_forth(2, None)

    @rule()
    def capture(self) -> None:
        title = f"Buy {'xyz'[len(self.ids) % 3] * 3}{len(self.ids)}q"
        [made] = must("capture", "--literal", "--as", "commitment", title, "--json")["commitments"]
        assert made["id"] > max(self.ids, default=0), "an id came again"
        self.ids.append(number := made["id"])
        self.counts["commands"] += 1
        self._log({(number, "there"): True, (number, "title"): title}, made=number)

    @rule(picks=st.lists(_PICKS, min_size=1, max_size=2), edit=_EDITS)
    def edit(self, picks: list[int], edit: tuple[str, Any]) -> None:
        self._command("edit", picks, {edit[0]: edit[1]}, f"--{edit[0]}", edit[1])

    @rule(pick=_PICKS, tag=st.sampled_from(("red", "blue")), adds=st.booleans())
    def tag(self, pick: int, tag: str, adds: bool) -> None:
        self._command("edit", [pick], {f"#{tag}": adds or None}, "--tag" if adds else "--untag", tag)

    @rule(pick=_PICKS)
    def note(self, pick: int) -> None:
        self._command("note", [pick], {f"note {len(self.log)}": True}, f"note {len(self.log)}")

    @rule(picks=st.lists(_PICKS, min_size=1, max_size=2), verb=st.sampled_from(list(_CLOSED)))
    def close_or_reopen(self, picks: list[int], verb: str) -> None:
        fits = all(bool(self.fields.get((number, "closed"))) == (verb == "reopen") for number in self._ids(picks))
        self._command(verb, picks, {"closed": _CLOSED[verb]}, fits=fits)

    @rule(pick=_PICKS)
    def delete(self, pick: int) -> None:
        self._command("delete", [pick], {"there": None})

    @rule(times=st.integers(1, 3))
    def undo(self, times: int) -> None:
        for _ in range(times):
            self._undo(next((entry for entry in reversed(self.log) if not entry.undone), None))

    @rule(pick=_PICKS)
    def undo_by_number(self, pick: int) -> None:
        entry = self.log[pick % len(self.log)]
        self._undo(entry, entry.number)

    @rule(times=st.integers(1, 3))
    def redo(self, times: int) -> None:
        for _ in range(times):
            if self._run(bool(self.redoable), "redo"):
                entry = self.redoable.pop()
                entry.undone, self.fields = False, self.fields | entry.new
                self.counts["redos"] += 1

    @rule(times=st.integers(1, 4), pick=st.none() | _PICKS)
    def go_back_and_forth(self, times: int, pick: int | None) -> None:
        """Any command ends the chance to redo, so by luck alone there would be few."""
        self.undo(times)
        if pick is not None:
            self.undo_by_number(pick)
        self.the_vault_is_as_the_model()
        self.redo(times)

    @invariant()
    def the_vault_is_as_the_model(self) -> None:
        wanted = {at: value for at, value in self.fields.items() if value and self.fields[at[0], "there"]}
        assert (found := _fields()) == wanted, f"they differ in {set(found.items()) ^ set(wanted.items())}"

    def teardown(self) -> None:
        assert not (wrong := list(inspecting.unsound(self.place.home))), wrong

    def _ids(self, picks: list[int]) -> list[int]:
        return sorted({self.ids[-1 - pick % len(self.ids)] for pick in picks})

    def _command(self, verb: str, picks: list[int], values: dict[str, Any], *rest: object, fits: bool = True) -> None:
        """It takes all of its records or none."""
        ids = self._ids(picks)
        if self._run(fits and all(self.fields[number, "there"] for number in ids), verb, *ids, *rest):
            self._log({(number, name): value for number in ids for name, value in values.items()})

    def _undo(self, entry: Entry | None, *number: int) -> None:
        later = [one for one in self.log if entry and one.number > entry.number and not one.undone]
        is_free = entry and not entry.undone and not any(one.rests_on(entry) for one in later)
        if self._run(bool(is_free), "undo", *number) and entry:
            entry.undone, self.fields = True, self.fields | entry.old
            self.redoable.append(entry)
            self.counts["undos"] += 1

    def _run(self, is_allowed: bool, *args: object) -> bool:
        outcome = here(*args)
        assert outcome.code == (0 if is_allowed else 1), f"{args}: {outcome}"
        self.counts.update({"commands": 1, "rightly refused": not is_allowed})
        return is_allowed

    def _log(self, written: dict[Field, Any], made: int | None = None) -> None:
        if new := {field: value for field, value in written.items() if self.fields.get(field) != value}:
            old = {field: self.fields.get(field) for field in new}
            self.log.append(Entry(must("log", "--json")[0]["id"], old, new, made))
            self.fields, self.redoable = self.fields | new, []


def _fields() -> dict[Field, Any]:
    export, found = must("export", "--json"), {}
    numbers = {row["id"]: row["number"] for row in export["tables"]["record"]}
    notes = [(numbers[row["record"]], row["text"]) for row in export["tables"]["note"] if not row["deleted_at"]]
    for one in export["commitments"]:
        named = {name: one[name] for name in _VALUES} | {"closed": one["closed_at"] and one["status"]}
        marks = ("there", *(f"#{tag}" for tag in one["tags"]), *(text for of, text in notes if of == one["id"]))
        found |= {(one["id"], name): value for name, value in (named | dict.fromkeys(marks, True)).items() if value}
    return found


def stress(root: Path, report: Report) -> None:
    place = Place(root)
    place.call(partial(must, "log"))
    place.save("empty")
    counts, wrong = place.call(partial(_explore, place, report))
    report.counts.update(counts)
    report.add("against the model", wrong)


def _explore(place: Place, report: Report) -> tuple[Counter[str], list[str]]:
    counts = Counter[str]()
    sizes = settings(
        max_examples=4 if report.short else RUNS,
        stateful_step_count=15 if report.short else STEPS,
        phases=(Phase.generate,) if report.short else (Phase.generate, Phase.shrink),
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    try:
        run_state_machine_as_test(seed(report.seed)(lambda: Commands(place, counts)), settings=sizes)
    except AssertionError as error:
        return counts, ["\n".join([str(error), *getattr(error, "__notes__", ())])]
    return counts, []
