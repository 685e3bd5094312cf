"""The AAPCS64: entry, exit and the wipe.

A function that needs the stack at all signs its return address and builds a frame record. Above the record lie the
saved registers, and below it the variables.
"""

from itertools import chain, zip_longest
from types import MappingProxyType

from qhasm.ir.contract import INTEGER_BITS, is_signed
from qhasm.ir.program import Argument, Guard, Port
from qhasm.targets.arm64.encodings import addend
from qhasm.targets.convention import Convention, Frame, Result, Wipe, round_up, spans
from qhasm.targets.unwind import Code, Depth, KnownBy, Restored, Saved, SignatureFlipped

_LINK = 30
_RECORD = ("x29", "x30")
# As hints, which any assembler takes and a core without BTI and PAC passes over.
_BTI_C, _PACIASP, _AUTIASP = "hint #34", "hint #25", "hint #29"
_PAIR_REACH = 1024
_LONGEST_UNROLLED_WIPE = 1024


class Aapcs64(Convention):
    title = "AAPCS64"
    preserved = MappingProxyType({"core": frozenset([*range(19, 29), _LINK]), "vector": frozenset(range(8, 16))})
    argument_registers = tuple(range(8))
    result_register = 0
    predeclared = MappingProxyType({"return_address": "int64"})

    def saved_name(self, pool: str, name: str) -> str:
        return name.replace("v", "d")

    def stack_bytes(self, frame: Frame) -> int:
        return _pushed(frame) + _reserved(frame)

    def landing(self) -> Code:
        return [_BTI_C]

    def guard(self, guard: Guard, label: str, condition: str) -> Code:
        position, c_type = guard.argument.position, guard.argument.c_type
        code: Code = []
        if position >= 8:
            code, position = [f"ldr x16, [sp, #{8 * (position - 8)}]"], 16
        if 0 < INTEGER_BITS[c_type] < 32:
            code, position = [*code, *_extend(16, position, c_type)], 16
        letter, bits = ("w", 32) if 0 < INTEGER_BITS[c_type] <= 32 else ("x", 64)
        if addend(abs(guard.bound)):
            code.append(f"{'cmn' if guard.bound < 0 else 'cmp'} {letter}{position}, #{abs(guard.bound)}")
        else:
            for shift in range(0, bits, 16):
                code.append(f"{'movk' if shift else 'movz'} x17, #{guard.bound >> shift & 0xFFFF}, lsl #{shift}")
            code.append(f"cmp {letter}{position}, {letter}17")
        return [*code, f"b.{condition} {label}"]

    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> Code:
        code: Code = []
        if pushed := _pushed(frame):
            code += [_PACIASP, SignatureFlipped(), f"stp x29, x30, [sp, #-{pushed}]!", Depth(pushed)]
            code += [*_saved(frame, _RECORD, 0), "mov x29, sp", KnownBy("x29")]
            for at, pair in _pairs(frame):
                code += [f"{'stp' if pair[1:] else 'str'} {', '.join(pair)}, [sp, #{at}]", *_saved(frame, pair, at)]
            code += _add("sp", "sp", -_reserved(frame)) if frame.size else []
        for argument, port in arguments:
            place = port.places[0]
            if argument.position >= 8:
                code.append(f"ldr x{place}, [{'x29' if pushed else 'sp'}, #{pushed + 8 * (argument.position - 8)}]")
            code += _extend(place, place, argument.c_type)  # the caller may leave anything in the upper bits
        return code

    def exit(self, frame: Frame, wipe: Wipe, result: Result | None) -> Code:
        code: Code = []
        if result and result.register is not None:
            # Apple's callers count on 8 and 16 bits being extended.
            narrow = _extend(0, result.register, result.c_type) if 0 < result.bits < 32 else []
            code += narrow or [f"mov x0, x{result.register}"] * (result.register != 0)
        code += _wipe(wipe)
        if _pushed(frame):
            code += ["mov sp, x29"] * bool(frame.size)
            for at, pair in _pairs(frame):
                code += [f"{'ldp' if pair[1:] else 'ldr'} {', '.join(pair)}, [sp, #{at}]", *map(Restored, pair)]
            code += [f"ldp x29, x30, [sp], #{_pushed(frame)}", KnownBy("sp", 0), *map(Restored, _RECORD)]
            code += [_AUTIASP, SignatureFlipped()]
        return [*code, "ret"]

    def subroutine_entry(self, frame: Frame) -> Code:
        # A subroutine may park x30 anywhere, so it unwinds as a part of the function whose frame it shares.
        saved = [event for at, pair in [(0, _RECORD), *_pairs(frame)] for event in _saved(frame, pair, at)]
        return [SignatureFlipped(), KnownBy("x29", _pushed(frame)), *saved]


def _pairs(frame: Frame) -> list[tuple[int, tuple[str, ...]]]:
    """The saved registers two at a time, each pair with its distance above the frame record."""
    groups = [f"x{n}" for n in frame.saved["core"] if n != _LINK], [f"d{n}" for n in frame.saved["vector"]]
    pairs = [tuple(names[at : at + 2]) for names in groups for at in range(0, len(names), 2)]
    return [(16 + 16 * at, pair) for at, pair in enumerate(pairs)]


def _pushed(frame: Frame) -> int:
    return 16 + 16 * len(_pairs(frame)) if frame.size or any(frame.saved.values()) else 0


def _reserved(frame: Frame) -> int:
    return round_up(frame.size, 16)


def _saved(frame: Frame, registers: tuple[str, ...], at: int) -> list[Saved]:
    return [Saved(register, _pushed(frame) - at - 8 * k) for k, register in enumerate(registers)]


def _add(result: str, base: str, amount: int) -> list[str]:
    operation, size = "add" if amount >= 0 else "sub", abs(amount)
    if addend(size):
        return [f"{operation} {result}, {base}, #{size}"]
    return [f"{operation} {result}, {base}, #{size & ~4095}", f"{operation} {result}, {result}, #{size & 4095}"]


def _extend(result: int, source: int, c_type: str) -> list[str]:
    size = {8: "b", 16: "h", 32: "w"}.get(INTEGER_BITS.get(c_type, 0))
    if size is None:
        return []
    if is_signed(c_type):
        return [f"sxt{size} x{result}, w{source}"]
    return [f"{'mov' if size == 'w' else f'uxt{size}'} w{result}, w{source}"]


def _wipe(wipe: Wipe) -> list[str]:
    """A write to a d register clears the upper half too. The three kinds take turns, as they use different pipes."""
    vectors = [f"movi d{n}, #0" for n in sorted({*wipe.registers["vector"], *([0] if wipe.words else [])})]
    cores = [f"mov x{n}, #0" for n in wipe.registers["core"] if n != _LINK]
    stores, loops = _wipe_stack(wipe.words)
    return [*filter(None, chain(*zip_longest(vectors, cores, stores))), *loops]


def _wipe_stack(words: int) -> tuple[list[str], list[str]]:
    """The stores that sp reaches, and the code that needs x16 and x17."""
    lines = 0
    for start, end in spans(words):
        lines |= (1 << round_up(end, 16) // 4) - (1 << start // 16 * 4)
    near: list[str] = []
    far: list[str] = []
    for start, end in spans(lines):
        base, size, code = "sp", end - start, near
        if end > _PAIR_REACH:
            far += _add("x16", "sp", start)
            base, start, code = "x16", 0, far
        if size > _LONGEST_UNROLLED_WIPE:
            far += [f"mov x17, #{size // 128}", "1:", *(f"stp q0, q0, [x16, #{at}]" for at in range(0, 128, 32))]
            far += ["add x16, x16, #128", "subs x17, x17, #1", "b.ne 1b"]
            size %= 128
        code += [f"stp q0, q0, [{base}, #{start + at}]" for at in range(0, size - 16, 32)]
        code += [f"str q0, [{base}, #{start + size - 16}]"] * (size % 32 // 16)
    return near, far
