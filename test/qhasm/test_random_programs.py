"""Allocated code computes what its source says."""

import random
import re

import pytest
from processors import Library
from random_programs import DATA, RandomProgram
from sources import each_target, translate


def agrees(program, assembly):
    library = Library(program.target, assembly)
    for seed in range(3):
        data = bytearray(random.Random(seed).randbytes(DATA))
        expected = program.run(data)
        library.call("f", data)
        if data != expected:
            return False
    return True


@each_target
@pytest.mark.parametrize("seed", range(40))
def test_random_program(target, seed):
    program = RandomProgram(target, seed, length=300 if seed % 8 == 0 else 60)
    assert agrees(program, translate(target, program.text)), program.text


@pytest.mark.parametrize(
    ("target", "register", "other"), [("arm", r"\bd5\b", "d4"), ("arm64", r"\bv5\b", "v4"), ("amd64", r"mm5\b", "mm4")]
)
def test_two_values_in_one_register_are_noticed(target, register, other):
    program = RandomProgram(target, 1)
    lines = translate(target, program.text).splitlines(keepends=True)
    assert not agrees(program, "".join(line if "{" in line else re.sub(register, other, line) for line in lines))
