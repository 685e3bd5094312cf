"""The System V convention for amd64: entry, exit and the wipe."""

from types import MappingProxyType

from qhasm.ir.contract import INTEGER_BITS, is_signed
from qhasm.ir.program import Argument, Guard, Port
from qhasm.mistakes import Mistake
from qhasm.targets.amd64.isa import CORE_NAMES, core_name, touches_upper_halves
from qhasm.targets.convention import Convention, Frame, Result, Wipe, round_up, spans
from qhasm.targets.unwind import Code, Depth, KnownBy, Lost, Realigned, Restored, Saved

_RAX, _R11 = CORE_NAMES.index("rax"), CORE_NAMES.index("r11")
_LONGEST_UNROLLED_WIPE = 1024
_PAGE = 4096


class SystemV(Convention):
    title = "System V"
    preserved = MappingProxyType({"core": frozenset(range(9, 15))})
    argument_registers = (0, 1, 2, 3, 4, 5)
    result_register = _RAX
    predeclared = MappingProxyType({
        **{f"input_{n}": "int64" if n < 6 else "stack64" for n in range(8)},
        **{f"caller_{name}": "int64" for name in CORE_NAMES[_R11:]},
    })  # fmt: skip
    classic_entries = MappingProxyType({"enter": CORE_NAMES[9:]})
    old_callers = CORE_NAMES[_R11:]
    anchors_frames = True
    idle_caller = "r11"

    def landing(self) -> Code:
        return ["endbr64"]

    def stack_bytes(self, frame: Frame) -> int:
        slack = max(frame.alignment - 8, 0) * _realigned(frame) + _PAGE * bool(frame.anchor)
        return _pushed(frame) + _reserved(frame) + slack

    def guard(self, guard: Guard, label: str, condition: str) -> Code:
        position, bits = guard.argument.position, INTEGER_BITS[guard.argument.c_type] or 64
        if not -(1 << min(bits, 32) - 1) <= guard.bound < (1 << bits if bits < 64 else 1 << 31):
            raise Mistake(f"the constant cannot be encoded ({guard.bound})", guard.origin)
        size, part = {8: ("b", "b"), 16: ("w", "w"), 32: ("l", "d"), 64: ("q", "")}[bits]
        operand = core_name(position, part) if position < 6 else f"{8 * (position - 5)}(%rsp)"
        return [f"cmp{size} ${guard.bound}, {operand}", f"j{condition} {label}"]

    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> Code:
        code: Code = []
        for at, n in enumerate(frame.saved["core"]):
            code += [f"pushq {core_name(n)}", Depth(16 + 8 * at), Saved(core_name(n), 16 + 8 * at)]
        reserve = f"subq ${_reserved(frame)}, %rsp"
        if _realigned(frame):
            code += ["movq %rsp, %r11", KnownBy("%r11")]
            if frame.anchor:
                code += [f"leaq {frame.anchor}(%rip), %rax", "subq %rsp, %rax"]
                code += [f"orq $-{_PAGE}, %rax", "addq %rax, %rsp"]
            code += [reserve, f"andq $-{max(frame.alignment, 16)}, %rsp"]
            code += [f"movq %r11, {_old_rsp(frame)}(%rsp)", Realigned(_old_rsp(frame), _pushed(frame))]
        elif _reserved(frame):
            code += [reserve, Depth(_pushed(frame) + _reserved(frame))]
        return [*code, *_load_arguments(frame, arguments), *(Lost(core_name(n)) for n in frame.parked)]

    def exit(self, frame: Frame, wipe: Wipe, result: Result | None) -> Code:
        code: Code = []
        if result and result.register is not None and result.bits in (8, 16):  # some callers count on it
            part = "b" if result.bits == 8 else "w"
            extend = f"mov{'s' if is_signed(result.c_type) else 'z'}{part}l"
            code.append(f"{extend} {core_name(result.register, part)}, %eax")
        elif result and result.register != _RAX:
            code.append("xorl %eax, %eax" if result.register is None else f"movq {core_name(result.register)}, %rax")
        wide = any(map(touches_upper_halves, frame.instructions))
        code += [*_wipe(frame, wipe, wide), *_leave_mmx(frame, wipe)]
        if _realigned(frame):
            code += [f"movq {_old_rsp(frame)}(%rsp), %rsp", KnownBy("%rsp", _pushed(frame))]
        elif _reserved(frame):
            code += [f"addq ${_reserved(frame)}, %rsp", Depth(_pushed(frame))]
        for at, n in reversed(list(enumerate(frame.saved["core"]))):
            code += [f"popq {core_name(n)}", Depth(8 + 8 * at), Restored(core_name(n))]
        return [*code, *["vzeroupper"] * wide, "ret"]

    def subroutine_entry(self, frame: Frame) -> Code:
        return []


def _pushed(frame: Frame) -> int:
    return 8 + 8 * len(frame.saved["core"])  # with the return address


def _realigned(frame: Frame) -> bool:
    return frame.alignment > 16 or bool(frame.anchor)


def _old_rsp(frame: Frame) -> int:
    return round_up(frame.size, 8)


def _reserved(frame: Frame) -> int:
    if _realigned(frame):
        return _old_rsp(frame) + 8
    return round_up(_pushed(frame) + frame.size, 16) - _pushed(frame) if frame.size else 0


def _load_arguments(frame: Frame, arguments: list[tuple[Argument, Port]]) -> list[str]:
    base, above = ("%r11", _pushed(frame)) if _realigned(frame) else ("%rsp", _pushed(frame) + _reserved(frame))
    code = []
    for argument, port in sorted(arguments, key=lambda each: not each[1].variable.size and each[1].places == [_R11]):
        place, in_register = port.places[0], argument.position < 6
        source = f"{above + 8 * (argument.position - 6)}({base})"
        bits = INTEGER_BITS.get(argument.c_type, 0) or 64
        if port.variable.size:  # a classic stack argument is copied into the frame
            code += [f"movq {source}, %rax", f"movq %rax, {place}(%rsp)"]
        elif bits < 64:  # the caller may leave anything in the upper bits
            size = {8: "b", 16: "w", 32: "l"}[bits]
            source = core_name(place, size.replace("l", "d")) if in_register else source
            if is_signed(argument.c_type):
                code.append(f"movs{size}q {source}, {core_name(place)}")
            else:
                code.append(f"{'movl' if bits == 32 else f'movz{size}l'} {source}, {core_name(place, 'd')}")
        elif not in_register:
            code.append(f"movq {source}, {core_name(place)}")
    return code


def _leave_mmx(frame: Frame, wipe: Wipe) -> list[str]:
    """The caller's x87 arithmetic needs an `emms` after the last use of these registers."""
    if not any(port.variable.pool == "mmx" for each in frame.instructions for port in each.writes):
        return []
    return [*(f"pxor %mm{n}, %mm{n}" for n in wipe.registers["mmx"]), "emms"]


def _clear_vector(n: int, features: set[str]) -> str:
    if n >= 16:
        return "vpxord " + ", ".join([f"%{'x' if 'avx512vl' in features else 'z'}mm{n}"] * 3)
    return f"vpxor %xmm{n}, %xmm{n}, %xmm{n}" if "avx" in features else f"pxor %xmm{n}, %xmm{n}"


def _wipe(frame: Frame, wipe: Wipe, wide: bool) -> list[str]:
    avx = "avx" in frame.features
    vectors = sorted({*wipe.registers["vector"], *([0] if wipe.words else [])})
    code = [_clear_vector(n, frame.features) for n in vectors]
    code += [f"kxorw %k{n}, %k{n}, %k{n}" for n in wipe.registers.get("mask", ())]
    code += [f"xorl {core_name(n, 'd')}, {core_name(n, 'd')}" for n in wipe.registers["core"]]
    stores = {16: "movups %xmm0", 8: "movq %xmm0", 4: "movd %xmm0"}
    stores = {size: "v" * avx + store for size, store in stores.items()}
    if wide:
        stores = {32: "vmovups %ymm0"} | stores
    if wide and frame.alignment == 64 and "avx512f" in frame.features:
        stores = {64: "vmovups %zmm0"} | stores
    widest = max(stores)
    for start, end in spans(wipe.words):
        if end - start > _LONGEST_UNROLLED_WIPE:
            looped = (end - start) // 128 * 128
            code += [f"movq ${-looped}, %rcx", "1:"]
            code += [f"{stores[widest]}, {start + looped + at}(%rsp,%rcx)" for at in range(0, 128, widest)]
            code += ["subq $-128, %rcx", "jne 1b"]
            start += looped
        for size, store in stores.items():
            while end - start >= size:
                code.append(f"{store}, {start}(%rsp)")
                start += size
    return code
