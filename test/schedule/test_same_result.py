"""A scheduled region computes what the written one does, in whichever legal order the search might put it."""

import re
from random import Random

import pytest

from qhasm.schedule import dependences, pointers, scheduler

SIZE = 1024

# I, Q and D become variables, P a pointer, and N an offset. Few variables and offsets make for many dependences.
STATEMENTS = """
I = I + I
I ^= (I >>> 7)
I = 77
carry? I += I | I += I + carry
=? I - I | I = I if !=
unsigned<? I - I | I ^= I | I += 5 if unsigned<
I = mem32[P + N]
mem32[P + N] = I
mem8[P + N] = I
index = I & 28 | mem32[P + index] = I
I = mem32[walk]; walk += 4
Q = mem128[walk]; walk += 16
mem128[walk] = Q; walk += 16
walk -= 8
alias = P + N | mem128[alias] = Q
alias = P + N | Q = mem128[alias]
alias = &buffer + N | mem128[alias] = Q
parked = P | alias = parked | mem32[alias + N] = I
mem32[&buffer + 48] = P | alias = mem32[&buffer + 48] | mem32[&buffer + 48] = I | mem32[alias + 4] = I
I = mem32[&buffer + N]
mem32[&buffer + N] = I
I = mem32[&private + N]
mem32[&private + N] = I
D = mem64[&private + 8]
spill = I
I = spill
alias = &constants | Q = mem128[alias]
4x Q = Q + Q
Q ^= Q
4x Q = Q << 3
4x Q += Q unsigned>> 5
Q = Q[1,2,3]Q[0]
2x Q = D unsigned* D
2x Q += D unsigned* D[1]
2x D = narrow(Q)
D ^= D
D = I, I
4x transpose q0 q1
new fresh | fresh[0] = I | fresh[1] = I | D ^= fresh
low high = mem128[P] | D ^= low | high ^= D | mem128[P] = low high
free I
public I
assign r9 to pinned | I ^= pinned | pinned = I + 1
""".strip().splitlines()
CHOICES = {
    "I": [f"i{n}" for n in range(4)],
    "Q": [f"q{n}" for n in range(4)],
    "D": ["d0", "d1", "q0.lo", "q0.hi", "q1.lo", "q2.hi"],
    "P": ["a", "b", "inside"],
    "N": ["0", "4", "8", "16", "20"],
}
FUNCTION = """
function void f{number}(uint8_t *a, uint8_t *b, uint8_t *state, size_t turns)
  needs neon
  updates a[512]
  updates b[512]
  updates state[256]
  int32 i0, i1, i2, i3, index, alias, walk, inside, pinned
  reg128 q0, q1, q2, q3
  reg64 d0, d1, fresh, low, high
  stack512 buffer, private
  stack32 spill, parked, saved, left
  for n, x in enumerate([i0, i1, i2, i3, pinned])
    x = mem32[state + {{4 * n}}]
  end
  for n, x in enumerate([q0.lo, q0.hi, q1.lo, q1.hi, q2.lo, q2.hi, q3.lo, q3.hi, d0, d1])
    x = mem64[state + {{32 + 8 * n}}]
  end
  for n in range(16)
    mem32[&buffer + {{4 * n}}] = i0
    mem32[&private + {{4 * n}}] = i1
  end
  spill = i2
  saved = state
  inside = &buffer
  walk = b + 0
again:
  left = turns
{body}
  turns = left
  =? turns -= 1
  {closing}
  state = saved
  for n, x in enumerate([i0, i1, i2, i3])
    mem32[state + {{4 * n}}] = x
  end
  for n, x in enumerate([q0.lo, q0.hi, q1.lo, q1.hi, q2.lo, d0])
    mem64[state + {{32 + 8 * n}}] = x
  end
  for n in range(12)
    i0 = mem32[&buffer + {{4 * n}}]
    i1 = mem32[&private + {{4 * n}}]
    mem32[state + {{128 + 8 * n}}] = i0
    mem32[state + {{132 + 8 * n}}] = i1
  end
  return
end
"""


def random_file(seed, functions):
    random = Random(seed)
    text = "table uint32 constants = [1, 2, 3, 4]\n"
    for number in range(functions):
        lines = [line for statement in random.choices(STATEMENTS, k=45) for line in statement.split(" | ")]
        body = re.sub(r"\b[IQDPN]\b", lambda word: random.choice(CHOICES[word[0]]), "\n".join(lines))
        body = f"schedule cortex-a8 sweeps=1\n{body}\nend # schedule"
        text += FUNCTION.format(number=number, body=body, closing="goto again if !=" * (number % 2))
    return text


def results(program, functions):
    """Each function on separate, equal and overlapping buffers."""
    memory = program.allocate(3 * SIZE)
    for number in range(functions):
        for distance in SIZE, 0, 4:
            program.write(memory, Random(number).randbytes(3 * SIZE))
            program.call(f"f{number}", memory + 256, memory + 256 + distance, memory + 2 * SIZE + 512, 2)
            yield program.read(memory, 3 * SIZE)


def differences(load, seed, functions):
    text = random_file(seed, functions)
    written = list(results(load(re.sub(r".*schedule.*", "", text)), functions))
    warnings = []
    scheduled = list(results(load(text, warnings), functions))
    assert sum("stays as written" in warning for warning in warnings) <= functions // 4
    return sum(a != b for a, b in zip(written, scheduled, strict=True))


@pytest.fixture
def wild_orders(monkeypatch):
    """Replaces the search by one that moves each node as far as the dependences and the registers allow."""
    random = Random(0)

    def shuffle(problem, order, seed, sweeps, content, report):
        order = sorted(order)
        for index in random.choices(order, k=3 * len(order)):
            rest = [other for other in order if other != index]
            first = max((rest.index(earlier) + 1 for earlier in problem.nodes[index].after), default=0)
            last = next((at for at, other in enumerate(rest) if problem.masks[other] >> index & 1), len(rest))
            rest.insert(random.choice([first, last]), index)
            order = order if problem.lacking(rest) else rest
        return order

    monkeypatch.setattr(scheduler, "anneal", shuffle)
    monkeypatch.setattr(scheduler, "first_orders", lambda problem, thorough: [list(range(len(problem.nodes)))])


def test_searched_orders(load):
    assert differences(load, seed=1, functions=6) == 0


def test_wild_orders(load, wild_orders):
    assert differences(load, seed=2, functions=16) == 0


def test_a_missed_overlap_would_be_noticed(load, wild_orders, monkeypatch):
    exact = pointers.Access.may_overlap
    monkeypatch.setattr(pointers.Access, "may_overlap", lambda a, b: a.base == b.base and exact(a, b))
    monkeypatch.setitem(globals(), "STATEMENTS", [each for each in STATEMENTS if "+ 48" not in each])
    assert differences(load, seed=2, functions=4) > 0


def test_a_missed_flag_would_be_noticed(load, wild_orders, monkeypatch):
    exact = dependences._resources

    def without_flags(instruction, values):
        return tuple([key for key in side if key != "flags"] for side in exact(instruction, values))

    monkeypatch.setattr(dependences, "_resources", without_flags)
    monkeypatch.setattr("qhasm.pipeline.check_flags", lambda graph, program: None)
    assert differences(load, seed=2, functions=4) > 0
