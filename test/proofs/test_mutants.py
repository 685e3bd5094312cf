"""One register or constant of a kernel is changed at random. If the mutant is proved, it must compute the same."""

import os
import random
import re
import time

import pytest
from support import ROOT

from kernelfile import instructions_in
from prover.calls import Calls
from prover.files import prove_file
from prover.listing import Listing
from prover.specs.bits import constants

SECONDS, SEED = map(int, os.environ.get("QK_SOAK", "0 1").split())
# The file; the function and its integers; and the places in the source that its claim covers.
FAMILIES = [
    ("arm/chacha_neon.s", "subkey", {}, ""),
    ("amd64/salsa_scalar.s", "xor", {"len": 64, "rounds": 20}, ""),
    ("arm64/sha256_neon_one.s", "blocks", {"blocks": 3}, ""),
    ("arm/sha512_neon.s", "blocks", {"blocks": 3}, ""),
    ("amd64/nh_avx512.s", "chunks", {"chunks": 3}, ""),
    ("arm64/poly1305_neon.s", "mac", {"len": 1000}, "arm64-words.qi"),
    ("amd64/x25519_avx512.s", "scalarmult", {}, "avx512-(step|field).qi"),
    ("amd64/ed25519_base_avx2.s", "montgomery", {}, "avx2-field.qi|look_up|choose"),
]


def results(file, only, integers, reached):
    listing = Listing(file)
    function = next(each for name, each in listing.functions.items() if only in name)
    chance, found = random.Random(0), []
    for _ in range(2):
        given = {each.name: constants(chance.randbytes(4096)) for each in function.parameters if each.is_pointer}
        calls = Calls(listing, function, {}, set())
        outcome = calls.run(given, proves=False, **integers)
        found += [outcome.words(each.name) for each in function.parameters if each.access in ("writes", "updates")]
        reached |= {listing.instructions[at].line.number for at in outcome.reached if listing.instructions[at].line}
    return found


def mutant(text, lines, chance):
    while True:
        line = chance.choice(lines)
        if numbers := list(re.finditer(r"(?:(?<=[#$rdqvxw])|(?<=mm))\d+\b", line.operands)):
            found = chance.choice(numbers)
            other = int(found[0]) ^ chance.choice([1, 2, 4])
            operands = f"{line.operands[: found.start()]}{other}{line.operands[found.end() :]}"
            rows = text.split("\n")
            rows[line.number - 1] = line.text.replace(line.operands, operands, 1)
            return "\n".join(rows), rows[line.number - 1]


@pytest.mark.parametrize("name, only, integers, places", FAMILIES, ids=[each[0] for each in FAMILIES])
def test_no_wrong_mutant_is_proved(tmp_path, name, only, integers, places):
    chance, reached, text = random.Random(SEED), set(), (ROOT / name).read_text()
    right = results(ROOT / name, only, integers, reached)
    lines = [each for each in instructions_in(text) if each.number in reached and re.search(places, each.echo)]
    refused, end = 0, time.monotonic() + SECONDS / len(FAMILIES)
    while refused < 5 or time.monotonic() < end:
        changed, line = mutant(text, lines, chance)
        (tmp_path / "mutant.s").write_text(changed)
        failures = prove_file(tmp_path / "mutant.s", only=only).failures
        assert failures or results(tmp_path / "mutant.s", only, integers, set()) == right, line
        refused += bool(failures) and "Assembler messages" not in failures[0]
