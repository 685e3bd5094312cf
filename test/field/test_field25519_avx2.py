"""Each amd64 field and point operation alone against big integers, at the edges of what its comment allows."""

import ctypes
import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import qhasm
from tables import edwards
from tables.edwards import BASE, ORDER, P

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
WIDTH = [26, 25] * 5
PLACE = [sum(WIDTH[:i]) for i in range(10)]
PLACE_51 = [51 * k for k in range(5)]
NEAR = [base + n for base in (0, P, 2**255, 2 * P, 2**256) for n in (-39, -20, -19, -2, -1, 0, 1, 2, 18, 19, 38)]


class Library:
    def __init__(self, folder, sources):
        if not {"avx2", "bmi2"} <= set(Path("/proc/cpuinfo").read_text().split()):
            pytest.skip("this CPU lacks AVX2 or BMI2")
        for n, source in enumerate(sources):
            text = source.read_text() if source.suffix == ".s" else qhasm.translate(str(source), "amd64")
            (folder / f"{n}.s").write_text(text)
        subprocess.run(["cc", "-shared", *folder.glob("*.s"), "-o", folder / "library.so"], check=True)
        self.code = ctypes.CDLL(str(folder / "library.so"))

    def call(self, name, size, *inputs):
        out = ctypes.create_string_buffer(size)
        self.status = self.code[name](out, *inputs)
        return out.raw

    def vectors(self, name, *inputs):
        """Takes and gives four lanes of ten limbs."""
        words = struct.unpack("<40I", self.call(name, 160, *(x if isinstance(x, bytes) else pairs(x) for x in inputs)))
        return [[words[i // 2 * 8 + 2 * lane + i % 2] for i in range(10)] for lane in range(4)]

    def limbs(self, name, a, b=(0,) * 5):
        return list(struct.unpack("<5Q", self.call(name, 40, quadwords(a), quadwords(b))))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    sources = [HERE / "avx2_operations.q", HERE / "avx2_ladder_step.q", *ROOT.glob("amd64/ed25519_*.s")]
    return Library(tmp_path_factory.mktemp("field"), sources)


def quadwords(words):
    return struct.pack(f"<{len(words)}Q", *words)


def pairs(lanes):
    return quadwords([limbs[2 * k] | limbs[2 * k + 1] << 32 for k in range(5) for limbs in lanes])


def worth(limbs):
    return sum(limb << place for limb, place in zip(limbs, PLACE if len(limbs) == 10 else PLACE_51, strict=True))


def residues(lanes):
    return [worth(limbs) % P for limbs in lanes]


def largest(size):
    return [(size * 1001 << width) // 1000 for width in WIDTH]


def samples(limits, count, seed=0):
    """Limbs up to the limits: all at them, the values near multiples of p that fit, and mixtures of edges."""
    chance, places = random.Random(seed), PLACE if len(limits) == 10 else PLACE_51
    full = [(1 << width) - 1 for width in (WIDTH if len(limits) == 10 else [51] * 5)]
    found = [limits]
    for n in NEAR:
        limbs = [n >> place & mask for place, mask in zip(places[:-1], full, strict=False)] + [n >> places[-1]]
        if 0 <= limbs[-1] <= limits[-1]:
            found.append(limbs)
    while len(found) < count:
        kinds = chance.sample(range(7), chance.randint(1, 4))
        edges = [
            [0, 1, top, top - 1, mask, mask + 1, chance.randint(0, top)] for top, mask in zip(limits, full, strict=True)
        ]
        found.append([min(edge[chance.choice(kinds)], top) for edge, top in zip(edges, limits, strict=True)])
    rest = found[1:]
    chance.shuffle(rest)
    return [found[0], *rest]


def operands(*sizes, count=400):
    """Tuples of operands, each with these sizes in its four lanes. The first tuple has every limb at its bound."""
    lanes = [[samples(largest(s), count, 4 * n + j) for j, s in enumerate(each)] for n, each in enumerate(sizes)]
    return zip(*(zip(*operand, strict=True) for operand in lanes), strict=True)


def check(lanes, expected, sizes):
    assert residues(lanes) == [n % P for n in expected]
    for limbs, size in zip(lanes, sizes, strict=True):
        assert all(limb <= top for limb, top in zip(limbs, largest(size), strict=True))


def check_products(library):
    for f, g in operands([5] * 4, [3] * 4):
        expected = [a * b for a, b in zip(residues(f), residues(g), strict=True)]
        check(library.vectors("vector_multiply", f, g), expected, [1] * 4)


def test_products(library):
    check_products(library)


def test_squares(library):
    for (f,) in operands([2] * 4):
        check(library.vectors("vector_square", f, f), [a * a for a in residues(f)], [1] * 4)


def test_sums_and_differences(library):
    for f, g in operands([1, 2, 3, 1], [1] * 4):
        both = list(zip(residues(f), residues(g), strict=True))
        check(library.vectors("vector_add", f, g), [a + b for a, b in both], [2, 3, 4, 2])
        check(library.vectors("vector_subtract", f, g), [a - b for a, b in both], [3, 4, 5, 3])


def test_carries(library):
    for lanes in zip(*(samples([2**63 - 1] * 9 + [2**61], 400, seed) for seed in range(4)), strict=True):
        columns = quadwords([limbs[i] for i in range(10) for limbs in lanes])
        check(library.vectors("vector_carry", columns), residues(lanes), [1] * 4)


def test_point_formulas(library):
    for extended, cached, completed in operands([1] * 4, [3] * 4, [2, 3, 5, 3]):
        x, y, z, t = residues(extended)
        b, a, c, d = (m * n for m, n in zip([y + x, x - y, t, z], residues(cached), strict=True))
        check(library.vectors("point_add", extended, cached), [b + a, b - a, d - c, d + c], [2, 3, 3, 2])
        doubled = [x * x + y * y, -2 * x * y, x * x - y * y + 2 * z * z, x * x - y * y]
        check(library.vectors("point_double", extended, extended), doubled, [2, 3, 5, 3])
        h, e, f, g = residues(completed)
        check(library.vectors("point_extend", completed, completed), [e * f, g * h, f * g, e * h], [1] * 4)


@pytest.mark.parametrize("swap", [0, 1])
def test_ladder_step(library, swap):
    for (state,), x1 in zip(operands([1] * 4), samples([2**51 - 1] * 5, 400), strict=True):
        x2, z2, x3, z3 = residues(state[2:] + state[:2] if swap else state)
        doubled = [(x2 * x2 - z2 * z2) ** 2, 4 * x2 * z2 * (x2 * x2 + 486662 * x2 * z2 + z2 * z2)]
        added = [4 * (x2 * x3 - z2 * z3) ** 2, 4 * worth(x1) * (x2 * z3 - z2 * x3) ** 2]
        check(library.vectors("ladder_step", state, quadwords(x1), bytes([255 * swap] * 32)), doubled + added, [1] * 4)


def exact(n):
    return [n >> place & 2**51 - 1 for place in PLACE_51]


def check_freezing(library):
    for a in samples([2**62 - 1] * 5, 1000):
        assert library.limbs("limbs_freeze", a) == exact(worth(a) % P)


def test_freezing(library):
    check_freezing(library)


def test_conversions(library):
    for a in samples([2**51 - 1] * 5, 200):
        for top in (0, 1):
            encoded = (worth(a) | top << 255).to_bytes(32, "little")
            assert library.call("limbs_load", 40, encoded) == quadwords(a)
            assert library.call("limbs_store", 32, quadwords([*a[:4], a[4] | top << 51])) == encoded
    for a in samples([(1001 << 51) // 1000] * 5, 200):
        assert library.limbs("limbs_through_a_lane", a) == a


@pytest.mark.parametrize(
    ("name", "meaning", "count"),
    [
        ("multiply", lambda a, b: a * b, 1000),
        ("square", lambda a, _: a * a, 1000),
        ("power", lambda a, _: pow(a, (P - 5) // 8, P), 100),
    ],
)
def test_integer_products(library, name, meaning, count):
    for a, b in zip(samples([2**53 - 1] * 5, count), samples([2**53 - 1] * 5, count, 1), strict=True):
        result = library.limbs(f"limbs_{name}", a, b)
        assert worth(result) % P == meaning(worth(a), worth(b)) % P
        assert max(result) < 2**51 + 2**16


def test_division(library):
    powers = [exact((sign * 2**n + offset) % P) for n in range(255) for sign in (1, -1) for offset in (-1, 0)]
    denominators = samples([2**62 - 1] * 5, 1000) + powers
    numerators = samples([2**53 - 1] * 4 + [3 * 2**51 - 5], len(denominators), 1)
    for a, b in zip(denominators, numerators, strict=True):
        quotient = edwards.divide(worth(b), worth(a)) if worth(a) % P else 0
        assert library.limbs("limbs_divide", a, b) == exact(quotient)


def little(n):
    return n.to_bytes(32, "little")


def test_base_multiples_with_extreme_digits(library):
    offset = (2**256 - 1) * (ORDER + 1) // 2 % ORDER
    same_nibbles = [int("3" + f"{n:x}" * 63, 16) - offset for n in range(16)]
    for scalar in [0, 1, ORDER - 1, ORDER, 7 * ORDER, 2**255 - 1, 2**256 - 1, *same_nibbles]:
        point = edwards.multiple(scalar % 2**255, BASE)
        u = edwards.divide(1 + point[1], 1 - point[1]) if point[1] != 1 else 0
        assert library.call("qk_ed25519_base_avx2", 32, little(scalar)) == edwards.encode(point)
        assert library.call("qk_ed25519_montgomery_avx2", 32, little(scalar)) == little(u)


def test_sparse_digits_with_long_gaps_and_carries(library):
    scalars = [0, 2**256 - 1, 2**252, 2**252 + 1, 2**253 - 2**245, 2**200 - 2**33, 2**32 - 1, 2**256 // 3, 0x81 << 244]
    every_digit = [sum((2 * (first + k) + 1) << 10 * k for k in range(25)) for first in range(0, 128, 25)]
    a = edwards.encode(edwards.multiple(7, BASE))
    for s, h in zip(scalars + every_digit, reversed(scalars + every_digit), strict=True):
        expected = edwards.multiple((s % 2**253 - 7 * (h % 2**253)) % ORDER, BASE)
        assert library.call("qk_ed25519_combine_avx2", 32, little(s), little(h), a) == edwards.encode(expected)


def test_decoding(library):
    for y in [*range(40), *range(P - 20, 2**255)]:
        for sign in (0, 1):
            point = edwards.with_y(y, sign)
            result = library.call("qk_ed25519_combine_avx2", 32, little(0), little(1), little(y | sign << 255))
            expected = (0, edwards.encode(edwards.multiple(-1, point))) if point else (-1, bytes(32))
            assert (library.status, result) == expected


# Random operands of the usual sizes would show neither a carry cut to 36 bits nor a wrong result for exactly p.
FAULTS = [
    ("avx2-field.qi", "  if i < 9\n", "4x excess <<= 28\n4x excess unsigned>>= 28\nif i < 9\n"),
    ("amd64-limbs.qi", "excess = 19\n", "excess = 18\n"),
]


def test_planted_faults_are_found(tmp_path):
    for folder in ("kernels/proof", "kernels/field25519", "kernels/ed25519", "test/field"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name, right, wrong in FAULTS:
        path = tmp_path / "kernels/field25519" / name
        assert right in path.read_text()
        path.write_text(path.read_text().replace(right, wrong))
    faulty = Library(tmp_path, [tmp_path / "test/field/avx2_operations.q"])
    for checker in (check_products, check_freezing):
        with pytest.raises(AssertionError):
            checker(faulty)
