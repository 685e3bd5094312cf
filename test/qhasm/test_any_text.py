"""A short, seeded share of what fuzz.py does: damaged programs get a translation or a message."""

import random

import pytest
from mutations import mutate, seeds, target_of
from sources import translate

import qhasm


@pytest.mark.parametrize("which", range(len(seeds())))
def test_damaged_programs(which):
    examples, chance = seeds(), random.Random(which)
    target = target_of(examples[which])
    assert translate(target, examples[which])
    refused = 0
    for turn in range(60):
        try:
            translate(target, mutate(examples[which], examples, chance), constant_time=turn % 2 == 0)
        except qhasm.Mistake as mistake:
            assert str(mistake).startswith("main.q:")
            refused += 1
    assert 0 < refused < 60
