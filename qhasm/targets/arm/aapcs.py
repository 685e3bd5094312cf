"""The AAPCS for 32-bit ARM: entry, exit and the wipe."""

from types import MappingProxyType

from qhasm.ir.contract import is_signed
from qhasm.ir.program import Argument, Guard, Port
from qhasm.mistakes import Mistake
from qhasm.targets.arm.encodings import alu
from qhasm.targets.convention import Convention, Frame, Result, Wipe, round_up, spans
from qhasm.targets.unwind import Code, Deeper, Depth, KnownBy, Lost, Realigned, Restored, Saved

_HELD_CORE = tuple(f"r{n}" for n in (*range(4, 12), 14))
_HELD_VECTORS = tuple(f"q{n}" for n in range(4, 8))
_LONGEST_UNROLLED_WIPE = 512


class Aapcs(Convention):
    title = "AAPCS (hard-float or softfp)"
    preserved = MappingProxyType({"core": frozenset([*range(4, 12), 14]), "vector": frozenset(range(8, 16))})
    argument_registers = (0, 1, 2, 3)
    result_register = 0
    predeclared = MappingProxyType({
        **{f"input_{n}": "int32" if n < 4 else "stack32" for n in range(8)},
        **{f"caller_{name}": "int32" for name in (*_HELD_CORE, "r12")},
        **{f"caller_{name}": "reg128" for name in _HELD_VECTORS},
        "return_address": "int32",
        "pushed_vectors": "stack512",
    })  # fmt: skip
    classic_entries = MappingProxyType({
        "enter": _HELD_CORE + _HELD_VECTORS, "enternostack": _HELD_CORE + _HELD_VECTORS, "qpushenter": _HELD_CORE
    })  # fmt: skip
    classic_exits = ("return", "returnnostack", "qpopreturn")
    idle_caller = "r12"

    def landing(self) -> Code:
        return []

    def stack_bytes(self, frame: Frame) -> int:
        return _pushed(frame) + _reserved(frame) + 12 * _realigned(frame)

    def guard(self, guard: Guard, label: str, condition: str) -> Code:
        position = guard.argument.position
        operation, bound = ("cmp", guard.bound) if alu(guard.bound) else ("cmn", -guard.bound)
        if not alu(bound):
            raise Mistake(f"the constant cannot be encoded ({guard.bound})", guard.origin)
        load = [f"ldr r12, [sp, #{4 * (position - 4)}]"] if position >= 4 else []
        compare = f"{operation} r{12 if load else position}, #{bound & 0xFFFFFFFF}"
        return [*load, compare, f"b{condition} {label}"]

    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> Code:
        core, vectors, pushed, reserved = frame.saved["core"], _vectors(frame), _pushed(frame), _reserved(frame)
        code: Code = []
        if core:
            code += [f"push {_list(core)}", Depth(4 * len(core)), *_core_rules(frame)]
        if vectors:
            code += [f"vpush {_range(vectors)}", Depth(pushed), *_vector_rules(frame)]
        if _realigned(frame):
            code += ["mov r12, sp", KnownBy("r12"), *_add("sp", "sp", -reserved), "bic sp, sp, #15"]
            code += [f"str r12, [sp, #{_old_sp(frame)}]", _frame_rule(frame)]
        elif reserved:
            code += [*_add("sp", "sp", -reserved), _frame_rule(frame)]
        return [*code, *_load_arguments(frame, arguments), *(Lost(f"r{n}") for n in frame.parked)]

    def exit(self, frame: Frame, wipe: Wipe, result: Result | None) -> Code:
        core, vectors = frame.saved["core"], _vectors(frame)
        code = [*(_deliver(result) if result else ()), *_wipe(frame, wipe)]
        if _realigned(frame):
            code += [f"ldr sp, [sp, #{_old_sp(frame)}]", KnownBy("sp", _pushed(frame))]
        elif _reserved(frame):
            code += [*_add("sp", "sp", _reserved(frame)), Depth(_pushed(frame))]
        if vectors:
            code += [f"vpop {_range(vectors)}", Depth(4 * len(core))]
            code += [Restored(f"d{n}") for n in vectors]
        if 14 in core:
            return [*code, f"pop {_list([*core[:-1], 15])}"]
        if core:
            code += [f"pop {_list(core)}", Depth(0), *(Restored(f"r{n}") for n in core)]
        return [*code, "bx lr"]

    def subroutine_entry(self, frame: Frame) -> Code:
        # A subroutine may park r14 anywhere, so it unwinds as a part of the function whose frame it shares.
        return [_frame_rule(frame), *_core_rules(frame), *_vector_rules(frame)]


def _deliver(result: Result) -> list[str]:
    if result.register is None:
        return ["mov r0, #0"]
    if size := {8: "b", 16: "h"}.get(result.bits):  # the caller counts on a whole word
        return [f"{'s' if is_signed(result.c_type) else 'u'}xt{size} r0, r{result.register}"]
    return [f"mov r0, r{result.register}"] * (result.register != 0)


def _list(registers: list[int]) -> str:
    return "{" + ", ".join({14: "lr", 15: "pc"}.get(n, f"r{n}") for n in registers) + "}"


def _range(vectors: range) -> str:
    return f"{{d{vectors[0]}-d{vectors[-1]}}}" if len(vectors) > 1 else f"{{d{vectors[0]}}}"


def _vectors(frame: Frame) -> range:
    used = frame.saved["vector"]
    return range(used[0], used[-1] + 1) if used else range(0)


def _pushed(frame: Frame) -> int:
    return 4 * len(frame.saved["core"]) + 8 * len(_vectors(frame))


def _realigned(frame: Frame) -> bool:
    return frame.alignment > 8


def _old_sp(frame: Frame) -> int:
    # On a line of its own: the Cortex-A8 makes a load wait for NEON stores to the same 16 bytes.
    return round_up(frame.size, 16)


def _reserved(frame: Frame) -> int:
    if _realigned(frame):
        return _old_sp(frame) + 16
    return round_up(frame.size, 8) + _pushed(frame) % 8 if frame.size else 0


def _add(result: str, base: str, amount: int) -> Code:
    """One instruction where the constant fits, and otherwise two, with the unwind rule right between them too."""
    operation, size = "add" if amount >= 0 else "sub", abs(amount)
    if size < 1024 or size % 16 == 0:
        return [f"{operation} {result}, {base}, #{size}" if size else f"mov {result}, {base}"]
    rule = [Deeper(size % 16 * (-1 if amount > 0 else 1))] if result == "sp" else []
    return [
        f"{operation} {result}, {base}, #{size % 16}",
        *rule,
        f"{operation} {result}, {result}, #{size - size % 16}",
    ]


def _frame_rule(frame: Frame) -> Realigned | Depth:
    if _realigned(frame):
        return Realigned(_old_sp(frame), _pushed(frame))
    return Depth(_pushed(frame) + _reserved(frame))


def _core_rules(frame: Frame) -> Code:
    core = frame.saved["core"]
    return [Saved(f"r{n}", 4 * (len(core) - at)) for at, n in enumerate(core)]


def _vector_rules(frame: Frame) -> Code:
    return [Saved(f"d{n}", _pushed(frame) - 8 * at) for at, n in enumerate(_vectors(frame))]


def _load_arguments(frame: Frame, arguments: list[tuple[Argument, Port]]) -> Code:
    base, above = ("r12", _pushed(frame)) if _realigned(frame) else ("sp", _pushed(frame) + _reserved(frame))
    on_stack = [(above + 4 * (argument.position - 4), port) for argument, port in arguments if argument.position >= 4]
    code: Code = []
    for offset, port in sorted(on_stack, key=lambda each: each[1].places == [12]):  # r12 may be the base
        register = "r12" if port.variable.size else f"r{port.places[0]}"
        if offset < 4096:
            code.append(f"ldr {register}, [{base}, #{offset}]")
        else:
            code += [f"add {register}, {base}, #{offset & ~4095}", f"ldr {register}, [{register}, #{offset & 4095}]"]
        if port.variable.size:  # a classic stack argument is copied into the frame
            code.append(f"str r12, [sp, #{port.places[0]}]")
            code += [f"ldr r12, [sp, #{_old_sp(frame)}]"] * _realigned(frame)
    return code


def _wipe(frame: Frame, wipe: Wipe) -> Code:
    scalars = frame.slots.get(4, range(0))  # only the integer unit uses these
    scalar_words = (1 << scalars.stop // 4) - (1 << scalars.start // 4)
    by_neon = wipe.words & ~scalar_words if "neon" in frame.features and _realigned(frame) else 0
    by_core = wipe.words & ~by_neon
    quads = {n // 2 for n in wipe.registers["vector"]}
    if by_neon:
        quads |= {0, 1} if by_neon.bit_count() > 4 else {0}
    cores = set(wipe.registers["core"]) | ({2, 3} if by_core else set())
    code = [f"vmov.i32 q{n}, #0" for n in sorted(quads)] + [f"mov r{n}, #0" for n in sorted(cores)]
    return [*code, *_wipe_by_neon(by_neon, 1 in quads), *_wipe_by_core(by_core)]


def _wipe_by_neon(words: int, two_quads: bool) -> Code:
    lines = 0
    for start, end in spans(words):
        lines |= (1 << round_up(end, 16) // 4) - (1 << start // 16 * 4)
    code: Code = []
    for start, end in spans(lines):
        code += _add("r12", "sp", start)
        wide, size = "vst1.8 {d0-d3}, [r12:128]!", end - start
        if size > _LONGEST_UNROLLED_WIPE:
            code += [f"mov r1, #{size // 128}", "1:", *[wide] * 4, "subs r1, r1, #1", "bne 1b"]
            size %= 128
        doubles = size // 32 if two_quads else 0
        code += [wide] * doubles + ["vst1.8 {d0-d1}, [r12:128]!"] * (size // 16 - 2 * doubles)
    return code


def _wipe_by_core(words: int) -> Code:
    code: Code = []
    for start, end in spans(words):
        if start % 8:
            code.append(f"str r2, [sp, #{start}]")
            start += 4
        pairs = (end - start) // 8
        if end <= 256:
            code += [f"strd r2, r3, [sp, #{start + 8 * n}]" for n in range(pairs)]
        elif pairs > 8:
            code += [*_add("r12", "sp", start), f"movw r1, #{pairs}"]
            code += ["1:", "strd r2, r3, [r12], #8", "subs r1, r1, #1", "bne 1b"]
        elif pairs:
            code += _add("r12", "sp", start) + [f"strd r2, r3, [r12, #{8 * n}]" for n in range(pairs)]
        code += [f"str r2, [sp, #{end - 4}]"] * ((end - start) % 8 // 4)
    return code
