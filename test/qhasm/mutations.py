"""Inputs for fuzzing: small valid programs, and changes to them that keep to the language's tokens."""

import re

from random_programs import RandomProgram

from qhasm.select.machine import load_machine

FEATURES = """
const N, L = [3, [i * i for i in range(4) if i != 2]]
table uint32 numbers = [1, 2] * 2 + L[::-1]
extern elsewhere
WORD shared
macro step(x, how = +=, by = 1)
  WORD t
  t = {by << 2 if by < N else len(L)}
  x how t
end
subroutine twice
  shared += shared
end
# Does a little of everything.
function int f(uint8_t *out, const uint8_t key[32], size_t n, int a, int b, int c, uint8_t d)
  writes out[n]
  requires n > 0
  public key
  WORD row[2][N], q
  SLOT slot
  stack256 buffer
  for i, x in enumerate(row[0])
    x = MEM[key + {8 * i}]
    if i == 1
      step(x, ^=)
    elif not i
      public x
    else
      assert min(L) == 0
    end
  end
  q = &buffer
  MEM[q] = d
  q = &numbers
  align 16
again:
  interleave 2:1
    step(row[0][0])
  with
    slot = row[0][-1]
  end
  shared = slot
  call twice
  secret shared
  carry? c += shared
  c += d + carry
  =? n -= 1
  goto again if !=
  return c
when n >= 64
  return d
end
"""
OLD = """
WORD x
WORD y
SLOT z
input x
input y
input z
output x
constant k:
const128 1 2 3 4
const64 big = 5
enter NAME(f)
goto both
enter g
  y = z
both:
  new y
  free y
  x = &k
  unsigned>? x - y
goto both if !=
leave
"""
MAQ = """
@define key input_0
@define BOTH(F,a) F(a);\\
  F(key)
@define BUMP(x) x += 1  // a comment of cpp
WORD 2p26
enter f
2p26 = 1
BOTH(BUMP,2p26)
return 2p26
"""
NEW = {
    "arm": "stack32 s\nreg128 v\nqpushenter f\ns = caller_r4\nassign r0 to input_0\nv = mem128[input_0]\n"
    "schedule cortex-a8\nv = v[1]v[0]\n4x v += v\ninput_1 = input_5\nend\ncaller_r4 = s\nqpopreturn input_1\n",
    "amd64": "stack64 s\nreg256 v\nenter f\ns = caller_rbx\nassign 1 to input_0\nv = mem256[input_0 + 0]\nv ^= v\n"
    "input_1 = input_7\ncaller_rbx = s\nreturn input_1\n",
}
NUMBERS = [0, 1, 2, 7, 8, 31, 32, 33, 64, 255, 256, 1020, 1024, 4080, 4096, 65536, 1 << 31, 1 << 32, 1 << 64, 1 << 5000]
TOKEN = re.compile(rb"\w+|\S")


def target_of(data):
    return "amd64" if data.startswith(b"# amd64") else "arm"


def seeds():
    found = []
    for target, bits in (("arm", 32), ("amd64", 64)):
        texts = [FEATURES, MAQ, OLD, OLD.replace("NAME(f)", "f"), NEW[target], RandomProgram(target, 3, length=20).text]
        for text in texts:
            for name, spelling in (("WORD", "int"), ("SLOT", "stack"), ("MEM", "mem")):
                text = text.replace(name, f"{spelling}{bits}")
            found.append(f"# {target}\n{text}".encode())
    return found


def form_in_use(data, chance):
    """Lines that declare the operands of a random form and use it."""
    form = chance.choice(load_machine(target_of(data)).forms)
    lines, names = [], {}
    for slot, (kind, *_) in form.slots.items():
        if kind == "number":
            names[slot] = hex(chance.choice(NUMBERS[:9]))
        elif kind not in ("label", "symbol", "register"):
            names[slot] = f"{slot}{chance.randrange(1000)}"
            lines += [f"{'stack512' if kind == 'stack' else kind} {names[slot]}", f"new {names[slot]}"]
    lines.append(re.sub(r"\w+", lambda word: names.get(word[0], word[0]), form.spelling))
    return "\n".join(lines).encode()


def mutate(data, examples, chance):
    first, *lines = data.split(b"\n")
    lines = lines or [b""]
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, roll = chance.randrange(len(lines)), chance.randrange(8)
        tokens = TOKEN.findall(lines[at]) or [b""]
        if roll == 0:
            lines[at] = b""
        elif roll == 1:
            lines.insert(at, chance.choice(chance.choice([lines, chance.choice(examples).split(b"\n")])))
        elif roll == 2:
            lines.insert(chance.randrange(len(lines)), lines.pop(at))
        elif roll == 3:
            lines.insert(at, form_in_use(data, chance))
        else:
            other = chance.choice(TOKEN.findall(chance.choice([data, chance.choice(examples)])) or [b""])
            k = chance.randrange(len(tokens))
            tokens[k : k + (roll != 4)] = [{5: b"", 6: hex(chance.choice(NUMBERS)).encode()}.get(roll, other)]
            lines[at] = b" ".join(tokens)
    return b"\n".join([first, *lines])
