"""A duty says what is to be proved of a function, by calling it and holding the outcome against a specification."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .calls import Calls

Check = Callable[[Calls], None]


@dataclass(frozen=True)
class Duty:
    pattern: str  # of the function's name
    check: Check | None
    proved: str
    lengths: str
    not_proved: str
    reaches_all: bool


DUTIES: list[Duty] = []


def duty(
    pattern: str, proved: str = "", *, lengths: str = "", not_proved: str = "", reaches_all: bool = True
) -> Callable[[Check], Check]:
    def enter(check: Check) -> Check:
        DUTIES.append(Duty(pattern, check, proved or "its duty", lengths, not_proved, reaches_all))
        return check

    return enter


def no_duty(pattern: str) -> None:
    DUTIES.append(Duty(pattern, None, "", "", "anything", False))


def duty_of(function: str) -> Duty | None:
    """The latest that fits, so a user's own comes first."""
    return next((each for each in reversed(DUTIES) if re.fullmatch(each.pattern, function)), None)


def lengths(calls: Calls, short: int, step: int, limit: int) -> list[int]:
    """Each short one, and both sides of each multiple of the step and of each constant that the file compares with."""
    marks = {*range(0, limit + 1, step), *(each for each in calls.listing.compared_constants() if each < 5000)}
    return sorted({*range(short + 1), *(mark + side for mark in marks - {0} for side in (-1, 0, 1))})
