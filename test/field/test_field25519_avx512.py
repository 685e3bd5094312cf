"""Each AVX-512 field and point operation alone against big integers, with limbs at the edges of their bounds."""

import shutil
import struct

import pytest
from support.targets import need_cpu
from test_field25519_avx2 import HERE, ROOT, Library, exact, little, quadwords, samples, worth

from tables import edwards
from tables.edwards import BASE, ORDER, D, P

TIGHT, FACTOR, LOOSE = 2**51 + 2**18 - 1, 2**52 - 1, 267 * 2**52 - 1


def build(folder, sources):
    need_cpu("avx512ifma", "avx512vl", "avx512bw", "avx512dq")
    return Library(folder, sources)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    sources = [HERE / "avx512_ladders.q", HERE / "avx512_points.q", *ROOT.glob("amd64/*25519*_avx512.s")]
    return build(tmp_path_factory.mktemp("field"), sources)


def trials(library, name, limits, results, count=100):
    """Gives operands and results as [element][lane] modulo p. The first trial has every limb at its limit."""
    lanes = [[samples([top] * 5, count, 8 * n + lane) for lane in range(8)] for n, top in enumerate(limits)]
    for trial in range(count):
        words = [lane[trial][k] for element in lanes for k in range(5) for lane in element]
        out = struct.unpack(f"<{40 * len(results)}Q", library.call(name, 320 * len(results), quadwords(words)))
        assert all(limb <= results[n // 40] for n, limb in enumerate(out))
        yield residues(words), residues(out)


def residues(words):
    return [[worth(words[at + lane : at + 40 : 8]) % P for lane in range(8)] for at in range(0, len(words), 40)]


def by_lane(elements):
    return list(zip(*elements, strict=True))


def by_half(elements):
    return [[n for element in elements for n in element[at : at + 4]] for at in (0, 4)]


def same(found, expected):
    assert list(found) == [n % P for n in expected]


def check_lanes(library, name, limits, results, meaning, split=by_lane):
    for operands, found in trials(library, name, limits, results):
        for each, result in zip(split(operands), split(found), strict=True):
            same(result, meaning(*each))


def check_products(library):
    check_lanes(library, "products", [FACTOR] * 2, [LOOSE] * 3, lambda a, b: [a * b, a * a, a * a])


def check_freezing(library):
    for a in samples([TIGHT] * 5, 300):
        frozen = library.call("freezing", 320, quadwords([limb for limb in a for _ in range(8)]))
        assert list(struct.unpack("<40Q", frozen)[::8]) == exact(worth(a) % P)


def test_field(library):
    check_products(library)
    check_freezing(library)
    check_lanes(library, "carries", [2**64 - 1], [TIGHT], lambda a: [a])


def test_division_with_zeros_in_some_lanes(library):
    check_lanes(library, "quotients", [TIGHT] * 2, [2**51 - 1], lambda x, z: [edwards.divide(x, z) if z else 0])


def ladder(a, b, c, d, x1, swap):
    """RFC 7748's step, from and to the sums and differences of x and z."""
    aa, bb = (c * c, d * d) if swap else (a * a, b * b)
    x2, z2 = aa * bb, (aa - bb) * (aa + 121665 * (aa - bb))
    x3, z3 = (d * a + c * b) ** 2, x1 * (d * a - c * b) ** 2
    return [x2 + z2, x2 - z2, x3 + z3, x3 - z3]


def test_step_of_eight(library):
    for operands, found in trials(library, "step_of_eight", [FACTOR] * 5, [TIGHT] * 4):
        for lane, (each, result) in enumerate(zip(by_lane(operands), by_lane(found), strict=True)):
            same(result, ladder(*each, swap=lane >= 4))


@pytest.mark.parametrize("swap", [0, 1])
def test_single_step(library, swap):
    for [(a, _, _, b, c, d, c1, d1)], [found] in trials(
        library, ["step_unswapped", "step_swapped"][swap], [FACTOR], [TIGHT]
    ):
        s, t, s1, t1 = c * b + d * a, c * b - d * a, c1 * b + d1 * a, c1 * b - d1 * a
        added = [s * s + t * t1, s * s - t * t1, s * s1 + t1 * t1, s * s1 - t1 * t1]
        same([found[0], *found[3:]], ladder(a, b, c, d, 0, swap)[:2] + added)


def doubled(h, e, g, f):
    x, y, z = e * f, g * h, f * g
    return [x * x + y * y, -2 * x * y, x * x - y * y, x * x - y * y + 2 * z * z]


def cached(h, e, g, f):
    return [g * h + e * f, g * h - e * f, 2 * f * g, 2 * D * e * h]


def added(h, e, g, f, plus, minus, z, t):
    b, a, d, c = (g * h + e * f) * plus, (g * h - e * f) * minus, f * g * z, e * h * t
    return [b + a, b - a, d + c, d - c]


def test_point_formulas(library):
    check_lanes(library, "doubles", [FACTOR], [TIGHT], doubled, by_half)
    check_lanes(library, "cached", [FACTOR], [TIGHT], cached, by_half)
    check_lanes(library, "sums", [FACTOR] * 2, [TIGHT], added, by_half)
    check_lanes(library, "sums_of_eight", [FACTOR] * 7, [TIGHT] * 4, lambda *n: added(*n[:6], 1, n[6]))


def test_base_multiples_with_extreme_teeth(library):
    offset = (2**256 - 1) * (ORDER + 1) // 2 % ORDER
    same_nibbles = [int("3" + f"{n:x}" * 63, 16) - offset for n in (0, 5, 10, 15)]
    for scalar in [0, 1, ORDER - 1, ORDER, 7 * ORDER, 2**255 - 1, 2**256 - 1, *same_nibbles]:
        point = edwards.multiple(scalar % 2**255, BASE)
        u = edwards.divide(1 + point[1], 1 - point[1]) if point[1] != 1 else 0
        assert library.call("qk_ed25519_base_avx512", 32, little(scalar)) == edwards.encode(point)
        assert library.call("qk_ed25519_montgomery_avx512", 32, little(scalar)) == little(u)


def test_every_digit_and_long_carries(library):
    scalars = [0, 2**256 - 1, 2**252, int("7" * 63, 16), int("8" * 63, 16), int("0123456789abcdef" * 4, 16)]
    a = edwards.encode(edwards.multiple(7, BASE))
    for s, h in zip(scalars, reversed(scalars), strict=True):
        expected = edwards.multiple((s % 2**253 - 7 * (h % 2**253)) % ORDER, BASE)
        assert library.call("qk_ed25519_combine_avx512", 32, little(s), little(h), a) == edwards.encode(expected)


def test_decoding(library):
    for y in [*range(40), *range(P - 20, 2**255)]:
        for sign in (0, 1):
            point = edwards.with_y(y, sign)
            result = library.call("qk_ed25519_combine_avx512", 32, little(0), little(1), little(y | sign << 255))
            expected = (0, edwards.encode(edwards.multiple(-1, point))) if point else (-1, bytes(32))
            assert (library.status, result) == expected


# A wrong result for exactly p, and a 19-fold that is cut to 59 bits.
FAULTS = [
    ("  excess = nineteen\n", "8x excess = nineteen unsigned>> 1\n8x excess += excess\n"),
    ("    8x out[k] = columns", "8x columns[k + 5] <<= 5\n8x columns[k + 5] unsigned>>= 5\n8x out[k] = columns"),
]


def test_planted_faults_are_found(tmp_path):
    for folder in ("kernels/proof", "kernels/field25519", "kernels/x25519", "test/field"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = tmp_path / "kernels/field25519/avx512-field.qi"
    for right, wrong in FAULTS:
        assert right in path.read_text()
        path.write_text(path.read_text().replace(right, wrong))
    faulty = build(tmp_path, [tmp_path / "test/field/avx512_ladders.q"])
    for checker in (check_products, check_freezing):
        with pytest.raises(AssertionError):
            checker(faulty)
