"""`--explain`, with the cycle model as the judge of its figures."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from a8model import measure

PROJECT = Path(__file__).parents[2]

LOOP = """function void f(uint8_t *p, size_t turns)
  needs neon
  updates p[64]
  reg128 a, b
  int32 x, y, inner
  subroutine shift
    4x a <<= 1
  end
  a = mem128[p]
  x = 1
  y = 2
  align 8
again:
  BODY
  =? turns -= 1
  goto again if !=
  mem128[p] = a
  mem32[p + 32] = x
  mem32[p + 36] = y
  return
end
"""


def explain(path, target="arm"):
    command = [sys.executable, "-m", "qhasm", "--target", target, "--explain", path]
    return subprocess.check_output(command, cwd=PROJECT, text=True)


def test_a_row_has_statement_instruction_cycles_wait_and_live_registers(source):
    text = explain(source(LOOP.replace("BODY", "4x b = a + a\n  4x a = b << 7")))
    row = r"kernel.q:15 +4x a = b << 7 +vshl.i32 q(\d), q\d, #7 +\d+ +\d+ A "
    row += r".*\+2 NEON: needs d\d +4: r0-r3; 2: d(\d)-d\d\n"
    quad, low = re.search(row, text).groups()
    assert int(low) == 2 * int(quad)
    assert "loop again: 4 instructions, 5 modelled cycles a turn, bound 2 (pipe A)" in text
    assert "subroutine" not in text  # it is never called


@pytest.mark.parametrize(
    "body",
    [
        "for n in range(9)\n x += 1\n y += 1\n end",  # bound by fetching
        "mem128[p] = a\n a = mem128[p]",  # by a hazard
        "4x a += a\n call shift\n x ^= (x >>> 3)",
    ],
)
def test_a_loop_total_is_what_the_model_measures(load, source, body):
    text = LOOP.replace("BODY", body)
    program = load(text)
    short, long = (measure(program, "f", program.allocate(64), turns).cycles for turns in (40, 80))
    assert f" {(long - short) / 40:g} modelled cycles a turn" in explain(source(text))


def test_nested_loops_each_have_a_total(source):
    text = explain(source(LOOP.replace("BODY", "inner = 4\nspin:\n x += y\n =? inner -= 1\n goto spin if !=")))
    assert re.search(
        r"loop spin: 3 instructions, [^\n]*\)\n.*loop again: 6 instructions.*each inner loop\n", text, re.S
    )


def test_amd64_has_registers_and_counts_but_no_cycles(source):
    text = "function uint64_t f(uint64_t n)\n int64 sum\n sum = 0\nagain:\n sum += n\n =? n -= 1\n goto again if !=\n"
    text = explain(source(text + " return sum\nend\n"), "amd64")
    assert re.search(r"sum \+= n +add\w* %rdi, *%rax +2: rdi rax\n", text)
    assert "loop again: 3 instructions\n" in text and "cycle" not in text
