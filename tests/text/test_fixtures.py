import json
from pathlib import Path

import pytest

from eval import cases
from eval.harness import DEFAULT_NOW, bench

CASES = [case for path in sorted(Path(cases.__file__).parent.glob("fixtures/*.jsonl")) for case in cases.load(path)]


@pytest.fixture(scope="module")
def opened():
    with bench() as vault:
        yield vault


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_fixture_holds(opened, case):
    receipt = opened.dry_run(case["text"], case.get("now", DEFAULT_NOW))
    assert cases.broken(case["expect"], receipt) == [], receipt


@pytest.mark.parametrize(
    "case", [{"text": "x", "expect": {"tpye": "thought"}}, {"text": "x", "when": 1, "expect": {"count": 0}}]
)
def test_an_unknown_key_fails(tmp_path, case):
    (tmp_path / "case.jsonl").write_text(json.dumps(case))
    with pytest.raises(ValueError, match="unknown keys"):
        cases.load(tmp_path / "case.jsonl")


def test_a_property_that_does_not_hold_is_named(opened):
    expect = {"type": "commitment", "deadline": "2026-03-14", "keeps": "ink", "drops": "ink", "repeats": True}
    assert cases.broken(expect, opened.dry_run("Buy ink by Friday")) == ["deadline", "drops", "repeats"]
