"""The C arithmetic modulo 2^255 - 19 and modulo the group's order, each operation alone against big integers."""

import ctypes
import itertools
import random

import pytest
from support import ROOT, succeed

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493


def compiled(folder, *words):
    succeed("cc", "-O2", "-shared", "-fPIC", "-I.", *words, "-o", folder / "arithmetic.so", cwd=ROOT)
    return ctypes.CDLL(str(folder / "arithmetic.so"))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("ref"), "glue/curve25519/scalar25519.c")


class Field:
    def __init__(self, library, limbs):
        self.library, self.word_bits = library, 320 // limbs
        self.widths = [26, 25] * 5 if limbs == 10 else [51] * 5
        self.places = list(itertools.accumulate(self.widths[:-1], initial=0))
        self.largest = [2**width - 1 + 2**17 for width in self.widths]  # as ref/field25519.h states
        self.element = (ctypes.c_uint32 if limbs == 10 else ctypes.c_uint64) * limbs

    def value(self, limbs):
        return sum(limb << place for limb, place in zip(limbs, self.places, strict=True))

    def limbs_of(self, number):
        return [(number >> place) % 2**width for place, width in zip(self.places, self.widths, strict=True)]

    def elements(self):
        rng = random.Random(1)
        near = [self.limbs_of(n) for n in (0, 1, 18, 19, 20, P - 2, P - 1, P, P + 1, P + 18)]
        choices = [[0, 1, top - 2**17 - 18, top - 2**17, top, rng.randrange(top)] for top in self.largest]
        return [self.largest, *near, *(list(map(rng.choice, choices)) for _ in range(60))]

    def check(self, name, expected, f, *more):
        h = self.element(*f)
        getattr(self.library, f"qk_field_{name}")(h, h, *more)
        assert self.value(h) % P == expected % P
        assert all(limb <= top for limb, top in zip(h, self.largest, strict=True))


@pytest.fixture(scope="module", params=[5, 10], ids="{} limbs".format)
def field(request, tmp_path_factory):
    switches = ["-U__aarch64__"] if request.param == 5 else ["-U__SIZEOF_INT128__"]
    return Field(compiled(tmp_path_factory.mktemp("ref"), *switches, "ref/field25519.c"), request.param)


@pytest.mark.parametrize(
    ("name", "operation"), [("add", int.__add__), ("subtract", int.__sub__), ("multiply", int.__mul__)]
)
def test_field_operations(field, name, operation):
    for f, g in itertools.product(field.elements(), repeat=2):
        field.check(name, operation(field.value(f), field.value(g)), f, field.element(*g))


@pytest.mark.parametrize(("name", "exponent"), [("square", 2), ("invert", P - 2), ("power_for_root", (P - 5) // 8)])
def test_field_powers(field, name, exponent):
    for f in field.elements():
        field.check(name, pow(field.value(f), exponent, P), f)


def test_scaling(field):
    for f, factor in itertools.product(field.elements(), [121665, 2**25 - 1]):
        field.check("scale", field.value(f) * factor, f, factor)


def test_loading_and_storing(field):
    h, out = field.element(), ctypes.create_string_buffer(32)
    for f in field.elements():
        field.library.qk_field_store(out, field.element(*f))
        assert int.from_bytes(out.raw, "little") == field.value(f) % P
    for number in [*(n + step for n in (P, 2 * P) for step in range(-20, 21)), 2**256 - 1, *(2**n for n in range(256))]:
        field.library.qk_field_load(h, number.to_bytes(32, "little"))
        assert list(h) == field.limbs_of(number)


def test_the_worst_columns_fit(field):
    count, rest = len(field.widths), 0
    columns = [0] * count
    for i, j in itertools.product(range(count), repeat=2):
        left, right = field.largest[i] << (count == 10 and i & j & 1), field.largest[j] * (19 if i + j >= count else 1)
        assert max(2 * left, right) < 2**field.word_bits
        columns[(i + j) % count] += left * right
    assert max(columns) < 2 ** (60 if count == 10 else 109)
    for column, width in zip(columns, field.widths, strict=True):
        rest = (column + rest) >> width
    assert field.largest[0] + 19 * rest < min(2**64, 2 ** (17 + field.widths[0]))
    assert all(2 * limb >= top for limb, top in zip(field.limbs_of(P), field.largest, strict=True))
    assert field.value(field.largest) < 2 * P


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
