"""amd64 under the System V convention, in AT&T syntax. Core registers are numbered in qhasm's allocation order."""

from types import MappingProxyType

from qhasm.front.prototype import INTEGER_BITS, is_signed
from qhasm.ir.program import Argument, Guard, Port
from qhasm.mistakes import Mistake
from qhasm.targets.base import Frame, Pool, Target, Wipe, frame_address_rule, round_up, spans

_CORE = ("rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax", "r10", "r11", "r12", "r13", "r14", "r15", "rbx", "rbp")
_RAX, _R11 = _CORE.index("rax"), _CORE.index("r11")
_LONGEST_UNROLLED_WIPE = 1024
_SSE = ("ssse3", "sse41")
_AVX512 = ("avx512f", "avx2", "avx", *_SSE)
_VECTOR_LETTERS = {"reg256": "y", "reg512": "z"}


def _core(number: int, suffix: str = "") -> str:
    name = _CORE[number]
    if not suffix or name[1].isdigit():
        return f"%{name}{suffix}"
    low_byte = name[1] + "l" if name[2] == "x" else name[1:] + "l"
    return "%" + {"d": "e" + name[1:], "w": name[1:], "b": low_byte, "h": name[1] + "h"}[suffix]


class Amd64Base(Target):
    name = "amd64"
    convention = "amd64, ELF, System V"
    word_bits = 64
    frame_limit = 32768
    function_alignment = 6
    pools = MappingProxyType({
        "core": Pool(tuple(range(15)), frozenset(range(9, 15))), "vector": Pool(tuple(range(16)), frozenset())
    })  # fmt: skip
    types = MappingProxyType({
        "int64": ("int64", "core", 1),
        **dict.fromkeys(["reg128", "int128", "int6464"], ("reg128", "vector", 1)),
        "reg256": ("reg256", "vector", 1),
        "reg512": ("reg512", "vector", 1),
        "mask64": ("mask64", "mask", 1),
    })  # fmt: skip
    pool_types = MappingProxyType({"core": "int64", "vector": "reg256"})
    halves = MappingProxyType({"reg256": "reg128", "reg512": "reg256"})
    registers = MappingProxyType({
        **{spelling: ("core", n, 1) for n, name in enumerate(_CORE) for spelling in (name, str(n + 1))},
        **{f"{prefix}mm{n}": ("vector", n, 1) for prefix in "xy" for n in range(16)},
    })  # fmt: skip
    argument_registers = (0, 1, 2, 3, 4, 5)
    result_register = _RAX
    link_register = None
    predeclared = MappingProxyType({
        **{f"input_{n}": "int64" if n < 6 else "stack64" for n in range(8)},
        **{f"caller_{name}": "int64" for name in _CORE[_R11:]},
    })  # fmt: skip
    classic_entries = MappingProxyType({"enter": _CORE[9:]})
    classic_exits = ("return",)
    old_callers = _CORE[_R11:]
    conditions = MappingProxyType({
        "=": ("e", "ne"), "unsigned<": ("b", "ae"), "unsigned>": ("a", "be"), "signed<": ("l", "ge"),
        "signed>": ("g", "le"), "carry": ("c", "nc"), "negative": ("s", "ns"), "overflow": ("o", "no"),
    })  # fmt: skip
    implied_features = MappingProxyType({
        "sse41": _SSE, "avx": _SSE, "avx2": ("avx", *_SSE), "fma": ("avx", *_SSE), "bmi2": ("bmi1",),
        "pclmul": _SSE, "vaes": ("aes", "avx", *_SSE), "vpclmulqdq": ("pclmul", "avx", *_SSE),
        **dict.fromkeys(["avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512ifma"], _AVX512),
        **dict.fromkeys(["avx512vbmi", "avx512vbmi2"], ("avx512bw", *_AVX512)),
    })  # fmt: skip
    landing = ("endbr64",)
    preamble = (".text",)
    table_section = ".section .rodata"
    trailer = (
        "/* The code suits indirect branch tracking and shadow stacks. */",
        '.section .note.gnu.property, "a", %note',
        ".p2align 3",
        ".long 4, 16, 5",
        '.asciz "GNU"',
        ".long 0xc0000002, 4, 3, 0",
        '.section .note.GNU-stack, "", %progbits',
    )

    def register_name(self, type: str, number: int, suffix: str = "") -> str:
        if type == "int64":
            if suffix == "h" and _CORE[number][2:] != "x":
                raise Mistake(f"{_CORE[number]} has no second byte")
            return _core(number, suffix)
        return f"%k{number}" if type == "mask64" else f"%{suffix or _VECTOR_LETTERS.get(type, 'x')}mm{number}"

    def stack_operand(self, offset: int, address: bool) -> str:
        return f"{offset}(%rsp)"

    def stack_alignment(self, size: int) -> int:
        return 32 if size >= 32 else 16 if size >= 16 else 8 if size >= 8 else 4

    def stack_bytes(self, frame: Frame) -> int:
        return _pushed(frame) + _reserved(frame) + (frame.alignment - 8) * _realigned(frame)

    def guard(self, guard: Guard) -> list[str]:
        position, bits = guard.argument.position, INTEGER_BITS[guard.argument.c_type] or 64
        if not -(1 << min(bits, 32) - 1) <= guard.bound < (1 << bits if bits < 64 else 1 << 31):
            raise Mistake(f"the constant cannot be encoded ({guard.bound})", guard.origin)
        size, part = {8: ("b", "b"), 16: ("w", "w"), 32: ("l", "d"), 64: ("q", "")}[bits]
        operand = _core(position, part) if position < 6 else f"{8 * (position - 5)}(%rsp)"
        return [f"cmp{size} ${guard.bound}, {operand}", f"j{self.suffix(guard.condition)} {guard.label.text}"]

    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> list[str]:
        code = []
        for at, n in enumerate(frame.saved["core"]):
            code += [
                f"pushq {_core(n)}",
                f".cfi_def_cfa_offset {16 + 8 * at}",
                f".cfi_offset {_core(n)}, {-16 - 8 * at}",
            ]
        reserve = f"subq ${_reserved(frame)}, %rsp"
        if _realigned(frame):
            code += ["movq %rsp, %r11", ".cfi_def_cfa_register %r11", reserve, f"andq $-{frame.alignment}, %rsp"]
            code += [f"movq %r11, {_old_rsp(frame)}(%rsp)", frame_address_rule(7, _old_rsp(frame), _pushed(frame))]
        elif _reserved(frame):
            code += [reserve, f".cfi_def_cfa_offset {_pushed(frame) + _reserved(frame)}"]
        return code + _load_arguments(frame, arguments) + [f".cfi_undefined {_core(n)}" for n in frame.parked]

    def exit(self, frame: Frame, wipe: Wipe, result: int | None, zero_result: bool) -> list[str]:
        code = ["xorl %eax, %eax"] * zero_result
        if result is not None and result != _RAX:
            code.append(f"movq {_core(result)}, %rax")
        code += _wipe(frame, wipe)
        if _realigned(frame):
            code += [f"movq {_old_rsp(frame)}(%rsp), %rsp", f".cfi_def_cfa %rsp, {_pushed(frame)}"]
        elif _reserved(frame):
            code += [f"addq ${_reserved(frame)}, %rsp", f".cfi_def_cfa_offset {_pushed(frame)}"]
        for at, n in reversed(list(enumerate(frame.saved["core"]))):
            code += [f"popq {_core(n)}", f".cfi_def_cfa_offset {8 + 8 * at}", f".cfi_restore {_core(n)}"]
        return code + ["vzeroupper"] * frame.wide_vectors + ["ret"]

    def subroutine_entry(self, frame: Frame) -> list[str]:
        return []

    def call(self, label: str) -> str:
        return f"call {label}"

    def subroutine_return(self) -> str:
        return "ret"


def _pushed(frame: Frame) -> int:
    return 8 + 8 * len(frame.saved["core"])  # with the return address


def _realigned(frame: Frame) -> bool:
    return frame.alignment > 16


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
            source = _core(place, size.replace("l", "d")) if in_register else source
            if is_signed(argument.c_type):
                code.append(f"movs{size}q {source}, {_core(place)}")
            else:
                code.append(f"{'movl' if bits == 32 else f'movz{size}l'} {source}, {_core(place, 'd')}")
        elif not in_register:
            code.append(f"movq {source}, {_core(place)}")
    return code


def _clear_vector(n: int, features: set[str]) -> str:
    if n >= 16:
        return "vpxord " + ", ".join([f"%{'x' if 'avx512vl' in features else 'z'}mm{n}"] * 3)
    return f"vpxor %xmm{n}, %xmm{n}, %xmm{n}" if "avx" in features else f"pxor %xmm{n}, %xmm{n}"


def _wipe(frame: Frame, wipe: Wipe) -> list[str]:
    avx = "avx" in frame.features
    vectors = sorted({*wipe.registers["vector"], *([0] if wipe.words else [])})
    code = [_clear_vector(n, frame.features) for n in vectors]
    code += [f"kxorw %k{n}, %k{n}, %k{n}" for n in wipe.registers.get("mask", ())]
    code += [f"xorl {_core(n, 'd')}, {_core(n, 'd')}" for n in wipe.registers["core"]]
    stores = {16: "movups %xmm0", 8: "movq %xmm0", 4: "movd %xmm0"}
    stores = {size: "v" * avx + store for size, store in stores.items()}
    if frame.wide_vectors:
        stores = {32: "vmovups %ymm0"} | stores
    if frame.wide_vectors and frame.alignment == 64 and "avx512f" in frame.features:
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
