"""The stages, in order."""

import os
from dataclasses import dataclass

from qhasm.allocate.constraints import Interference
from qhasm.allocate.frame import lay_out
from qhasm.allocate.values import find_values
from qhasm.allocate.wipe import find_wipes
from qhasm.allocate.wishes import allocate_as_wished
from qhasm.check.flags import check_flags
from qhasm.check.secrets import follow_secrets
from qhasm.check.streams import check_streams
from qhasm.emit.header import Summary, header
from qhasm.emit.text import Plan, emit
from qhasm.front.expand import expand
from qhasm.front.sources import Options
from qhasm.ir.contract import Contract
from qhasm.ir.graph import Graph, build_graphs
from qhasm.ir.program import Instruction, Program
from qhasm.mistakes import Mistake
from qhasm.schedule import reorder
from qhasm.select.match import match
from qhasm.select.witnesses import find_witnesses
from qhasm.targets import TARGETS
from qhasm.targets.base import Target
from qhasm.targets.convention import Frame


@dataclass(slots=True)
class Translation:
    program: Program
    graphs: list[Graph]
    plan: Plan
    target: Target
    text: str
    code: dict[Instruction, list[str]]  # the machine instructions of each statement


def contracts(path: str | os.PathLike[str], target: str | None = None) -> list[Contract]:
    """What the file's functions promise, without translating them."""
    routines = expand(os.fspath(path), _named(target)).routines
    entries = [routine.entry for routine in routines if routine.entry and not routine.entry.reached_by]
    return [entry.contract for entry in entries if entry.contract]


def translate(
    path: str | os.PathLike[str],
    target: str | None = None,
    constant_time: bool = False,
    warnings: list[str] | None = None,
) -> str:
    """The assembler text for a `.q` file. Raises Mistake, and adds any warnings to the list given."""
    translation = run_stages(os.fspath(path), _named(target), Options(constant_time))
    if warnings is not None:
        warnings += translation.program.warnings
    return translation.text


def _named(target: str | None) -> Target | None:
    if target is not None and target not in TARGETS:
        raise Mistake(f"there is no target `{target}`; the targets are {', '.join(TARGETS)}")
    return TARGETS[target] if target else None


def select(path: str, target: Target | None, options: Options) -> tuple[Program, Target]:
    """The stages before `schedule`. Without a target, the file must name its own."""
    program = expand(path, target, options)
    target = (target or TARGETS[program.target]).for_program(program)
    match(program, target)
    for routine in program.routines:
        check_streams(routine.instructions)
    find_witnesses(program)
    return program, target


def run_stages(path: str, target: Target | None, options: Options) -> Translation:
    program, target = select(path, target, options)
    program = reorder(program, target)
    graphs, plan = build_graphs(program), Plan()
    if not graphs and not program.tables:
        program.warnings.append(f"{program.path}: warning: the file defines no function and no data")
    summaries = [each for graph in graphs for each in _analyse(graph, program, plan, target, options.constant_time)]
    body = emit(program, plan, target)
    lines = [*header(program, target, summaries, options.constant_time), "", *body.lines, ""]
    return Translation(program, graphs, plan, target, "\n".join(lines), body.code)


def _analyse(graph: Graph, program: Program, plan: Plan, target: Target, constant_time: bool) -> list[Summary]:
    values = find_values(graph)
    check_flags(graph, program)
    interference = Interference(graph, values, target)
    wiping = constant_time or any(block.routine.kind == "function" for block in graph.entries)
    secrets = follow_secrets(graph, program, target.isa) if wiping else None
    if secrets and secrets.refusal and constant_time:
        raise secrets.refusal
    allocate_as_wished(graph, values, interference, target, program)
    frame = lay_out(graph, values, interference, target)
    plan.frames |= dict.fromkeys(graph.instructions, frame)
    if secrets:
        plan.wipes |= find_wipes(graph, secrets, target)
    return _summarise(graph, frame, target)


def _summarise(graph: Graph, frame: Frame, target: Target) -> list[Summary]:
    calls = target.isa.call_bytes * max(block.depth for block in graph.blocks)
    marks = [each for each in graph.instructions if each.kind in ("public", "secret", "public memory")]
    entries = [block.instructions[0].entry for block in graph.entries]
    stack = target.convention.stack_bytes(frame) + calls
    return [Summary(e, frame.features, stack, frame.saved, marks) for e in entries if e]
