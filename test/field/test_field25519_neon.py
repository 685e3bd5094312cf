"""Each NEON field and point operation alone against big integers, with limbs at the edges of their stated sizes."""

import itertools
import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from signed_limbs import NEAR, check, cut, extremes, has_size, in_bytes, operands, samples, value

import qhasm
from a8model import Program
from tables import edwards, neon
from tables.edwards import BASE, ORDER, D, P

HERE = Path(__file__).parent
KERNELS = HERE.parents[1] / "kernels"
COMPILER = "arm-linux-gnueabihf-gcc"


class Machine:
    """A kernel's source and some more functions, with the kernel's own orders for its regions."""

    def __init__(self, folder, kernel, more):
        if not shutil.which(COMPILER):
            pytest.skip(f"{COMPILER} is not installed")
        (folder / "all.q").write_text(f'include "{KERNELS / kernel / "neon.q"}"\ninclude "{HERE / more}"\n')
        shutil.copy(KERNELS / kernel / "neon.order", folder / "all.order")
        (folder / "all.s").write_text(qhasm.translate(str(folder / "all.q"), "arm"))
        (folder / "main.c").write_text("int main(void) { return 0; }\n")
        subprocess.run([COMPILER, "-static", "main.c", "all.s", "-o", "all"], cwd=folder, check=True)
        self.program = Program(folder / "all")
        self.out, self.source = self.program.allocate(512), self.program.allocate(512)

    def call(self, name, size, *inputs):
        self.program.write(self.out, bytes(size))
        self.program.write(self.source, b"".join(inputs))
        self.status = self.program.call(name, self.out, *(self.source + 32 * k for k in range(len(inputs))))
        return self.program.read(self.out, size)

    def elements(self, name, count, *elements):
        result = self.call(name, 48 * count, b"".join(map(in_memory, elements)))
        return [list(limbs) for limbs in struct.iter_unpack("<10i8x", result)]


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("field"), "x25519", "neon_field.q")


@pytest.fixture(scope="module")
def curve(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("curve"), "ed25519", "neon_points.q")


def in_memory(limbs):
    return struct.pack("<10i8x", *limbs)


@pytest.mark.parametrize(("m", "n"), [(1, 1), (4, 3), (6, 2), (12, 1)])
def test_products(field, m, n):
    for a, b, c, d in operands(m, m, n, n):
        check(field.elements("try_multiply", 2, a, b, c, d), [value(a) * value(c), value(b) * value(d)])
        check(field.elements("try_multiply_single", 1, a, c), [value(a) * value(c)])


@pytest.mark.parametrize("size", [1, 3])
def test_squares(field, size):
    for a, b in operands(size, size):
        check(field.elements("try_square", 2, a, b), [value(a) ** 2, value(b) ** 2])


@pytest.mark.parametrize(("m", "n"), [(13, 1), (1, 4)])
def test_the_limits_are_real(field, m, n):
    f, g = extremes(m)[0], extremes(n)[0]
    assert value(field.elements("try_multiply", 2, f, f, g, g)[0]) % P != value(f) * value(g) % P


def test_products_with_the_ladders_constants(field):
    for u, w, aa, e in operands(2, 1, 1, 2):
        expected = [value(u) * value(w), value(aa) + 121665 * value(e)]
        check(field.elements("try_multiply_by_constants", 2, u, w, aa, e), expected)


def test_sums_and_differences(field):
    for a, b in operands(4, 2):
        check(field.elements("try_butterfly", 2, a, b), [value(a) + value(b), value(a) - value(b)], [6, 6])


def test_unpack(field):
    for number in NEAR + [1 << bit for bit in range(256)]:
        assert list(struct.unpack("<10i", field.call("try_unpack", 40, in_bytes(number)))) == cut(number % 2**255, 0)


def test_pack(field):
    multiples = [cut(k * P + n, 1) for k in range(-4, 5) for n in range(-100, 101)]
    for limbs in samples(8, random.Random(1)) + multiples:
        assert has_size(limbs, 8)
        assert field.call("try_pack", 32, in_memory(limbs)) == in_bytes(value(limbs) % P)


def test_invert(field):
    """Powers of two make the largest entries of a matrix."""
    powers = [cut(sign << bit, 1) for bit in range(255) for sign in (1, -1)]
    for limbs in samples(8, random.Random(2)) + powers:
        check(field.elements("try_invert", 1, limbs), [pow(value(limbs), P - 2, P)])


def test_point_operations(curve):
    """The formulas are polynomials, so their inputs need not be points."""
    sizes = [3, 4, 3, 2]
    for elements in operands(*sizes, 2, 2, 2, 2):
        e, f, g, h, plus, minus, t2, z2 = map(value, elements)
        x, y, z, t = e * f, g * h, f * g, e * h
        doubled = [2 * x * y, 2 * z * z + x * x - y * y, y * y - x * x, y * y + x * x]
        check(curve.elements("try_double", 4, *elements), doubled, sizes)
        a, b, c = (y - x) * minus, (y + x) * plus, t * t2
        for name, d in ("try_add", z * z2), ("try_add_affine", 2 * z):
            check(curve.elements(name, 4, *elements), [b - a, d - c, d + c, b + a], sizes)


def test_every_entry_of_the_combs(curve):
    """With the same 15 bits under each comb, three of the 32 patterns of teeth at a time."""
    for first in range(0, 32, 3):
        bits = sum(((first + j) % 32 >> tooth & 1) << 3 * tooth + j for j in range(3) for tooth in range(5))
        scalar = sum(bits << 15 * comb for comb in range(17))
        expected = edwards.encode(edwards.multiple(scalar, BASE))
        assert curve.call("qk_ed25519_base_neon", 32, in_bytes(scalar)) == expected


def test_every_digit_of_the_windows(curve):
    rows = [sum(digit << 10 * k for k, digit in enumerate(range(n, 256, 12))) for n in range(1, 13, 2)]
    point = edwards.multiple(D, BASE)
    for s, h in itertools.pairwise([0, *rows, 2**253 - 1, 2**252, 2**253 - 2**200, 2**16, 2**17 - 1, 0]):
        result = curve.call("qk_ed25519_combine_neon", 32, in_bytes(s), in_bytes(h), edwards.encode(point))
        assert (curve.status, result) == (0, edwards.encode(edwards.multiple((s - h * D) % ORDER, BASE)))


def test_committed_tables_are_current_and_small():
    assert neon.PATH.read_text() == neon.text(), "neon-tables.qi differs from what tools/tables/neon.py writes"
    assert neon.HALVES_PATH.read_text() == neon.halves_text()
    assert 32 * sum(map(len, neon.tables().values())) <= 32 * 1024
