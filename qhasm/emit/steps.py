"""The comments that name the steps of a routine."""

from dataclasses import dataclass, field
from itertools import groupby

from qhasm.ir.program import Instruction, Region
from qhasm.mistakes import Origin

_CODE = ("form", "call")


@dataclass(slots=True)
class Outline:
    headings: dict[Instruction, list[str]] = field(default_factory=dict)  # the lines that stand above an instruction
    tags: dict[Instruction, str] = field(default_factory=dict)  # where steps are mixed: which one it belongs to


def outline(instructions: list[Instruction]) -> Outline:
    """A heading where the step changes. A block that mixes steps gets one heading, which numbers them."""
    result = Outline()
    leaders = _leaders(instructions)
    last: tuple[str, ...] | None = ()
    for mixer, group in groupby(leaders, _mixer):
        block = list(group)
        paths = list(dict.fromkeys(each.statement.steps for each in block))
        if mixer and len(paths) > 1:
            shared = _shared(paths)
            how = "ordered by `schedule`" if isinstance(mixer, Region) else "interleaved"
            lines = [f"{_title(paths[0][:shared]) or 'Several steps'}; {how}:"]
            lines += [f"  [{n}] {_title(path[shared:]) or 'the rest'}" for n, path in enumerate(paths, 1)]
            result.headings[leaders[block[0]]] = lines
            numbers = {path: f"[{n}] " for n, path in enumerate(paths, 1)}
            result.tags |= {each: numbers[each.statement.steps] for each in block}
            last = None
            continue
        for each in block:
            if each.statement.steps != last:
                last = each.statement.steps
                result.headings[leaders[each]] = [_title(last)] if last else []
    return result


def _leaders(instructions: list[Instruction]) -> dict[Instruction, Instruction]:
    """For each instruction that gives code, where its heading goes: above the labels of its step that lead to it."""
    leaders: dict[Instruction, Instruction] = {}
    labels: list[Instruction] = []
    for each in instructions:
        if each.kind in ("label", "align") and each.depths:
            labels.append(each)
        elif each.kind in _CODE and each.depths:
            steps = each.statement.steps
            own = (label for label in labels if label.statement.steps == steps[: len(label.statement.steps)])
            leaders[each], labels = next(own, each), []
        elif each.kind in ("exit", "return"):
            labels = []
    return leaders


def _mixer(instruction: Instruction) -> Region | Origin | None:
    """The `schedule`, or else the outermost `interleave`, that the instruction stands in."""
    statement = instruction.statement
    return statement.region or (statement.streams[0][0] if statement.streams else None)


def _shared(paths: list[tuple[str, ...]]) -> int:
    """How many titles all the paths start with."""
    columns = list(zip(*paths, strict=False))
    return next((at for at, titles in enumerate(columns) if len(set(titles)) > 1), len(columns))


def _title(path: tuple[str, ...]) -> str:
    return " / ".join(path)
