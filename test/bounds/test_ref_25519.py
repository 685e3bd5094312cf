"""The C arithmetic modulo 2^255 - 19 and modulo the group's order, each operation alone against big integers."""

import ctypes
import itertools
import random
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
WIDTHS = [26, 25] * 5
PLACES = list(itertools.accumulate(WIDTHS[:-1], initial=0))
LARGEST = [2**width - 1 + (2**17 if i == 1 else 0) for i, width in enumerate(WIDTHS)]  # as ref/field25519.h states
Element = ctypes.c_uint32 * 10


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("ref") / "arithmetic.so"
    sources = ["ref/field25519.c", "glue/curve25519/scalar25519.c"]
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-I.", *sources, "-o", path], cwd=ROOT, check=True)
    return ctypes.CDLL(str(path))


def value(limbs):
    return sum(limb << place for limb, place in zip(limbs, PLACES, strict=True))


def limbs_of(number):
    return [(number >> place) % 2**width for place, width in zip(PLACES, WIDTHS, strict=True)]


def elements():
    rng = random.Random(1)
    near = [limbs_of(n) for n in (0, 1, 18, 19, 20, P - 2, P - 1, P, P + 1, P + 18)]
    edges = [[rng.choice([0, 1, top - 18, top, top, rng.randrange(top)]) for top in LARGEST] for _ in range(60)]
    return [LARGEST, *near, *edges]


def check(result, expected):
    assert value(result) % P == expected % P
    assert all(limb <= top for limb, top in zip(result, LARGEST, strict=True))


@pytest.mark.parametrize(
    ("name", "operation"), [("add", int.__add__), ("subtract", int.__sub__), ("multiply", int.__mul__)]
)
def test_field_operations(library, name, operation):
    for f, g in itertools.product(elements(), repeat=2):
        h = Element(*f)
        getattr(library, f"qk_field_{name}")(h, h, Element(*g))
        check(h, operation(value(f), value(g)))


@pytest.mark.parametrize(("name", "exponent"), [("invert", P - 2), ("power_for_root", (P - 5) // 8)])
def test_field_powers(library, name, exponent):
    for f in elements():
        h = Element(*f)
        getattr(library, f"qk_field_{name}")(h, h)
        check(h, pow(value(f), exponent, P))


def test_loading_and_storing(library):
    h, out = Element(), ctypes.create_string_buffer(32)
    for f in elements():
        library.qk_field_store(out, Element(*f))
        assert int.from_bytes(out.raw, "little") == value(f) % P
    for number in [*(n + step for n in (P, 2 * P) for step in range(-20, 21)), 2**256 - 1, *(2**n for n in range(256))]:
        library.qk_field_load(h, number.to_bytes(32, "little"))
        assert list(h) == limbs_of(number)


def test_the_worst_columns_fit():
    columns = [0] * 10
    for i, j in itertools.product(range(10), repeat=2):
        left, right = LARGEST[i] << (i & j & 1), LARGEST[j] * (19 if i + j >= 10 else 1)
        assert max(left, right) < 2**32
        columns[(i + j) % 10] += left * right
    assert max(columns) < 2**60
    assert (2**26 + 19 * ((max(columns) + 2**40) >> 25)) >> 26 <= 2**17
    assert all(2 * limb >= top for limb, top in zip(limbs_of(P), LARGEST, strict=True))
    assert value(LARGEST) < 2 * P


def scalars(bits, count):
    """Near multiples of L and of 2^252, where the three subtractions change their minds, and with runs of ones."""
    rng = random.Random(bits)
    yield from (0, 1, L - 1, L, L + 1, 2**252 - 1, 2**252, 2**bits - 1, 2**bits // L * L, 2**bits // L * L - 1)
    for _ in range(count):
        multiple = rng.getrandbits(rng.randrange(1, bits - 252)) * rng.choice([L, 2**252])
        yield (multiple + rng.choice([-1, 1]) * rng.getrandbits(rng.choice([1, 125, 131]))) % 2**bits
        yield sum(rng.choice([0, 2**32 - 1, rng.getrandbits(32)]) << place for place in range(0, bits, 32))


def test_scalar_reduction(library):
    c = L - 2**252
    just_past_a_fold = [-(-(n << 252) // c) << 252 for n in (1, 2**127, -(-(2**252) // c), -(-(3 << 252) // c))]
    for x in [*scalars(512, 3000), *just_past_a_fold]:
        out = ctypes.create_string_buffer(x.to_bytes(64, "little"))
        library.qk_scalar_reduce(out, out)
        assert int.from_bytes(out.raw[:32], "little") == x % L


def test_scalar_products(library):
    out = ctypes.create_string_buffer(32)
    for a, b, c in itertools.product(scalars(256, 6), repeat=3):
        library.qk_scalar_multiply_add(out, *(n.to_bytes(32, "little") for n in (a, b, c)))
        assert int.from_bytes(out.raw, "little") == (a * b + c) % L


def test_scalar_range(library):
    for s in [*scalars(256, 100), *(L + sign * 2**n for sign in (-1, 1) for n in range(253))]:
        assert library.qk_scalar_is_reduced(s.to_bytes(32, "little")) == (s < L)
