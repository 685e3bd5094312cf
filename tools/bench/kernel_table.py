"""Writes the C that calls bare kernels, from the contracts in their .s files. cases/kernels.h describes it."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kernelfile import Function, exports_of, functions_in, names_in

from .files import PROJECT, BenchError

TITLES = {"ARMv7-A": "arm", "ARMv8-A": "arm64", "amd64": "amd64"}
LIKED = {"len": (1536, 64), "stride": (1536,), "adlen": (0,), "rounds": (20,), "steps": (15,)}
FALLBACKS = (8, 4, 16, 1, 2, 12, 32, 64, 128, 256, 512, 1024, 2048, 0)
MOST_PARAMETERS = 12  # the next buffer feeds the makers of opaque memory


@dataclass(frozen=True)
class Kernel:
    function: Function
    integers: dict[str, int]  # the usual ones
    size_name: str

    @property
    def name(self) -> str:
        return self.function.name

    @property
    def size(self) -> int:
        return self.integers.get(self.size_name, 0)

    def arguments(self, *, with_size: bool = True) -> str:
        return ", ".join(f"{name} {n}" for name, n in self.integers.items() if with_size or name != self.size_name)


def arch_of(file: Path) -> str:
    with file.open(errors="replace") as text:
        found = re.search(r"^ \* Target: ([\w-]+), ELF", text.read(4096), re.MULTILINE)
    if not found or found[1] not in TITLES:
        raise BenchError(f"{file} is not an ELF .s file that qhasm wrote")
    return TITLES[found[1]]


def kernel_of(function: Function) -> Kernel:
    """With the first integers that the contract allows."""
    names = [it.name for it in function.parameters if not it.is_pointer]
    counted = {name for it in function.parameters for name in names_in(it.count)}
    choices = itertools.product(*([*LIKED.get(name, ()), *FALLBACKS] for name in names))
    for values in itertools.islice(choices, 100_000):
        if function.allows(integers := dict(zip(names, values, strict=True))):
            sizes = [name for name in names if name in counted]
            return Kernel(function, integers, "len" if "len" in names else next(iter(sizes), ""))
    raise BenchError(f"found no arguments for {function.name} with {' && '.join(function.requires)}")


def kernels_in(files: Sequence[Path]) -> dict[str, Kernel | None]:
    """None for a function that cannot be called from its contract. A later file replaces an earlier one's function."""
    found: dict[str, Kernel | None] = {}
    for file in files:
        found |= dict.fromkeys(exports_of(file))
        found |= {it.name: kernel_of(it) for it in functions_in(file) if len(it.parameters) <= MOST_PARAMETERS}
    return found


def shipped(arch: str) -> list[Path]:
    return sorted(PROJECT.glob(f"{arch}/*.s"))


def _stem(name: str) -> str:
    return name.rpartition("_")[0] or name


def _call(kernel: Kernel, callee: str, buffers: Mapping[str, int], size: str) -> str:
    integers = {name: str(value) for name, value in kernel.integers.items()} | {kernel.size_name: size}
    words = [
        f"(void *)kernel_buffers[{buffers.get(it.name, MOST_PARAMETERS)}]" if it.is_pointer else integers[it.name]
        for it in kernel.function.parameters
    ]
    return f"{callee}({', '.join(words)})"


def _maker(user: Function, stem: str, known: Sequence[Kernel]) -> Kernel:
    """That of the same back end, or else of the same file."""
    makers = [it for it in known if _stem(it.name) == stem]
    if not makers:
        raise BenchError(f"{user.name} reads memory that {stem} makes, and there is no such kernel")
    suffix = user.name.rpartition("_")[2]
    return max(makers, key=lambda it: (it.name.endswith(f"_{suffix}"), it.function.file == user.file))


def _first_output(function: Function) -> str:
    return next((it.name for it in function.parameters if it.access == "writes"), "")


def _functions(kernel: Kernel, known: Sequence[Kernel]) -> str:
    function, name = kernel.function, kernel.name
    buffers = {it.name: number for number, it in enumerate(function.parameters) if it.is_pointer}
    required = {word for condition in function.requires for word in names_in(condition)}
    zeroed = sum(1 << number for pointer, number in buffers.items() if pointer in required)
    opaque = [(_maker(function, it.made_by, known), it.name) for it in function.parameters if it.made_by]
    text = ""
    for side, spell in (("", str), ("twin_", lambda it: f"{_stem(it)}_ref")):
        making = "".join(
            f" {_call(maker, spell(maker.name), {_first_output(maker.function): buffers[pointer]}, str(maker.size))};"
            for maker, pointer in opaque
        )
        count = MOST_PARAMETERS + 1 if opaque else len(function.parameters)
        text += f"void prepare_{side}{name}(struct job *j) {{ (void)j; kernel_fill({count}, {zeroed});{making} }}\n"
        result = "(void)j; " if function.result == "void" else "j->status = (int)"
        call = _call(kernel, spell(name), buffers, "j->len")
        text += f"void call_{side}{name}(struct job *j) {{ {result}{call}; }}\n"
    values = {each: str(value) for each, value in kernel.integers.items()} | {kernel.size_name: "size"}
    conditions = [it for it in function.requires if not names_in(it) & buffers.keys()]
    conditions += [f"({it.count}) * sizeof({it.type}) <= KERNEL_ROOM" for it in function.parameters if it.count]
    test = re.sub(r"\b[A-Za-z_]\w*", lambda word: values.get(word[0], word[0]), ") && (".join(["1", *conditions]))
    text += f"static bool allows_{name}(size_t size) {{ (void)size; return ({test}); }}\n"
    twin = f"void (*volatile twin)(void) = (void (*)(void)){_stem(name)}_ref;"
    return text + f"static bool has_twin_{name}(void) {{ {twin} return twin != NULL; }}\n"


def _row(kernel: Kernel, known: Sequence[Kernel]) -> str:
    function, name = kernel.function, kernel.name
    makes_opaque = any(it.made_by == _stem(name) for other in known for it in other.function.parameters)
    compared = sum(
        1 << number
        for number, it in enumerate(function.parameters)
        if it.is_pointer and not it.made_by and not (makes_opaque and it.name == _first_output(function))
    )
    texts = ", ".join(map(json.dumps, (name, kernel.size_name, kernel.arguments(with_size=False))))
    calls = ", ".join(
        f"{kind}_{name}" for kind in ("allows", "prepare", "call", "prepare_twin", "call_twin", "has_twin")
    )
    return f"    {{{texts}, {kernel.size}, {calls}, {compared}}},\n"


def source(kernels: Mapping[str, Kernel | None]) -> str:
    """A twin that ref/ does not declare is a weak symbol, which a C file among the extra ones may define."""
    known = [kernel for kernel in kernels.values() if kernel]
    declared = set(re.findall(r"(\w+_ref)\(", "".join(path.read_text() for path in PROJECT.glob("ref/*.h"))))
    text = '#include "cases/kernels.h"\n'
    for kernel in known:
        twin = f"{_stem(kernel.name)}_ref"
        weak = "" if twin in declared else " __attribute__((weak))"
        text += f"{kernel.function.prototype}\nextern __typeof__({kernel.name}) {twin}{weak};\n"
    text += "".join(_functions(kernel, known) for kernel in known)
    rows = (
        _row(kernel, known) if kernel else f"    {{.name = {json.dumps(name)}}},\n" for name, kernel in kernels.items()
    )
    return f"{text}const struct kernel kernels[] = {{\n{''.join(rows)}    {{.name = NULL}},\n}};\n"
