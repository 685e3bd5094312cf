"""Control flow. A subroutine is copied into the graph at each call, so every analysis sees each caller apart."""

from dataclasses import dataclass, field

from qhasm import limits
from qhasm.ir.program import Instruction, Label, Program, Routine
from qhasm.mistakes import Mistake
from qhasm.notation.words import suggestion


@dataclass(slots=True, eq=False, repr=False)
class Block:
    routine: Routine
    depth: int
    instructions: list[Instruction] = field(default_factory=list)
    successors: list["Block"] = field(default_factory=list, repr=False)
    predecessors: list["Block"] = field(default_factory=list, repr=False)
    resumed: bool = False  # it follows a call
    fault: Mistake | None = None  # what is wrong with running off its end
    live_in: set[int] = field(default_factory=set)  # units
    values_out: dict[int, int] = field(default_factory=dict)  # the value in each unit that is live at its end
    undefined: set[tuple[int, int]] = field(default_factory=set)  # optional reads that find nothing: position, unit


@dataclass(slots=True, eq=False, repr=False)
class Graph:
    """Functions that share code, and so share a frame. Most functions have a graph of their own."""

    blocks: list[Block]

    @property
    def entries(self) -> list[Block]:
        return [block for block in self.blocks if block.instructions and block.instructions[0].kind == "enter"]

    @property
    def instructions(self) -> list[Instruction]:
        """Each once, however often its subroutine is called."""
        return list(dict.fromkeys(instruction for block in self.blocks for instruction in block.instructions))


def build_graphs(program: Program) -> list[Graph]:
    tops = [routine for routine in program.routines if routine.kind != "subroutine"]
    _check_size(tops)
    blocks: list[Block] = []
    for routine in tops:
        _add_blocks(routine, 0, None, blocks)
    blocks = _reachable(blocks)
    for block in blocks:
        for successor in block.successors:
            successor.predecessors.append(block)
        for instruction in block.instructions:
            if block.depth not in instruction.depths:
                instruction.depths += (block.depth,)
    _check_unreached(program)
    _check_return_addresses(program, blocks)
    return _components(blocks)


def _check_size(tops: list[Routine]) -> None:
    sizes: dict[Routine, tuple[int, int]] = {}

    def measure(routine: Routine, callers: list[Routine]) -> tuple[int, int]:
        """Its statements with those of its callees, and how deep its calls go."""
        if routine not in sizes:
            size, depth = len(routine.instructions), 0
            for instruction in routine.instructions:
                if callee := instruction.statement.callee:
                    if callee is routine or callee in callers:
                        raise Mistake(f"subroutine `{callee.label}` is recursive", instruction.origin)
                    inner = measure(callee, [*callers, routine]) if len(callers) < limits.DEPTH else (0, limits.DEPTH)
                    size, depth = size + inner[0], max(depth, inner[1] + 1)
                    if depth > limits.DEPTH:
                        raise Mistake(f"calls nest more than {limits.DEPTH} deep", instruction.origin)
                    if size + total > limits.STATEMENTS:
                        cause = f"more than {limits.STATEMENTS:,} statements, with each subroutine counted at each call"
                        raise Mistake(cause, instruction.origin)
            sizes[routine] = size, depth
        return sizes[routine]

    total = 0
    for top in tops:
        total += measure(top, [])[0]


def _add_blocks(routine: Routine, depth: int, after: Block | None, blocks: list[Block]) -> Block:
    labels: dict[int, Block] = {}
    jumps: list[tuple[Block, Instruction, Label]] = []
    first = block = Block(routine, depth)
    blocks.append(block)
    for instruction in routine.instructions:
        kind, label = instruction.kind, instruction.label
        if kind in ("label", "enter"):
            previous, block = block, Block(routine, depth)
            blocks.append(block)
            if label:
                if labels.setdefault(id(label), block) is not block:
                    raise Mistake(f"the label `{label}` is already defined", instruction.origin)
                previous.successors.append(block)
            else:
                previous.fault = Mistake("the code above runs into this entry: it lacks a return", instruction.origin)
        block.instructions.append(instruction)
        if kind in ("call", "exit", "return") or (kind == "form" and label):
            previous, block = block, Block(routine, depth, resumed=kind == "call")
            if callee := instruction.statement.callee:
                previous.successors.append(_add_blocks(callee, depth + 1, block, blocks))
            elif kind == "return" and after:
                previous.successors.append(after)
            elif label:
                jumps.append((previous, instruction, label))
                previous.successors += [block] * instruction.may_fall_through
            blocks.append(block)
    if routine.instructions:
        block.fault = Mistake(
            "the function runs past this statement: it lacks a return", routine.instructions[-1].origin
        )
    for source, instruction, label in jumps:
        if id(label) not in labels:
            names = [str(each.label) for each in routine.instructions if each.kind == "label"]
            hint = "; it is local to a macro or a loop" if label in names else suggestion(label, names)
            raise Mistake(f"there is no label `{label}` here{hint}", instruction.origin)
        source.successors.append(labels[id(label)])
    return first


def _reachable(blocks: list[Block]) -> list[Block]:
    waiting = Graph(blocks).entries
    reached = set(waiting)
    while waiting:
        for successor in waiting.pop().successors:
            if successor not in reached:
                reached.add(successor)
                waiting.append(successor)
    for block in blocks:
        if block.fault and block in reached:
            raise block.fault
    return [block for block in blocks if block in reached]


def _check_unreached(program: Program) -> None:
    for routine in program.routines:
        if routine.kind == "subroutine" and not routine.instructions[0].depths:
            continue  # an include may offer more than this file calls
        entered, warned = routine.kind != "classic", False
        for instruction in routine.instructions:
            entered |= instruction.kind == "enter"
            if instruction.depths:
                warned = False
            elif instruction.kind == "call" or (instruction.kind == "form" and (instruction.operands or not entered)):
                if not entered:
                    raise Mistake("this statement is in no function", instruction.origin)
                if not warned:
                    program.warn("no path leads to this statement, so it is left out", instruction.origin)
                warned = True


def _check_return_addresses(program: Program, blocks: list[Block]) -> None:
    address = program.predeclared.get("return_address")
    waiting = [block for block in blocks if block.resumed and block.depth and address]
    seen = set(waiting)
    while waiting:
        block = waiting.pop()
        for instruction in block.instructions:
            if instruction.kind == "return":
                cause = "a call has overwritten this subroutine's `return_address`; park it and bring it back"
                raise Mistake(cause, instruction.origin)
            if any(port.variable is address for port in instruction.writes):
                break
        else:
            waiting += [successor for successor in block.successors if successor not in seen]
            seen.update(block.successors)


def _components(blocks: list[Block]) -> list[Graph]:
    copies: dict[Routine, list[Block]] = {}
    for block in blocks:
        if block.depth:
            copies.setdefault(block.routine, []).append(block)
    graph_of: dict[Block, Graph] = {}
    graphs = []
    for block in blocks:
        if block not in graph_of:
            graphs.append(Graph([]))
            waiting = [block]
            while waiting:
                member = waiting.pop()
                if member not in graph_of:
                    graph_of[member] = graphs[-1]
                    waiting += member.successors + member.predecessors + copies.pop(member.routine, [])
        graph_of[block].blocks.append(block)
    return graphs
