"""The scheduler analyses and tries out copies of the program, so that it leaves nothing behind but an order."""

from dataclasses import replace

from qhasm.ir.program import Instruction, Port, Program


def copy_of(program: Program) -> Program:
    """The program as `match` would have made it in its present order, with no warnings yet."""
    routines = {routine: replace(routine) for routine in program.routines}

    def ports(side: list[Port]) -> list[Port]:
        return [replace(port, values=[], places=[]) for port in side]

    def twin(each: Instruction) -> Instruction:
        statement = each.statement
        return replace(
            each,
            statement=replace(statement, callee=routines[statement.callee]) if statement.callee else statement,
            reads=ports(each.reads),
            writes=ports(each.writes),
            addressed=ports(each.addressed),
            depths=(),
        )

    for routine in routines.values():
        routine.parent = routine.parent and routines[routine.parent]
        routine.instructions = [twin(each) for each in routine.instructions]
    return replace(program, routines=list(routines.values()), warnings=[])
