"""Each arm64 field and point operation alone against big integers, with limbs at the edges of their stated sizes."""

import itertools
import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from signed_limbs import NEAR, check, cut, extremes, in_bytes, operands, samples, value

import qhasm
from model import Program
from tables import edwards
from tables.edwards import BASE, ORDER, D, P

HERE = Path(__file__).parent
KERNELS = HERE.parents[1] / "kernels"
COMPILER = "aarch64-linux-gnu-gcc"


class Machine:
    """A kernel's source and some more functions, with the kernel's own orders for its regions."""

    def __init__(self, folder, kernel, more, name="arm64_neon"):
        if not shutil.which(COMPILER):
            pytest.skip(f"{COMPILER} is not installed")
        (folder / "all.q").write_text(f'include "{KERNELS / kernel / name}.q"\ninclude "{HERE / more}"\n')
        shutil.copy(KERNELS / kernel / f"{name}.order", folder / "all.order")
        (folder / "all.s").write_text(qhasm.translate(str(folder / "all.q"), "arm64"))
        (folder / "main.c").write_text("int main(void) { return 0; }\n")
        subprocess.run([COMPILER, "-static", "main.c", "all.s", "-o", "all"], cwd=folder, check=True)
        self.program = Program(folder / "all", core="a53")
        self.out, self.source = self.program.allocate(512), self.program.allocate(512)

    def call(self, name, size, *inputs):
        self.program.write(self.out, bytes(size))
        self.program.write(self.source, b"".join(inputs))
        self.status = self.program.call(name, self.out, *(self.source + 32 * k for k in range(len(inputs))))
        return self.program.read(self.out, size)

    def elements(self, name, count, *elements):
        """Both ways, each two elements are a pair."""
        return from_memory(self.call(name, 40 * count, in_memory(*elements)))


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("field"), "x25519", "arm64_field.q")


@pytest.fixture(scope="module")
def curve(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("curve"), "ed25519", "arm64_points.q")


def in_memory(*elements):
    pairs = zip(elements[::2], elements[1::2], strict=True)
    return b"".join(struct.pack("<2i", *limbs) for pair in pairs for limbs in zip(*pair, strict=True))


def from_memory(data):
    return [list(words[side::2]) for words in struct.iter_unpack("<20i", data) for side in (0, 1)]


@pytest.mark.parametrize(("m", "n"), [(1, 1), (4, 3), (6, 2), (12, 1)])
def test_products(field, m, n):
    for a, b, c, d in operands(m, m, n, n):
        check(field.elements("try_multiply", 2, a, b, c, d), [value(a) * value(c), value(b) * value(d)])
        singles = field.elements("try_singles", 2, a, c)
        check(singles, [value(a) * value(c), value(c) ** 2], [2, 2])
        assert all(min(limbs[:9]) >= 0 and limbs[9] > -(2**9) for limbs in singles)


@pytest.mark.parametrize("size", [1, 3])
def test_squares(field, size):
    for a, b in operands(size, size):
        check(field.elements("try_square", 2, a, b), [value(a) ** 2, value(b) ** 2])


@pytest.mark.parametrize(("m", "n"), [(13, 1), (1, 4)])
def test_the_limits_are_real(field, m, n):
    f, g = extremes(m)[0], extremes(n)[0]
    for product in field.elements("try_multiply", 2, f, f, g, g)[0], field.elements("try_singles", 2, f, g)[0]:
        assert value(product) % P != value(f) * value(g) % P


def test_the_ladders_difference_and_its_multiple(field):
    """Its inputs are squares from the integer unit, whose limbs are not negative."""
    for elements in operands(2, 2, 2):
        aa, bb, u = [abs(limb) for limb in elements[0]], [abs(limb) for limb in elements[1]], elements[2]
        for a, b in (aa, bb), (aa, [0] * 10), ([0] * 10, bb):
            results = field.elements("try_scale_difference", 2, a, [0] * 10, b, u)
            check(results, [value(a) - value(b), value(a) + 121665 * (value(a) - value(b))], [2, 3])


def test_unpack(field):
    for number in NEAR + [1 << bit for bit in range(256)]:
        assert from_memory(field.call("try_unpack", 80, in_bytes(number))) == [cut(number % 2**255, 0)] * 2


def test_pack(field):
    multiples = [cut(k * P + n, 1) for k in range(-4, 5) for n in range(-100, 101)]
    for limbs in samples(8, random.Random(1)) + multiples:
        assert field.call("try_pack", 32, in_memory(limbs, limbs[::-1])) == in_bytes(value(limbs) % P)


def test_invert(field):
    """Powers of two make the largest entries of a matrix."""
    powers = [cut(sign << bit, 1) for bit in range(255) for sign in (1, -1)]
    for limbs in samples(8, random.Random(2)) + powers:
        check(field.elements("try_invert", 2, limbs, limbs[::-1]), [pow(value(limbs), P - 2, P)] * 2)


def test_point_operations(curve):
    """The formulas are polynomials, so their inputs need not be points."""
    sizes = [3, 2, 4, 3]
    for elements in operands(*sizes, 2, 2, 2, 2):
        e, h, f, g, minus, plus, t2, z2 = map(value, elements)
        x, y, z, t = e * f, g * h, f * g, e * h
        doubled = [2 * x * y, y * y + x * x, 2 * z * z + x * x - y * y, y * y - x * x]
        check(curve.elements("try_double", 4, *elements), doubled, sizes)
        a, b, c, d = (y - x) * minus, (y + x) * plus, t * t2, z * z2
        check(curve.elements("try_add", 4, *elements), [b - a, b + a, d - c, d + c], sizes)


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
    for s, h in itertools.pairwise([0, *rows, 2**253 - 1, 2**252, 2**253 - 2**200, 2**32, 2**33 - 1, 2**65 - 1, 0]):
        result = curve.call("qk_ed25519_combine_neon", 32, in_bytes(s), in_bytes(h), edwards.encode(point))
        assert (curve.status, result) == (0, edwards.encode(edwards.multiple((s - h * D) % ORDER, BASE)))


def test_vanishing_sums_with_digits_at_every_end(tmp_path):
    machine = Machine(tmp_path, "ed25519", "arm64_points.q", "arm64_vanishes_neon")

    def vanishes(s, c, d, a, r):
        points = [edwards.encode(edwards.multiple(n, BASE)) for n in (a, r)]
        addresses = [machine.program.allocate(each) for each in [*map(in_bytes, (s, c, d)), *points]]
        return machine.program.call("qk_ed25519_vanishes_neon", *addresses) % 2**32 == 0

    rng = random.Random(3)
    shorts = [0, 1, 15, 2**127, 2**128 - 1, 2**128, 2**159, 2**160 - 1, rng.getrandbits(128), rng.getrandbits(160)]
    for c, d in itertools.pairwise([*shorts, 0, 0]):
        a, r = rng.randrange(ORDER), rng.randrange(ORDER)
        s = (c * a + d * r) % ORDER
        assert vanishes(s, c, d, a, r) and not vanishes(s + 1, c, d, a, r)
    for s in 2**128 - 1, 2**128, 2**253 - 1:
        assert vanishes(s, 1, 1, s - 5, 5)
