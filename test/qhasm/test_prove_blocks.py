"""`prove` blocks reach the output as comments with the right places, and change no instruction."""

import re

import pytest
from sources import function, instructions, refusal, translate

BODY = "int32 x / x = mem32[p] / x &= 255 / {} / mem32[p] = x"


def source(block):
    return function(BODY.format(block), clauses="needs neon")


def test_a_block_names_the_register_and_keeps_its_division():
    text = translate("arm", source("prove / cut a = [[x, 0, 32, 8, 0, 255]] / claim a // 2 < {1 << 15} / end"))
    register = instructions(text)[1].split()[1].rstrip(",")
    assert re.findall(r"/\* prove 1: (.*?)(?:  \(\S+\))? \*/", text) == [
        f"cut a = {register}[0:32]<<8 in 0x0..0xff",
        "claim a // 2 < 0x8000",
        "end",
    ]
    assert list(filter(None, instructions(text))) == instructions(translate("arm", source("")))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("x += 1", "expected `claim`"),
        ("cut a = [x]", "a limb is"),
        ("cut a = []", "empty"),
        ("cut 1a = [[x, 0, 32, 0, 0, 1]]", "cannot name"),
        ("cut a = [[x, 8, 32, 0, 0, 1]]", "only 32 bits"),
        ("cut a = [[x, 0, 8, 0, 0, 256]]", "cannot run from"),
        ("prove / end", "inside `prove`"),
    ],
)
def test_mistakes(line, words):
    assert words in refusal("arm", source(f"prove / {line} / end"))


def test_a_claim_cannot_leave_its_comment():
    text = translate("arm", source("prove / claim 1 */bkpt/* 2 / end"))
    assert "bkpt" not in re.sub(r"(?s)/\*.*?\*/", "", text)


def test_its_words_are_still_free_as_names():
    body = "int32 prove, let, cut / prove = mem32[p] / let cut = prove unsigned* prove // (why / mem32[p] = cut"
    assert len(instructions(translate("arm", function(body, clauses="needs neon")))) == 3
