from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from aldus_cli.model.frozen import frozen


@pytest.mark.parametrize("define", [frozen, dataclass(frozen=True)])
def test_it_behaves_as_a_frozen_dataclass_does(define):
    @define
    class Pair:
        name: str
        secret: str = field(default="", repr=False)
        note: str = field(default="", compare=False)

    @define
    class Longer(Pair):
        size: int = 0

    one = Pair("a", "b", "c")
    assert repr(one) == f"{Pair.__qualname__}(name='a', note='c')"
    assert len({one, replace(one, note="d"), replace(one, secret="d")}) == 2
    assert Longer("a") == Longer("a") != Longer("a", size=1)
    assert Pair("a") != Longer("a")
    assert one != ("a", "b")
    with pytest.raises(FrozenInstanceError):
        one.name = "d"
