"""ChaCha and Salsa20."""

from functools import cache
from types import ModuleType

from ..calls import Calls
from ..counters import new_counter
from ..duty import duty, lengths
from ..specs import chacha, salsa
from ..specs.bits import Bits
from ..words import unknown

LENGTHS = "0 to 66 bytes; both sides of each multiple of 64 up to 1152 (AVX-512: 2176) and of each threshold"


def _cipher(calls: Calls) -> ModuleType:
    return chacha if "chacha" in calls.function.name else salsa


class Stream:
    def __init__(self, calls: Calls) -> None:
        calls.inputs["position"] = [Bits(new_counter(), 64), Bits(unknown(64), 64)]
        self.calls, self.key, self.position = calls, calls.input("key", 32), calls.input("position", 16)
        self.block = cache(self._block)

    def _block(self, number: int, rounds: int) -> list[Bits]:
        low, high, *nonce = self.position
        counter = [low + Bits(number), high + low.carry_with(Bits(number))]
        block: list[Bits] = _cipher(self.calls).block(self.key, counter, nonce, rounds)
        return block

    def applied(self, length: int, skipped: int, rounds: int) -> list[Bits]:
        stream = [word for n in range((skipped + length + 63) // 64) for word in self.block(n, rounds)][skipped // 4 :]
        return [a ^ b for a, b in zip(self.calls.input("in", length), stream, strict=False)]

    def lengths(self) -> list[int]:
        limit = 2176 if "avx512" in self.calls.function.name else 1152
        return [each for each in lengths(self.calls, 66, 64, limit) if self.calls.allows(len=each)]


@duty(
    r"qk_(chacha|salsa)_xor_\w+",
    "equals the specification, from any counter",
    lengths=f"{LENGTHS}. With 2, 4, 8, 12 and 16 rounds, where allowed, up to five lengths",
)
def xor(calls: Calls) -> None:
    stream = Stream(calls)
    cases = [(length, 20) for length in stream.lengths()]
    cases += [(length, rounds) for rounds in (2, 4, 8, 12, 16) for length in (63, 128, 250, 511, 1090)]
    for number, (length, rounds) in enumerate(cases):
        if calls.allows(len=length, rounds=rounds):
            expected = stream.applied(length, 0, rounds)
            outcome = calls.run(len=length, rounds=rounds, in_place=number % 2 == 1, misalignment=number % 5)
            outcome.require("out", expected)


@duty(
    r"qk_(chacha|salsa)_packet_\w+",
    "equals the specification, from any counter",
    lengths=f"{LENGTHS}. For Salsa20, those above 96 less 32",
)
def packet(calls: Calls) -> None:
    stream, skipped = Stream(calls), 64 if _cipher(calls) is chacha else 32
    for number, length in enumerate(n - skipped % 64 * (n > 96) for n in stream.lengths()):
        expected, mac_key = stream.applied(length, skipped, 20), stream.block(0, 20)
        outcome = calls.run(len=length, in_place=number % 2 == 1, misalignment=number % 5)
        outcome.require("out", expected)
        outcome.require("mac_key", mac_key)


@duty(r"qk_(chacha|salsa)_subkey_\w+", "equals the specification")
def subkey(calls: Calls) -> None:
    expected = _cipher(calls).subkey(calls.input("key", 32), calls.input("in", 16))
    calls.run().require("out", expected)
