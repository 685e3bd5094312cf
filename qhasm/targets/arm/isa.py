"""ARMv7-A with NEON, in ARM state, under the AAPCS. The vector pool counts d registers."""

from types import MappingProxyType

from qhasm.ir.program import Argument, Guard, Port
from qhasm.mistakes import Mistake
from qhasm.targets.base import Frame, Pool, Target, Wipe, frame_address_rule, round_up, spans
from qhasm.targets.encodings import alu

_CORE = (0, 1, 2, 3, 12, *range(4, 12), 14)
_HELD_CORE = tuple(f"r{n}" for n in (*range(4, 12), 14))
_HELD_VECTORS = tuple(f"q{n}" for n in range(4, 8))
_LONGEST_UNROLLED_WIPE = 512


class Arm(Target):
    name = "arm"
    convention = "ARMv7-A, ELF, AAPCS (hard-float or softfp)"
    word_bits = 32
    frame_limit = 4080
    function_alignment = 4
    pools = MappingProxyType({
        "core": Pool(_CORE, frozenset(_CORE[5:])),
        "vector": Pool((*range(8), *range(16, 32), *range(8, 16)), frozenset(range(8, 16))),
    })  # fmt: skip
    types = MappingProxyType({
        "int32": ("int32", "core", 1),
        "reg64": ("reg64", "vector", 1),
        **dict.fromkeys(["reg128", "int128", "fp128"], ("reg128", "vector", 2)),
    })  # fmt: skip
    pool_types = MappingProxyType({"core": "int32", "vector": "reg64"})
    halves = MappingProxyType({"reg128": "reg64"})
    registers = MappingProxyType({
        **{f"r{n}": ("core", n, 1) for n in _CORE},
        **{f"d{n}": ("vector", n, 1) for n in range(32)},
        **{f"q{n}": ("vector", 2 * n, 2) for n in range(16)},
    })  # fmt: skip
    argument_registers = (0, 1, 2, 3)
    result_register = 0
    link_register = "r14"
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
    old_callers = ()
    conditions = MappingProxyType({
        "=": ("eq", "ne"), "unsigned<": ("lo", "hs"), "unsigned>": ("hi", "ls"), "signed<": ("lt", "ge"),
        "signed>": ("gt", "le"), "carry": ("cs", "cc"), "negative": ("mi", "pl"), "overflow": ("vs", "vc"),
    })  # fmt: skip
    implied_features = MappingProxyType({})
    landing = ()
    preamble = (".syntax unified", ".arch armv7-a", ".fpu neon", ".arm", ".cfi_sections .debug_frame", ".text")
    table_section = ".text"  # so that the assembler knows each table's distance from the code
    trailer = ('.section .note.GNU-stack, "", %progbits',)

    def register_name(self, type: str, number: int, suffix: str = "") -> str:
        return f"q{number // 2}" if type == "reg128" else f"d{number}" if type == "reg64" else f"r{number}"

    def stack_operand(self, offset: int, address: bool) -> str:
        return f"sp, #{offset}" if address else f"[sp, #{offset}]"

    def stack_alignment(self, size: int) -> int:
        return 16 if size >= 16 else 8 if size >= 8 else 4

    def stack_bytes(self, frame: Frame) -> int:
        return _pushed(frame) + _reserved(frame) + 12 * _realigned(frame)

    def guard(self, guard: Guard) -> list[str]:
        position = guard.argument.position
        operation, bound = ("cmp", guard.bound) if alu(guard.bound) else ("cmn", -guard.bound)
        if not alu(bound):
            raise Mistake(f"the constant cannot be encoded ({guard.bound})", guard.origin)
        load = [f"ldr r12, [sp, #{4 * (position - 4)}]"] if position >= 4 else []
        compare = f"{operation} r{12 if load else position}, #{bound & 0xFFFFFFFF}"
        return [*load, compare, f"b{self.suffix(guard.condition)} {guard.label.text}"]

    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> list[str]:
        core, vectors, pushed, reserved = frame.saved["core"], _vectors(frame), _pushed(frame), _reserved(frame)
        code = []
        if core:
            code += [f"push {_list(core)}", f".cfi_def_cfa_offset {4 * len(core)}", *_core_rules(frame)]
        if vectors:
            code += [f"vpush {_range(vectors)}", f".cfi_def_cfa_offset {pushed}", *_vector_rules(frame)]
        if _realigned(frame):
            code += ["mov r12, sp", ".cfi_def_cfa_register r12", *_add("sp", "sp", -reserved), "bic sp, sp, #15"]
            code += [f"str r12, [sp, #{_old_sp(frame)}]", _frame_rule(frame)]
        elif reserved:
            code += [*_add("sp", "sp", -reserved), _frame_rule(frame)]
        return code + _load_arguments(frame, arguments) + [f".cfi_undefined r{n}" for n in frame.parked]

    def exit(self, frame: Frame, wipe: Wipe, result: int | None, zero_result: bool) -> list[str]:
        core, vectors = frame.saved["core"], _vectors(frame)
        code = ["mov r0, #0"] if zero_result else [f"mov r0, r{result}"] if result else []
        code += _wipe(frame, wipe)
        if _realigned(frame):
            code += [f"ldr sp, [sp, #{_old_sp(frame)}]", f".cfi_def_cfa sp, {_pushed(frame)}"]
        elif _reserved(frame):
            code += [*_add("sp", "sp", _reserved(frame)), f".cfi_def_cfa_offset {_pushed(frame)}"]
        if vectors:
            code += [f"vpop {_range(vectors)}", f".cfi_def_cfa_offset {4 * len(core)}"]
            code += [f".cfi_restore {256 + n}" for n in vectors]
        if 14 in core:
            return [*code, f"pop {_list([*core[:-1], 15])}"]
        if core:
            code += [f"pop {_list(core)}", ".cfi_def_cfa_offset 0", *(f".cfi_restore r{n}" for n in core)]
        return [*code, "bx lr"]

    def subroutine_entry(self, frame: Frame) -> list[str]:
        # A subroutine may park r14 anywhere, so it unwinds as a part of the function whose frame it shares.
        return [_frame_rule(frame), *_core_rules(frame), *_vector_rules(frame)]

    def call(self, label: str) -> str:
        return f"bl {label}"

    def subroutine_return(self) -> str:
        return "bx lr"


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


def _add(result: str, base: str, amount: int) -> list[str]:
    """One instruction where the constant fits, and otherwise two, with the unwind rule right between them too."""
    operation, size = "add" if amount >= 0 else "sub", abs(amount)
    if size < 1024 or size % 16 == 0:
        return [f"{operation} {result}, {base}, #{size}" if size else f"mov {result}, {base}"]
    rule = [f".cfi_adjust_cfa_offset {size % 16 * (-1 if amount > 0 else 1)}"] if result == "sp" else []
    return [
        f"{operation} {result}, {base}, #{size % 16}",
        *rule,
        f"{operation} {result}, {result}, #{size - size % 16}",
    ]


def _frame_rule(frame: Frame) -> str:
    if _realigned(frame):
        return frame_address_rule(13, _old_sp(frame), _pushed(frame))
    return f".cfi_def_cfa_offset {_pushed(frame) + _reserved(frame)}"


def _core_rules(frame: Frame) -> list[str]:
    core = frame.saved["core"]
    return [f".cfi_offset r{n}, {4 * (at - len(core))}" for at, n in enumerate(core)]


def _vector_rules(frame: Frame) -> list[str]:
    return [f".cfi_offset {256 + n}, {8 * at - _pushed(frame)}" for at, n in enumerate(_vectors(frame))]


def _load_arguments(frame: Frame, arguments: list[tuple[Argument, Port]]) -> list[str]:
    base, above = ("r12", _pushed(frame)) if _realigned(frame) else ("sp", _pushed(frame) + _reserved(frame))
    on_stack = [(above + 4 * (argument.position - 4), port) for argument, port in arguments if argument.position >= 4]
    code: list[str] = []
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


def _wipe(frame: Frame, wipe: Wipe) -> list[str]:
    scalar_words = (1 << frame.scalar_end // 4) - (1 << frame.scalar_start // 4)
    by_neon = wipe.words & ~scalar_words if "neon" in frame.features and _realigned(frame) else 0
    by_core = wipe.words & ~by_neon
    quads = {n // 2 for n in wipe.registers["vector"]}
    if by_neon:
        quads |= {0, 1} if by_neon.bit_count() > 4 else {0}
    cores = set(wipe.registers["core"]) | ({2, 3} if by_core else set())
    code = [f"vmov.i32 q{n}, #0" for n in sorted(quads)] + [f"mov r{n}, #0" for n in sorted(cores)]
    return code + _wipe_by_neon(by_neon, 1 in quads) + _wipe_by_core(by_core)


def _wipe_by_neon(words: int, two_quads: bool) -> list[str]:
    lines = 0
    for start, end in spans(words):
        lines |= (1 << round_up(end, 16) // 4) - (1 << start // 16 * 4)
    code: list[str] = []
    for start, end in spans(lines):
        code += _add("r12", "sp", start)
        wide, size = "vst1.8 {d0-d3}, [r12:128]!", end - start
        if size > _LONGEST_UNROLLED_WIPE:
            code += [f"mov r1, #{size // 128}", "1:", *[wide] * 4, "subs r1, r1, #1", "bne 1b"]
            size %= 128
        doubles = size // 32 if two_quads else 0
        code += [wide] * doubles + ["vst1.8 {d0-d1}, [r12:128]!"] * (size // 16 - 2 * doubles)
    return code


def _wipe_by_core(words: int) -> list[str]:
    code: list[str] = []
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
