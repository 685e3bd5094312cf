"""What `schedule` achieves, what it refuses, and the file of kept orders."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from a8model import measure, record
from qhasm import Mistake, translate
from qhasm.schedule.scheduler import Scheduler

PROJECT = Path(__file__).parents[2]

# Rounds shaped like those of a four-lane SHA-256, in the order in which one would explain them.
HASH = """
macro rotate(r, x, n)
  4x r = x << {32 - n}
  4x r += x unsigned>> n
end

macro add_sigma(sum, x, counts)
  reg128 total, part
  rotate(total, x, counts[0])
  for n in counts[1:]
    rotate(part, x, n)
    total ^= part
  end
  4x sum += total
end

function void f(uint8_t *state, const uint8_t *words, size_t turns)
  needs neon
  updates state[128]
  reads words[1024]
  reg128 s[8], t
  int32 p
  p = state + 0
  for x in s
    x = mem128[p]; p += 16
  end
again:
  p = words + 0
  schedule cortex-a8 OPTIONS
    for round in range(ROUNDS)
      const a, b, c, d, e, f, g, h = [s[(n - round) % 8] for n in range(8)]
      t aligned= mem128[p]; p += 16
      4x h += t
      add_sigma(h, e, [6, 11, 25])
      t = f ^ g
      t &= e
      t ^= g
      4x h += t
      4x d += h
      add_sigma(h, a, [2, 13, 22])
      t = a ^ b
      t = (t & c) | (~t & b)
      4x h += t
    end
  end # schedule
  =? turns -= 1
  goto again if !=
  for x in s
    mem128[state] = x; state += 16
  end
  return
end
"""


def rounds(count, options=""):
    return HASH.replace("ROUNDS", str(count)).replace("OPTIONS", options)


def function(body, options=""):
    return f"""function void f(uint8_t *out, const uint8_t *in)
        needs neon
        writes out[1024]
        reads in[1024]
        reg128 x[40]
        int32 i[4]
        stack128 slot
        schedule cortex-a8 {options}
        {body}
        end
        return
        end"""


def mnemonics(text):
    return re.findall(r"^\t(\w+).*/\* (?!entry|return)", text, re.MULTILINE)


def search(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "qhasm.search", *arguments], cwd=PROJECT, capture_output=True, text=True
    )


def test_a_thousand_instructions_come_within_three_percent_of_the_bound(load):
    def run(text):
        program = load(text)
        state, words = program.allocate(bytes(range(128))), program.allocate(bytes(range(256)) * 4)
        short, long = (measure(program, "f", state, words, turns) for turns in (2, 3))
        assert long.instructions - short.instructions > 1000
        return (long.cycles - short.cycles) / (long.a_cycles - short.a_cycles), program.read(state, 128)

    written, expected = run(re.sub(".*schedule.*", "", rounds(40)))
    scheduled, result = run(rounds(40))
    assert result == expected and written > 1.5 and scheduled <= 1.03


def test_the_same_source_gives_the_same_bytes(source):
    path = source(rounds(2))
    command = [sys.executable, "-m", "qhasm", "--target", "arm", path]
    runs = [subprocess.check_output(command, cwd=PROJECT, env={"PYTHONHASHSEED": seed}, text=True) for seed in "12"]
    assert runs == [translate(path, "arm")] * 2


def test_an_option_limits_the_registers(source):
    body = """for n in range(12)
        x[0] = mem128[in]; in += 16
        4x x[0] += x[0] unsigned>> 1
        4x x[0] += x[0] unsigned>> 2
        x[1] ^= x[0]
        end
        mem128[out] = x[1]"""

    def quads(options):
        text = translate(source(function("x[1] = mem128[in]\n" + body, options)), "arm")
        return len(set(re.findall(r"vsra.u32 (q\d+)", text)))

    assert quads("vector=6") <= 3 < quads("")


def test_the_written_order_need_not_fit_the_registers(load):
    body = """for v in x
        v = mem128[in]; in += 16
        end
        for v in x[1:]
        4x x[0] += v
        end
        mem128[out] = x[0]"""
    program = load(function(body))
    out = program.allocate(16)
    program.call("f", out, program.allocate(b"\1" * 640))
    assert program.read(out, 16) == bytes([40]) * 16


def test_a_region_that_cannot_fit_gets_the_usual_message(source):
    body = "for v in x\n v = mem128[in]; in += 16\n end\n for v in x\n mem128[out] = v; out += 16\n end"
    with pytest.raises(Mistake, match="out of registers"):
        translate(source(function(body)), "arm")


def test_a_reload_is_kept_away_from_its_spill(load):
    body = """x[0] = mem128[in]; in += 16
        for v in x[1:4]
        v = mem128[in]; in += 16
        for n in range(14)
        v ^= x[0]
        end
        end
        i[0] = &slot
        mem128[i[0]] aligned= x[0]
        x[4] aligned= mem128[i[0]]
        for v in x[1:5]
        mem128[out] = v; out += 16
        end"""

    def neon_idles(text):
        program, log = load(text), []
        record(program, "f", program.allocate(64), program.allocate(64)).time(log=log)
        return sum(issue.neon_wait for issue in log if "NEON store" in str(issue.arm_reason))

    assert neon_idles(function(body)) <= 1
    assert neon_idles(re.sub("schedule.*", "if 1", function(body))) > 15


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("schedule", "needs a core's name"),
        ("schedule cortex-a9", "no timing table for `cortex-a9`; arm has cortex-a8"),
        ("schedule cortex-a8 quickly", "not an option"),
        ("schedule cortex-a8 vector=33", "from 2 to 32"),
    ],
)
def test_a_bad_opening_line(source, line, message):
    with pytest.raises(Mistake, match=rf"kernel.q:8: .*{message}"):
        translate(source(function("i[0] = 1").replace("schedule cortex-a8", line)), "arm")


@pytest.mark.parametrize(("body", "code"), [("", []), ("new x[0]", []), ("i[0] = 1", ["mov"])])
def test_tiny_regions(source, body, code):
    assert mnemonics(translate(source(function(body)), "arm")) == code


def test_a_kept_order_is_verified_and_not_searched_again(source, monkeypatch):
    path = source(rounds(4, "sweeps=0"))
    quick = translate(path, "arm")
    run = search(path, "--sweeps", "40")
    assert re.fullmatch(r"kernel.q:29: 112 instructions, 112 modelled cycles a turn, bound 112 .*\n", run.stdout), run

    with monkeypatch.context() as patch:
        patch.delattr(Scheduler, "search")
        kept = mnemonics(translate(path, "arm"))
        assert kept != mnemonics(quick) and sorted(kept) == sorted(mnemonics(quick))
        source("# A comment, and other names.\n" + rounds(4, "sweeps=0").replace("total", "so_far"))
        assert mnemonics(translate(path, "arm")) == kept

    warnings = []
    translate(source(rounds(4, "sweeps=0").replace("t &= e", "t |= e")), "arm", warnings=warnings)
    assert len(warnings) == 1 and "has no order for this region" in warnings[0]


def test_a_damaged_order_is_refused(source):
    path = source(rounds(1))
    assert search(path, "--sweeps", "0").returncode == 0
    orders = path.with_suffix(".order")
    sound = orders.read_text()
    head, numbers = sound.rstrip().rsplit("\n", 1)
    for text, message in [
        (f"{head}\n{' '.join(reversed(numbers.split()))}", "breaks this region's dependences"),
        (f"{head}\n{numbers} 0", "breaks this region's dependences"),
        (f"{head}\n{numbers} x", "damaged"),
        (sound.replace("orders 2", "orders 3"), "does not begin with"),
    ]:
        orders.write_text(text)
        with pytest.raises(Mistake, match=message):
            translate(path, "arm")


def test_a_search_that_is_refused_writes_nothing(source):
    for text, arguments in (rounds(1), ["--only", "3"]), (re.sub(".*schedule.*", "", rounds(1)), []), ("what", []):
        path = source(text)
        run = search(path, *arguments)
        assert run.returncode == 1 and "Traceback" not in run.stderr and not path.with_suffix(".order").exists()


def test_the_search_takes_definitions(source):
    run = search(source(rounds("COUNT")), "-DCOUNT=1", "--sweeps", "0")
    assert run.returncode == 0 and ": 28 instructions" in run.stdout
