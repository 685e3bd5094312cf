"""In classic code an `assign` is a wish: where it cannot be met, the value gets another register, with a warning."""

from contextlib import suppress

from qhasm.allocate.constraints import Interference, allocate
from qhasm.allocate.values import Value
from qhasm.ir.graph import Graph
from qhasm.ir.program import Port, Program
from qhasm.mistakes import Mistake
from qhasm.targets.base import Target

_TRIAL_STEPS = 1_000_000


def allocate_as_wished(
    graph: Graph, values: list[Value], interference: Interference, target: Target, program: Program
) -> None:
    """Tries for all the wishes, then for those that clash with no earlier one, and then for none."""
    ports = [(each, port) for each in graph.instructions for port in each.ports if port.needed is not None]
    if not ports:
        allocate(graph, values, interference, target)
        return
    wishes = {port: port.allowed for _, port in ports}
    compatible = _compatible(graph, wishes, interference)
    trials = [(wishes, None)] * (compatible == wishes) + [(compatible, _TRIAL_STEPS)] * (compatible != wishes)
    for granted, steps in trials:
        _grant(wishes, granted)
        with suppress(Mistake):
            allocate(graph, values, interference, target, steps)
            break
    else:
        _grant(wishes, {})
        allocate(graph, values, interference, target)
    for instruction, port in ports:
        if not wishes[port] >> port.places[0] & 1:
            register = target.isa.register_name(port.variable.type, port.places[0]).lstrip("%")
            program.warn(f"this `assign` cannot be met, so `{port.variable.name}` is in {register}", instruction.origin)


def _grant(wishes: dict[Port, int], granted: dict[Port, int]) -> None:
    for port in wishes:
        port.allowed = granted.get(port, port.needed or -1)


def _compatible(graph: Graph, wishes: dict[Port, int], interference: Interference) -> dict[Port, int]:
    allowed = [-1] * len(interference.values)
    for port in (port for each in graph.instructions for port in each.ports):
        for value in port.values:
            allowed[value] &= port.allowed if port.needed is None else port.needed
    neighbours = interference.neighbours

    def is_free(value: int, mask: int) -> bool:
        """No value that is live with this one is left with nothing but the wished register."""
        rivals = (other for other, room in enumerate(allowed) if other != value and not room & ~mask)
        return not any(other in neighbours[value] or value in neighbours[other] for other in rivals)

    granted = {}
    for port, mask in wishes.items():
        is_possible = all(allowed[value] & mask for value in port.values)
        if is_possible and (len(port.values) > 1 or is_free(port.values[0], mask)):
            granted[port] = mask
            for value in port.values:
                allowed[value] &= mask
    return granted
