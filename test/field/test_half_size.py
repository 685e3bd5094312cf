"""The short pairs of verification against big integers. A wrong pair would make the verdict mean nothing."""

import ctypes
import random
from fractions import Fraction

import pytest
from support.commands import ROOT, succeed

from tables.edwards import ORDER

SOURCE = (ROOT / "glue/curve25519/half_size.c").read_text()


def build(folder, text):
    (folder / "half_size.c").write_text(text)
    succeed("cc", "-O2", "-shared", "-fPIC", "-I.", "-Iglue/curve25519", folder / "half_size.c", "-o", folder / "it.so")
    code = ctypes.CDLL(str(folder / "it.so"))

    def bits_of_pair(k):
        c, d = (ctypes.create_string_buffer(20) for _ in range(2))
        sign = code.qk_half_size(c, d, k.to_bytes(32, "little"))
        c, d = (int.from_bytes(n.raw, "little") for n in (c, d))
        assert sign == 0 or (d % 2 == 1 and (c - sign * d * k) % (8 * ORDER) == 0), hex(k)
        return max(c, d).bit_length() if sign else None

    return bits_of_pair


@pytest.fixture(scope="module")
def bits_of_pair(tmp_path_factory):
    return build(tmp_path_factory.mktemp("half"), SOURCE)


def check_random_scalars(bits_of_pair):
    chance = random.Random(1)
    found = [bits for _ in range(30000) if (bits := bits_of_pair(chance.randrange(ORDER)))]
    assert len(found) > 29800
    assert sum(found) / len(found) < 128


def test_random_scalars(bits_of_pair):
    check_random_scalars(bits_of_pair)


def with_quotients(quotients):
    ratio = Fraction(0)
    for quotient in reversed(quotients):
        ratio = 1 / (quotient + ratio)
    return int(8 * ORDER * ratio)


def test_edges_and_large_quotients_at_every_depth(bits_of_pair):
    chance = random.Random(2)
    scalars = [0, *(n for e in range(253) for n in (2**e - 1, 2**e, 2**e + 1, ORDER - 2**e))]
    scalars += [with_quotients([9] + [q] * 200) for q in (1, 2, 255, 2**14, 2**15 - 1)]
    for depth in range(85):
        for size in range(8, 40):
            quotients = [chance.randint(1, 4) for _ in range(120)]
            quotients[depth] = 2**size + chance.choice([-1, 0, chance.randrange(2**size)])
            scalars.append(with_quotients([9, *quotients]))
    found = [bits_of_pair(k) for k in scalars]
    assert None in found
    assert max(filter(None, found)) > 132


def test_no_short_odd_d(bits_of_pair):
    """10 k is tiny modulo 8 L, so every pair with an odd d is long."""
    assert bits_of_pair(8 * ORDER // 10) is None


@pytest.mark.parametrize(("right", "wrong"), [("shift) < SMALLEST", "shift) < 1"), ("10 - words", "9 - words")])
def test_planted_faults_are_found(tmp_path, right, wrong):
    assert right in SOURCE
    with pytest.raises(AssertionError):
        check_random_scalars(build(tmp_path, SOURCE.replace(right, wrong)))
