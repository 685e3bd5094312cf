"""Recomputes the bounds on the divisions' matrices and results, which the proofs leave out."""

import re

from support import ROOT

P = 2**255 - 19
AMD64, ARM64 = ((ROOT / f"kernels/field25519/{name}.qi").read_text() for name in ("amd64-divide", "arm64-invert"))


def stated(pattern):
    """The number that the source gives where the pattern has an @."""
    return int(re.search(re.escape(pattern).replace("@", r"(\d+)"), AMD64)[1])


def test_the_fields_of_a_run_stay_apart():
    on_arm64 = map(int, re.search(r"RUN, U_AT, V_AT = \[(\d+), (\d+), (\d+)\]", ARM64).groups())
    for run, u_at, v_at in [on_arm64, [stated(f"const {name} = @") for name in ("RUN", "U_AT", "V_AT")]]:
        assert run + 2 <= min(u_at, v_at - u_at, 64 - v_at)  # a sum of two fields, and its sign


def test_the_size_of_the_quotient():
    largest = stated("is below @p, has limbs") * P
    for _ in range(stated("const BATCHES = @")):
        largest = ((largest << 51) + (2**51 - 1) * P) >> 51
    top_limb = (largest >> 204) + 1
    assert top_limb <= stated("204, -@ << 51") << 51
    assert (top_limb << 51) + 2**56 < 2 ** stated("sum of products is below 2^@")
