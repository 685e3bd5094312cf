"""A small kernel with true claims is proved, and one with a false claim is not, whatever its blocks say."""

import pytest
from support import ROOT, TARGETS, succeed

from prover.files import prove_file

KERNEL = """
function void tiny(uint32_t out[1], const uint32_t in[4])
  needs neon
  int32 x, y, turns
  x = mem32[in]
  {}
  mem32[out] = x
  return
end
"""
DUTY = """
from prover.duty import duty
from prover.reading import read_as_integers

@duty("tiny")
def claims_hold(calls):
    read_as_integers()
    {}
"""
BIT = "prove / cases bit = [[x, 0, 1, 0, 0, 1]] / end"
JOIN = "prove / join / end"


def verdict(folder, body, duty="calls.run()"):
    TARGETS["arm"].tool("as")
    (folder / "tiny.q").write_text(KERNEL.format(body.replace(" / ", "\n")))
    (folder / "duties.py").write_text(DUTY.format(duty))
    succeed(ROOT / "tools/qhasm", "--target", "arm", "tiny.q", "-o", "tiny.s", cwd=folder)
    return prove_file(folder / "tiny.s", folder / "duties.py")


def test_true_claims(tmp_path):
    body = f"{BIT} / x &= 1 / prove / cut low = [[x, 0, 32, 0, 0, 1]] / claim low == bit / join / end"
    assert verdict(tmp_path, body).proved == ["tiny"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("prove / read a = [[x, 0, 32, 0, 0, 255]] / end", "must be in"),
        ("prove / read a = [[x, 0, 8, 0, 0, 255]] / claim a < 255 / end", "for a = 0xff"),
        ("prove / read a = [[x, 0, 8, 0, 0, 255]] / claim a // -2 < 5 / end", "positive constant"),
        (f"{BIT} / =? x & 1 / goto on if = / y = 0 / on: / x = 0 / {JOIN}", "a branch or an address"),
        (f"{BIT} / x &= 1 / x = mem8[in + x] / x = 0 / {JOIN}", "a branch or an address"),
        (f"{BIT} / x = 0", "do not all reach"),
        ("prove / cases a = [[[in], 0, 8, 0, 0, 255]] / join / end / x = mem32[in]", "only be `read`"),
        ("prove / read a = [[[in], 0, 12, 0, 0, 255]] / end", "whole bytes"),
        ("prove / cut a = [[x, 0, 8, 0, 0, 255]] / end / prove / cut b = [[x, 0, 8, 0, 0, 255]] / "
         "keep b == a mod P25519 / end", "its own block"),
    ],
)  # fmt: skip
def test_false_claims(tmp_path, body, words):
    assert words in verdict(tmp_path, body).failures[0]


def test_what_is_assumed_is_reported(tmp_path):
    lanes = "prove / cases bits = [[x, n, 1, 0, 0, 1] for n in range(2)] / join / end"
    assert len(verdict(tmp_path, f"prove / assume a = [[x, 0, 32, 0, 0, 3]] / end / {lanes}").assumed) == 2


@pytest.mark.parametrize(("duty", "words"), [("pass", "no call"), ("calls.run().words('outt')", "but out, in")])
def test_mistakes_in_a_duty(tmp_path, duty, words):
    assert words in verdict(tmp_path, "", duty).failures[0]
