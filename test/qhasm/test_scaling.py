"""Work grows in proportion to the input. It is counted in lines of Python executed, which no other load disturbs."""

import sys

import pytest
from sources import function, translate

# Each is repeated with a number k.
SHAPES = {
    "straight": "a = mem32[p] / b += a / 4x v += v / mem32[p + 4] = b",
    "new variables": "int32 t{k} / t{k} = b + 1 / b = t{k} ^ a / a = b",
    "branches": "=? n - 1 / goto over{k} if = / b += a / over{k}:",
    "loops": "again{k}: / b ^= a / =? n -= 1 / goto again{k} if !=",
    "one long loop": "a = b / b = mem32[p] / =? n -= 1 / goto top if =",
    "slots": "stack32 s{k} / s{k} = b / b = s{k} / b += 1",
    "calls": "call step / a += b",
    "returns": "=? n - 1 / goto on{k} if != / return / on{k}:",
    "streams": "interleave / a += 1 / with / b += 1 / end",
}


def work(text):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        translate("arm", text, constant_time=True)
    finally:
        sys.settrace(before)
    return lines


def source(shape, repeats):
    if shape == "functions":
        return "".join(function("n = mem32[p] / mem32[p] = n", f"void f{k}(int *p, int n)") for k in range(repeats))
    body = " / ".join(SHAPES[shape].format(k=k) for k in range(repeats))
    opening = "int32 a, b / reg128 v / a = 0 / b = 0 / v = 0 / subroutine step / b ^= a / end / top:"
    return function(f"{opening} / {body}", clauses="needs neon")


@pytest.mark.parametrize("shape", [*SHAPES, "functions"])
def test_ten_times_the_statements_take_ten_times_the_work(shape):
    translate("arm", source(shape, 1))  # loads the forms
    assert work(source(shape, 300)) < 11 * work(source(shape, 30))
