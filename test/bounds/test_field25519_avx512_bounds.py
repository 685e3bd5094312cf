"""The bounds in the AVX-512 curve sources, recomputed from the instructions themselves. Any CPU will do."""

from pathlib import Path

import pytest
from avx512_intervals import Machine

import qhasm

FIELD = Path(__file__).parents[1] / "field"
TIGHT, FACTOR, LOOSE = 2**51 + 2**18 - 1, 2**52 - 1, 267 * 2**52 - 1


@pytest.fixture(scope="module")
def sources():
    return {name: qhasm.translate(str(FIELD / f"avx512_{name}.q"), "amd64") for name in ("ladders", "points")}


@pytest.mark.parametrize(
    ("source", "function", "operands", "results"),
    [
        ("ladders", "products", [FACTOR] * 2, [LOOSE] * 3),
        ("ladders", "carries", [2**64 - 1], [TIGHT]),
        ("ladders", "freezing", [TIGHT], [2**51 - 1]),
        ("ladders", "step_unswapped", [FACTOR], [TIGHT]),
        ("ladders", "step_swapped", [FACTOR], [TIGHT]),
        ("ladders", "step_of_eight", [FACTOR] * 5, [TIGHT] * 4),
        ("points", "doubles", [FACTOR], [TIGHT]),
        ("points", "sums", [FACTOR] * 2, [TIGHT]),
        ("points", "cached", [FACTOR], [TIGHT]),
        ("points", "sums_of_eight", [FACTOR] * 7, [TIGHT] * 4),
    ],
)
def test_no_bit_is_lost(sources, source, function, operands, results):
    found = Machine(sources[source]).largest(function, operands, len(results))
    assert all(limb <= limit for limb, limit in zip(found, results, strict=True))


def test_a_tight_element_can_be_taken_from_twice_p():
    assert TIGHT <= 2 * (2**51 - 19) <= 2 * (2**51 - 1) <= FACTOR


def test_planted_faults_are_found(sources):
    with pytest.raises(AssertionError, match="more than 52 bits"):
        Machine(sources["points"]).largest("sums", [TIGHT, 2 * TIGHT])
    small_bias = sources["points"].replace(f"{(2**51 - 19) << 10:016x}", f"{(2**51 - 19) << 8:016x}")
    with pytest.raises(AssertionError, match="negative"):
        Machine(small_bias).largest("sums", [FACTOR] * 2)
