"""Follows a chain of products modulo 2^255 - 19 from its `base`, to learn which exponent it makes."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from . import NotProved
from .congruences import residue
from .integers import Integer
from .specs.curve25519 import P25519


class Power(NamedTuple):
    base: str
    exponent: int
    mentions: int


@lru_cache(1000)
def _inverse(value: int) -> int:
    return pow(value, P25519 - 2, P25519)


@dataclass
class Powers:
    known: dict[int, Power] = field(default_factory=dict)  # by their values at the random point

    def start(self, name: str, base: Integer, mentions: int) -> None:
        self.known = {value: each for value, each in self.known.items() if each.base != name}
        self.known[residue(base, P25519)] = Power(name, 1, mentions)

    def forget(self, bit: int) -> None:
        self.known = {value: each for value, each in self.known.items() if not each.mentions & bit}

    def _find(self, number: Integer) -> Power | None:
        """Among those that are known, and the products of two."""
        value = residue(number, P25519)
        for factor, a in self.known.items():
            if (b := self.known.get(value * _inverse(factor) % P25519)) and a.base == b.base:
                return a._replace(exponent=a.exponent + b.exponent)
        return self.known.get(value)

    def follow(self, before_cut: Integer, after_cut: Integer, bit: int) -> None:
        if found := self._find(before_cut):
            self.known[residue(after_cut, P25519)] = found._replace(mentions=bit)

    def exponent(self, number: Integer) -> int:
        if found := self._find(number):
            return found.exponent
        raise NotProved("this is not known to be a power of a `base`")
