"""Hypothesis strategies for programs that reach their memory by roundabout ways.

Every address is a true one: a disguise changes how the pointer q is made, and leaves its value as it was.
"""

from hypothesis import strategies as st
from processors import BITS

OBJECT = 64  # bytes: data at 0 and 8, and a cell for parking at 48
ARGUMENTS = ["out", "key", "known", "marked"]  # `marked` is secret unless the program marks it
PROLOGUE = """
table uint64 numbers = [3, 1, 4, 1, 5, 9, 2, 6]
function void f(uint8_t *out, const uint8_t *key, {const} uint8_t *known, const uint8_t *marked, uintptr_t address)
  {needs}
  updates out[64]
  reads key[64]
  {access} known[64]
  reads marked[64]
  public known
  WORD q, t, x, y
  reg128 v
  SLOT slot
  stack512 first, second
  x = 1
  y = 2
  for n in range(0, 32, {word})
    MEM[&first + n] = x
    MEM[&second + n] = y
  end
"""
STARTS = {name: f"@ = {name}" for name in ARGUMENTS} | {name: f"@ = &{name}" for name in ("first", "second", "numbers")}
# What the caller leaves in `known`, from byte 32 on: the address of the key, and its distance from `known`.
FROM_THE_CALLER = {
    "out": ["q = address"],
    "key": ["q = MEM[known + 32]", "q = MEM[known + 40] / q += known"],
}
THROUGH_A_VECTOR = {"arm": "4x v = q / q = v[0]", "arm64": "2x v = q / q = v[0]", "amd64": "v = q / q = v"}

PARKINGS = [
    "t = q / q = t",
    "slot = q / q = slot",
    "t = &slot / MEM[t] = q / q = slot",
    "MEM[&first + 48] = q / q = MEM[&first + 48]",
    "t = &second / MEM[t + 48] = q / q = MEM[t + 48]",
    "MEM[out + 48] = q / q = MEM[out + 48] / public q",
    "MEM[known + 48] = q / q = MEM[known + 48]",
    "q += 24 / q -= 24",
    "q += 3 / q &= -4",
    "q = -q / q = -q",
    "t = q / t &= 255 / q -= t / q += t",
    "q >>>= 8 / q <<<= 8",
]
# With another object's address in t, before and after the distance is parked.
DETOURS = [
    ("q -= t", "q += t"),
    ("q -= t", "t += q / q = t"),
    ("q += t", "q -= t"),
    ("q ^= t", "q ^= t"),
    ("t &= 3 / q += t", ""),
    ("=? address - 0 / q = t if =", ""),
]
SCHEDULE = {"arm": "cortex-a8", "arm64": "cortex-a53"}
RESULTS = [("first", 16), ("second", 32)]  # where in `out` each buffer's data is copied
ARITHMETIC = ["x += y", "y ^= x", "x = 5", "y = x"]
LEAKS = [
    "t = x / =? t &= 1 / goto skip if = / y += 1 / skip:",
    "t = y / t &= 24 / q = &numbers / t = MEM[q + t]",
]


@st.composite
def address(draw, target, name, cells):
    """Lines that leave the address of a data word of the object in q."""
    parkings = st.lists(st.sampled_from([*cells, THROUGH_A_VECTOR[target]]), max_size=1)
    lines = [draw(st.sampled_from([STARTS[name].replace("@", "q"), *FROM_THE_CALLER.get(name, [])]))]
    lines += draw(parkings)
    for before, after in draw(st.lists(st.sampled_from(DETOURS), max_size=1)):
        other = draw(st.sampled_from(list(STARTS.values()))).replace("@", "t")
        lines += [other, before, *draw(parkings), other, after]
    if offset := draw(st.sampled_from([0, 8])):
        lines.append(f"q += {offset}")
    return lines


@st.composite
def action(draw, target, readable, writable, cells, kinds):
    kind = draw(st.sampled_from(kinds))
    if kind == "arithmetic":
        return [draw(st.sampled_from(ARITHMETIC))]
    if kind == "mark":
        return [*draw(address(target, "marked", cells)), "public mem[q]"]
    name = draw(st.sampled_from(writable if kind == "store" else readable))
    data = draw(st.sampled_from("xy"))
    return [*draw(address(target, name, cells)), f"MEM[q] = {data}" if kind == "store" else f"{data} = MEM[q]"]


@st.composite
def programs(draw, target, scheduled):
    """A scheduled one ends by copying out all that it has computed; the other kind starts with a secret in x or y."""
    writes_known = draw(st.booleans())
    writable = ["first", "second", "out", *["known"] * writes_known]
    writable = draw(st.lists(st.sampled_from(writable), min_size=1, max_size=2, unique=True))  # few, so that they meet
    readable = [*writable, *writable, draw(st.sampled_from(list(STARTS)))]
    cells = [each for each in PARKINGS if writes_known or "known" not in each]
    kinds = ["load", "store", "load", "store", "arithmetic", *["mark"] * (not scheduled)]
    actions = draw(st.lists(action(target, readable, writable, cells, kinds), min_size=1, max_size=3 + 3 * scheduled))
    lines = [line for each in actions for line in each if line]
    if scheduled:
        words = [f"t = MEM[&{name} + {n}] / MEM[out + {at + n}] = t" for name, at in RESULTS for n in (0, 8)]
        lines = [f"schedule {SCHEDULE[target]}", *lines, "end # schedule", *words]
        lines += ["MEM[out + 48] = x", "MEM[out + 56] = y"]
    else:
        leaks = draw(st.lists(st.sampled_from(LEAKS), max_size=2, unique=True))
        lines = [draw(st.sampled_from(["x = MEM[key]", "y = MEM[key]"])), *lines, *leaks]
    head = PROLOGUE.format(
        const="" if writes_known else "const",
        access="updates" if writes_known else "reads",
        needs="" if target == "amd64" else "needs neon",
        word=BITS[target][0] // 8,
    )
    return head + "\n".join([*lines, "return", "end\n"]).replace(" / ", "\n")
