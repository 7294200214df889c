import numpy as np
import pytest

from bughunt.authoring.leash import Endless, Leashed
from bughunt.authoring.mutants import mutants
from bughunt.authoring.probes import probes
from bughunt.sandbox.calls import pack_call, unpack_call

SOURCE = '''
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def margins(y: Array, scores: Array) -> Array:
    """A secret."""
    return y * scores  # another secret


def direction(X: Array, y: Array, scores: Array) -> Array:
    if len(X) == 0:
        raise ValueError("no rows")
    active: Array = margins(y, scores) < 1
    return X.T @ (y * active) - np.sum(X, axis=0)
'''
MUTANTS = mutants(SOURCE, frozenset({"y"}))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("comparison", "scores) <= 1"),
        ("threshold", "scores) < 0.6"),
        ("threshold", "scores) < 0.999"),
        ("sign", "active) + np.sum"),
        ("operator", "return y + scores"),
        ("axis", "axis=1"),
        ("transpose", "return X @ (y"),
        ("reduction", "np.mean(X"),
        ("dropped", "return scores\n"),
        ("added", "y * np.sign(scores)"),
        ("added", "y * expit(scores)"),
        ("swapped", "margins(scores, y)"),
        ("variable", "(scores * active)"),
    ],
)
def test_each_kind_of_slip_is_made_in_the_answer_and_its_helpers(kind, text):
    assert [mutant.kind for mutant in MUTANTS if text in mutant.source][:1] == [kind]


def test_mutants_are_distinct_bare_and_self_contained():
    assert len({mutant.source for mutant in MUTANTS}) == len(MUTANTS)
    for mutant in MUTANTS:
        assert mutant.source != mutant.original
        assert "secret" not in mutant.source and "Array" not in mutant.source
        assert "if len(X) == 0:" in mutant.source
        assert ("import expit" in mutant.source) == ("expit(" in mutant.source)
        compile(mutant.source, "mutant", "exec")


@pytest.mark.parametrize(
    "body",
    [
        "while n: pass",
        "return [0 for _ in itertools.repeat(0, -1 if not n else 10**15)]",
        "for _ in itertools.count(): continue",
    ],
)
def test_a_loop_is_stopped_and_the_next_call_starts_afresh(body):
    code = Leashed(f"import itertools\ndef f(n):\n    if n == 2: return 4\n    {body}", "f", 500)
    with pytest.raises(Endless):
        code(1)
    assert code(2) == 4


def test_probes_fill_the_gaps_and_stay_in_the_domain():
    chance = np.random.default_rng(0)
    calls = []
    for rows in chance.integers(2, 5, 60):
        labels, scores = chance.choice([-1.0, 1.0], rows), chance.choice([-9.0, 0.25, 4.0], rows)
        shares, picks = chance.dirichlet(np.ones(3), rows), chance.integers(0, rows, 2)
        calls.append(pack_call("", [labels, scores, chance.random(rows), shares, picks], {})[0])
    found = [unpack_call(probe.call)[1] for probe in probes(calls, {1, 0.999}, 500)]
    assert len(found) == 500
    for labels, scores, chances, shares, picks in found:
        assert set(labels) <= {-1, 1}
        assert len(labels) == len(scores) == len(chances) == len(shares)
        assert abs(scores).max() <= 9 and chances.min() > 0 and chances.max() < 1
        assert shares.shape[1] == 3 and np.allclose(shares.sum(axis=1), 1)
        assert picks.min() >= 0 and picks.max() < len(scores)
    scores = np.concatenate([arguments[1] for arguments in found])
    assert ((scores > 0.999) & (scores < 1)).any() and (scores == 1).any()
    assert max(len(arguments[0]) for arguments in found) > 4
