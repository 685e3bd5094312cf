"""`--explain`: each statement beside its instructions, the live registers and, for each modelled core, the cycles."""

from collections.abc import Iterator
from itertools import groupby

from qhasm.allocate.values import lives
from qhasm.cores.base import Cells, Core, Path
from qhasm.cores.catalogue import cores_of
from qhasm.cores.table import TimingError
from qhasm.ir.graph import Block
from qhasm.ir.program import Instruction, Routine
from qhasm.pipeline import Translation

_WIDEST = 48  # a longer cell pushes the rest of its own row aside, not the whole column
_MODEL = """\
Cycles are modelled for the {}, with branches predicted and memory in the cache.
They count from the start, or from a call or jump above; in a loop they show a steady turn, from its top."""


def explain(translation: Translation) -> str:
    explainer = _Explainer(translation)
    routines = [each for each in translation.program.routines if any(i.depths for i in each.instructions)]
    titles = ", ".join(core.title for core in explainer.cores)
    return "\n\n".join([_MODEL.format(titles)] * bool(titles) + [explainer.routine(each) for each in routines]) + "\n"


class _Explainer:
    def __init__(self, translation: Translation) -> None:
        self.target, self.code = translation.target, translation.code
        self.cores = cores_of(self.target.name)
        self.live: dict[Instruction, dict[str, set[int]]] = {}  # the registers of each pool, after it
        self.turns: dict[Instruction, list[Instruction]] = {}  # each jump that closes a loop, and the way round
        self.addresses: dict[Instruction, int] = {}  # right modulo 16, which is all that fetching depends on
        self.cells: dict[tuple[Core, Instruction, int], Cells] = {}  # for each of its machine instructions
        self.totals: dict[Instruction, list[str]] = {}
        for graph in translation.graphs:
            self._find_lives(graph.blocks)
            self._find_loops(graph.blocks)
        self._lay_out(translation.program.routines)

    def _lay_out(self, routines: list[Routine]) -> None:
        address = 0
        for routine in routines:
            for at, instruction in enumerate(routine.instructions):
                if at == 0 or instruction.kind == "enter":
                    address += -address % 16
                if instruction.kind == "align":
                    address += -address % int(instruction.operands["n"])
                self.addresses[instruction] = address
                address += 4 * len(self.code.get(instruction, ()))

    def _find_lives(self, blocks: list[Block]) -> None:
        ports = [port for block in blocks for each in block.instructions for port in each.reads + each.writes]
        registers = {
            value: (port.variable.pool, place)
            for port in ports
            if not port.variable.size
            for value, place in zip(port.values, port.places, strict=True)
        }
        for block in blocks:
            for instruction, live in lives(block):
                pools = self.live.setdefault(instruction, {pool: set() for pool in self.target.pools})
                for pool, place in (registers[value] for value in live.values() if value in registers):
                    pools[pool].add(place)

    def _find_loops(self, blocks: list[Block]) -> None:
        position = {block: at for at, block in enumerate(blocks)}
        for block in blocks:
            jump = block.instructions[-1] if block.instructions else None
            if jump and jump.kind == "form" and jump.label and jump not in self.turns:
                top = block.successors[-1]
                if position[top] <= position[block] and (way := _way(top, block)):
                    self.turns[jump] = [instruction for each in way for instruction in each.instructions]

    def routine(self, routine: Routine) -> str:
        instructions = [each for each in routine.instructions if each.depths]
        for core in self.cores:
            self._time_straight(core, instructions)
        own = set(instructions)
        for jump in sorted((each for each in instructions if each in self.turns), key=lambda j: -len(self.turns[j])):
            self._time_loop(jump, own)  # inner loops last, so that their own figures stand
        timed = [column for core in self.cores for column in core.columns]
        rows = [["line", "statement", "instruction", *timed, "live after"]]
        rows += [row for instruction in instructions for row in self._rows(instruction)]
        names = [each.entry.name for each in instructions if each.kind == "enter" and each.entry]
        title = f"subroutine {routine.label}" if routine.kind == "subroutine" else f"function {', '.join(names)}"
        return "\n".join([title, *_table(rows)])

    def _path(self, core: Core, instructions: list[Instruction]) -> tuple[Path, list[tuple[Instruction, int]]]:
        """The machine instructions that have a timing, and whose and which each one is."""
        path: Path = []
        owners = []
        for instruction in instructions:
            for at, text in enumerate(self.code.get(instruction, ())):
                try:
                    path.append((self.addresses[instruction] + 4 * at, core.timing(text)))
                except TimingError:
                    continue
                owners.append((instruction, at))
        return path, owners

    def _note(self, core: Core, owners: list[tuple[Instruction, int]], log: list[Cells], own: set[Instruction]) -> None:
        for (instruction, at), cells in zip(owners, log, strict=True):
            if instruction in own:
                self.cells[core, instruction, at] = cells

    def _time_straight(self, core: Core, instructions: list[Instruction]) -> None:
        run: list[Instruction] = []
        for instruction in instructions:
            run.append(instruction)
            jumps = instruction.kind == "form" and instruction.label and not instruction.condition
            if jumps or instruction.kind in ("call", "exit", "return"):
                path, owners = self._path(core, run)
                self._note(core, owners, core.explain_path(path), set(run))
                run = []

    def _time_loop(self, jump: Instruction, own: set[Instruction]) -> None:
        turn = self.turns[jump]
        count = sum(len(self.code.get(instruction, ())) for instruction in turn)
        opening = f"loop {jump.label}: {count} instructions"
        totals = []
        for core in self.cores:
            path, owners = self._path(core, turn)
            cycles, needs, log = core.explain_loop(path)
            self._note(core, owners, log, own)
            busiest = max(needs, key=needs.__getitem__)
            total = f"{opening}, {round(cycles, 1):g} modelled cycles a turn"
            total += f" on {core.name}" * (len(self.cores) > 1) + f", bound {round(needs[busiest], 1):g} ({busiest})"
            totals.append(total + f", leaving out {count - len(path)} without a timing" * (count > len(path)))
        labels = {id(each.label) for each in turn[1:] if each.kind == "label"}
        nested = any(each in self.turns and id(each.label) in labels for each in turn)
        self.totals[jump] = [total + ", with one turn of each inner loop" * nested for total in totals or [opening]]

    def _rows(self, instruction: Instruction) -> Iterator[list[str]]:
        line = instruction.origin.line
        texts = self.code.get(instruction, [""])
        statement = {"enter": "(entry)", "return": "return"}.get(instruction.kind, line.quote)
        for at, text in enumerate(texts):
            row = [f"{line.file.name}:{line.number}", statement, text] if at == 0 else ["", "", text]
            for core in self.cores:
                blank = [""] * (len(core.columns) - 1) + ["no timing" * bool(text)]
                row += self.cells.get((core, instruction, at), blank)
            yield [*row, self._registers(instruction) if at == len(texts) - 1 else ""]
        yield from ([total] for total in self.totals.get(instruction, ()))

    def _registers(self, instruction: Instruction) -> str:
        """For each pool in use, how many registers are live and which."""
        parts = []
        for pool, places in self.live[instruction].items():
            words = []
            for _, members in groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0]):
                names = [self.target.isa.plain_name(pool, place) for _, place in members]
                numbered = len(names) > 1 and all(name[-1].isdigit() for name in names)
                words += [f"{names[0]}-{names[-1]}"] if numbered else names
            parts += [f"{len(places)}: {' '.join(words)}"] * bool(places)
        return "; ".join(parts)


def _way(start: Block, end: Block) -> list[Block]:
    """A way from one block to another that falls through wherever it can, or nothing."""
    way, choices, seen = [start], [iter(start.successors)], {start}
    while way and way[-1] is not end:
        block = next((successor for successor in choices[-1] if successor not in seen), None)
        if block is None:
            way.pop()
            choices.pop()
        else:
            seen.add(block)
            way.append(block)
            choices.append(iter(block.successors))
    return way


def _table(rows: list[list[str]]) -> Iterator[str]:
    """A row of one cell is a remark across the table."""
    columns = zip(*(row for row in rows if len(row) > 1), strict=True)
    widths = [min(max(map(len, column)), _WIDEST) for column in columns]
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=False)]
        yield "  " + "  ".join(cells).rstrip() if len(row) > 1 else f"  == {row[0]}"
