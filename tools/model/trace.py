"""What every instruction set's tracer shares: decoded instructions, hooks, and the limit on a call."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from qhasm.cores.table import TimingError

from .errors import ModelError
from .program import Program

TimingT = TypeVar("TimingT")


@dataclass(frozen=True, slots=True, eq=False)
class Instruction(Generic[TimingT]):
    address: int
    size: int
    text: str
    timing: TimingT  # on the program's core, under the table's own assumptions
    thumb: bool = False


def disassembled(
    program: Program, found: tuple[int, int, str, str], timing: Callable[[str], TimingT], thumb: bool = False
) -> Instruction[TimingT]:
    address, size, mnemonic, operands = found
    text = f"{mnemonic} {operands}".strip()
    try:
        return Instruction(address, size, text, timing(text), thumb)
    except TimingError as error:
        raise ModelError(f"{program.image.place(address)}: {error}") from error


def not_an_instruction(program: Program, address: int) -> ModelError:
    return ModelError(f"{program.image.place(address)}: this is not an instruction")


def endless(program: Program, function: str) -> ModelError:
    return ModelError(f"{function} has not returned after {program.limit} instructions; --limit allows more")


@contextmanager
def hooked(program: Program, callbacks: Mapping[int, Callable[..., None]]) -> Iterator[None]:
    hooks = [program.cpu.hook_add(kind, callback) for kind, callback in callbacks.items()]
    program.cpu.ctl_flush_tb()  # code that was translated earlier would not call them
    try:
        yield
    finally:
        for hook in hooks:
            program.cpu.hook_del(hook)
