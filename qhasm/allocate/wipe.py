"""Finds the registers and the words of the frame that may still hold secrets at each exit."""

from qhasm.check.secrets import Secrets
from qhasm.ir.dataflow import forward
from qhasm.ir.form import Operand, evaluate
from qhasm.ir.graph import Block, Graph
from qhasm.ir.program import CORE, Instruction, Port
from qhasm.targets.base import Target
from qhasm.targets.convention import Wipe

_Dirt = tuple[int, ...]  # masks of the registers of each pool, and last of the words


def find_wipes(graph: Graph, secrets: Secrets, target: Target) -> dict[Instruction, Wipe]:
    buffers = {port.variable: port for instruction in graph.instructions for port in instruction.addressed}
    wipes: dict[Instruction, Wipe] = {}

    def transfer(block: Block, arriving: _Dirt) -> _Dirt:
        dirty, words = dict(zip(target.pools, arriving, strict=False)), arriving[-1]
        for instruction, (units, stored) in zip(block.instructions, secrets.written[block], strict=True):
            for variable in stored:
                words |= _words(buffers[variable].places[0], variable.size)
            for port in instruction.writes if instruction.kind != "note" else ():
                for unit, place in zip(port.units, port.places, strict=True):
                    if port.variable.size:
                        words |= _written_words(instruction, port) if unit in units else 0
                    elif unit in units:
                        dirty[port.variable.pool] |= 1 << place
                    elif not port.in_place and not (instruction.form and "legacy" in instruction.form.traits):
                        dirty[port.variable.pool] &= ~(1 << place)
            if instruction.kind == "secret":
                for port in instruction.reads:
                    if port.variable.size:
                        words |= _words(port.places[0], port.variable.size)
                    else:
                        dirty[port.variable.pool] |= sum(1 << place for place in port.places)
            if instruction.kind == "exit":
                wipes[instruction] = Wipe(_scratch(instruction, dirty, target), words)
        return *dirty.values(), words

    def join(block: Block, known: _Dirt | None, arriving: _Dirt) -> _Dirt | None:
        joined = tuple(a | b for a, b in zip(known or arriving, arriving, strict=True))
        return None if joined == known else joined

    forward(graph, (0,) * (len(target.pools) + 1), transfer, join)
    return wipes


def _scratch(exit: Instruction, dirty: dict[str, int], target: Target) -> dict[str, list[int]]:
    """The dirty registers that nothing else overwrites on the way out. A saved link register may not be restored."""
    registers = {
        name: [n for n in sorted(pool.order) if dirty[name] >> n & 1 and n not in pool.preserved]
        for name, pool in target.pools.items()
    }
    if any(port.slot == "result" for port in exit.reads) or exit.statement.tokens == ("leave",):
        registers[CORE] = [n for n in registers[CORE] if n != target.convention.result_register]
    if target.isa.link_register and exit.entry and not exit.entry.held:
        link = target.isa.register(target.isa.link_register)[1]
        registers[CORE] += [link] * (dirty[CORE] >> link & 1)
    return registers


def _words(start: int, size: int) -> int:
    return (1 << (start + size + 3) // 4) - (1 << start // 4)


def _written_words(instruction: Instruction, port: Port) -> int:
    form = instruction.form
    if not form or not form.size or len(form.lines) > 1:
        return _words(port.places[0], port.variable.size)
    operand = next(piece for piece in form.lines[0] if isinstance(piece, Operand) and piece.slot == port.slot)
    displacement = evaluate(operand.displacement, instruction.operands) if operand.displacement else 0
    return _words(port.places[0] + displacement, form.size)
