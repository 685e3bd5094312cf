"""`schedule` and `--explain` on arm64, where one order serves three cores."""

import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from qhasm import Mistake, translate
from qhasm.front.sources import Options
from qhasm.pipeline import run_stages, select
from qhasm.schedule.greedy import first_orders
from qhasm.schedule.scheduler import Scheduler
from qhasm.views.explain import explain

PROJECT = Path(__file__).parents[2]

LOOP = """target arm64
function void f(uint8_t *p, size_t turns)
  needs neon
  updates p[256]
  reg128 x[4], t
  int64 y[4]
  for n in range(4)
    x[n] = mem128[p + {16 * n}]
    y[n] = mem64[p + {64 + 8 * n}]
  end
again:
  schedule CORES
    for v in x
      for n in [7, 9, 13]
        4x t = v << n
        4x t += v unsigned>> {32 - n}
        4x v += t
      end
    end
    for w in y
      for n in [7, 9, 13]
        w ^= (w >>> n)
        w += 1
      end
    end
  end
  =? turns -= 1
  goto again if !=
  for n in range(4)
    mem128[p + {16 * n}] = x[n]
    mem64[p + {64 + 8 * n}] = y[n]
  end
  return
end
"""


def turns(path):
    """(cycles, bound) by core."""
    text = explain(run_stages(str(path), None, Options()))
    found = re.findall(r"([\d.]+) modelled cycles a turn on (\S+), bound ([\d.]+)", text)
    return {core: (float(cycles), float(bound)) for cycles, core, bound in found}


def test_one_order_is_near_the_bound_on_every_core(source):
    written = turns(source(LOOP.replace("schedule CORES", "if 1")))
    scheduled = turns(source(LOOP.replace("CORES", "arm64")))
    assert list(scheduled) == ["cortex-a53", "cortex-a72", "neoverse-n1"]
    assert written["cortex-a53"][0] > 2 * written["cortex-a53"][1]
    assert all(cycles <= 1.15 * bound for cycles, bound in scheduled.values()), scheduled


def test_the_target_stands_for_all_its_cores(source):
    texts = [translate(source(LOOP.replace("CORES", cores))) for cores in ("arm64", "n1, cortex-a53 a72")]
    assert texts[0] == texts[1]


def test_a_core_belongs_to_its_target(source):
    with pytest.raises(Mistake, match="no timing table for `cortex-a8`; arm64 has cortex-a53, cortex-a72, neoverse-n1"):
        translate(source(LOOP.replace("CORES", "cortex-a8")))


def test_the_search_records_what_explain_shows(source):
    path = source(LOOP.replace("CORES", "arm64"))
    subprocess.run([sys.executable, "-m", "qhasm.search", path, "--sweeps", "5"], cwd=PROJECT, check=True)
    recorded = re.search(r"^cycles (.*)", path.with_suffix(".order").read_text(), re.MULTILINE)[1].split()
    assert [float(each) for each in recorded] == pytest.approx([cycles for cycles, _ in turns(path).values()], abs=1)


def test_the_estimator_agrees_with_the_pipeline_in_order(source):
    (stretch,) = Scheduler(*select(str(source(LOOP.replace("CORES", "a53"))), None, Options())).stretches.values()
    problem = stretch.problem()
    guide, random = problem.guide, Random(1)
    for order in random.sample(list(first_orders(problem, thorough=True)), 6):
        state, times = guide.entry(order)
        turn = order + guide.beyond([])
        after = guide.run(state, [item for index in turn for item in guide.items[index]], times)
        assert after[0] - state[0] == pytest.approx(problem.cycles(order), abs=0.5)
