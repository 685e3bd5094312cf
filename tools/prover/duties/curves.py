"""X25519 and Ed25519. The claims stand in the sources; a duty runs them, and requires that none is missing."""

from .. import NotProved
from ..calls import Calls, Outcome, number_of
from ..claims import require_congruent, require_difference
from ..duty import duty
from ..integers import Integer
from ..reading import read_as_integers
from ..specs.bits import Bits, constants
from ..specs.curve25519 import LEAST_STEPS, P25519, base_multiple

INVERSION = f"each division step, and that {LEAST_STEPS} or more are applied"
JOINS = "that each part is given the right operands"
MATRICES = "what the division's matrices do, and so the size of its result, which arm64 and amd64 `assume`"


def _require_claims(outcome: Outcome, **least: int) -> None:
    for name, count in least.items():
        if outcome.uses[name] < count:
            raise NotProved(f"{outcome.uses[name]} claims speak of `{name}`, where {count} must")


def _without_top_bit(words: list[Bits]) -> Integer:
    return number_of([*words[:3], words[3] & Bits(2**63 - 1, 64)])


def _require_y(calls: Calls, outcome: Outcome) -> None:
    """The output must be the number that was reduced last, with only a sign above it."""
    name = "reduced0" if "avx512" in calls.function.name and "montgomery" not in calls.function.name else "reduced"
    require_difference(
        _without_top_bit(outcome.words(calls.function.parameters[0].name, 64)), outcome.named(name), 0, 0, {}
    )


def _require_inversion(outcome: Outcome) -> None:
    _require_claims(outcome, division_step=LEAST_STEPS, reduced=1)
    if (steps := outcome.named("steps_applied")) < LEAST_STEPS:
        raise NotProved(f"the inversion applies {steps} division steps, and {LEAST_STEPS} are needed")


@duty(
    r"qk_x25519_(scalarmult|eight)_\w+",
    f"the start and all 255 steps of the ladder, for either bit; each other product; {INVERSION}; "
    "the last reduction, to the bytes",
    not_proved=f"the clamping and the order of the scalar's bits; {MATRICES}; {JOINS}",
)
def x25519(calls: Calls) -> None:
    read_as_integers()
    outcome = calls.run()
    u, out = calls.input("u", len(outcome.words("out", 8)), 64), outcome.words("out", 64)
    for lane in range(len(u) // 4):
        point, result = (f"u{lane}", f"reduced{lane}") if len(u) > 4 else ("x1", "reduced")
        require_congruent(outcome.named(point), _without_top_bit(u[4 * lane : 4 * lane + 4]), P25519)
        require_difference(number_of(out[4 * lane : 4 * lane + 4]), outcome.named(result), 0, 0, {})
    _require_claims(outcome, **{"ladder_sum" if "eight" in calls.function.name else "ladder_step": 255})
    _require_claims(outcome, **{"u0" if len(u) > 4 else "x1": 256})
    _require_inversion(outcome)


@duty(
    r"qk_ed25519_(base|montgomery)_\w+",
    f"each look-up in the combs, for every digit in every lane; each sum, double and other product; "
    f"{INVERSION}; the last reduction",
    not_proved=f"the order of the scalar's bits; the output's sign bit; {MATRICES}; {JOINS}",
)
def secret_multiple(calls: Calls) -> None:
    read_as_integers()
    outcome = calls.run()
    _require_claims(outcome, signed_comb=48, point_sum=48)
    _require_y(calls, outcome)
    _require_inversion(outcome)


def _encoded(n: int) -> list[Bits]:
    x, y = (each % P25519 for each in base_multiple(n)[:2])
    assert isinstance(x, int) and isinstance(y, int)
    return constants((y | x % 2 << 255).to_bytes(32, "little"))


@duty(
    r"qk_ed25519_(combine|vanishes)_\w+",
    "each look-up, for every digit; each sum, double and other product; the root's exponent; the last reduction. "
    f"In `combine`, {INVERSION}",
    lengths="for all points, along the branches of one input",
    not_proved=f"the recoding of the scalars; the choice of the root; the returned verdict; the output's sign bit; "
    f"{MATRICES}; {JOINS}",
    reaches_all=False,
)
def public_multiples(calls: Calls) -> None:
    """Few digits will do, since a look-up is tried with all the others."""
    names = {each.name for each in calls.function.parameters}
    sparse = constants((3 + (29 << 120) + (5 << 140)).to_bytes(32, "little"))
    scalars = dict.fromkeys(names & {"s", "h", "c", "d"}, sparse)
    guide = calls.run(scalars | {"a": _encoded(2), "r": _encoded(3)}, proves=False).branches
    read_as_integers()
    outcome = calls.run(scalars, guide=guide)
    _require_claims(outcome, point_double=128, point_sum=9, signed_entry=3, exponent=1)
    _require_claims(outcome, **{"reduced0" if "avx512" in calls.function.name else "reduced": 1})
    if "combine" in calls.function.name:
        _require_y(calls, outcome)
        _require_inversion(outcome)
