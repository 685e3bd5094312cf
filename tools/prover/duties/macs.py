"""Poly1305. A kernel names the sum `h`, in a `bound` above its last reduction."""

from ..calls import Calls, Outcome, number_of
from ..claims import require_congruent, require_difference
from ..duty import duty, lengths
from ..integers import Integer
from ..reading import read_as_integers
from ..specs import poly1305
from ..specs.bits import Bits, constants, regroup
from ..specs.poly1305 import P1305
from ..words import bounded

LENGTHS = "0 to 66 bytes; both sides of each threshold; every 33rd up to 1100, and 13 more up to 6600"
KEPT = "each loop keeps its stated bounds"


def _pieces(calls: Calls, name: str, length: int) -> list[tuple[Integer, int]]:
    text = calls.input(name, length, 8)
    return [(_number(text[at : at + 16]), len(text[at : at + 16])) for at in range(0, length, 16)]


def _number(text: list[Bits]) -> Integer:
    return number_of(regroup(text, 64))


def _clamped(r: list[Bits]) -> Integer:
    return number_of([a & b for a, b in zip(r, constants(poly1305.CLAMP.to_bytes(16, "little"), 64), strict=False)])


def _lengths(calls: Calls) -> list[int]:
    read_as_integers()
    return sorted(
        {*lengths(calls, 66, 1 << 20, 0), *range(67, 1100, 33), *range(1280, 3500, 311), *range(6000, 6600, 141)}
    )


def _require_tag(calls: Calls, outcome: Outcome, pieces: list[tuple[Integer, int]]) -> None:
    key, h = calls.input("key", 32, 64), outcome.named("h")
    require_congruent(h, poly1305.polynomial(0, _clamped(key), pieces), P1305)
    require_difference(outcome.number("tag"), poly1305.tag(h, number_of(key[2:])), 0, 0, {"h": h})


@duty(r"qk_poly1305_mac_\w+", f"the tag equals the specification; {KEPT}", lengths=LENGTHS)
def mac(calls: Calls) -> None:
    for length in _lengths(calls):
        outcome = calls.run(len=length, misalignment=length % 3)
        _require_tag(calls, outcome, _pieces(calls, "m", length))


@duty(
    r"qk_poly1305_aead_\w+",
    f"the tag equals the specification; {KEPT}",
    lengths="every third length of `mac`, for each part, beside five lengths of the other",
)
def aead(calls: Calls) -> None:
    for number, long in enumerate(_lengths(calls)[::3]):
        short = (0, 13, 16, 70, 300)[number % 5]
        for adlen, length in ((short, long), (long, short)):
            outcome = calls.run(adlen=adlen, len=length)
            pieces = poly1305.padded_with_lengths(_pieces(calls, "ad", adlen), _pieces(calls, "c", length))
            _require_tag(calls, outcome, pieces)


@duty(r"qk_poly1305_expand_\w+", "it stays in its buffers; `absorb` is proved on its table")
def expand(calls: Calls) -> None:
    read_as_integers()
    calls.run()


@duty(
    r"qk_poly1305_absorb_\w+", f"after `expand`, the reduced sum equals the specification; {KEPT}", lengths="as `mac`"
)
def absorb(calls: Calls) -> None:
    all_lengths, name = _lengths(calls), calls.function.parameters[0].name
    r, start = calls.input("r", 16, 64), [*calls.input(name, 16), Bits(bounded(32, 0, 3, 2))]
    maker = calls.sibling("absorb", "expand")
    powers = maker.run({maker.function.parameters[1].name: r}).words("powers", 64)
    for length in all_lengths:
        outcome = calls.run({name: start, "powers": powers}, len=length)
        h = outcome.named("h")
        require_congruent(h, poly1305.polynomial(number_of(start), _clamped(r), _pieces(calls, "m", length)), P1305)
        require_difference(outcome.number(name), h % P1305, 0, 0, {"h": h})
