"""Symbols for subroutines, by which a profile or a backtrace names them."""

from qhasm.ir.program import Program, Routine


def subroutine_names(program: Program) -> dict[Routine, str]:
    """The words that its callers' names share, then its own: `f_neon.carry`, if f_add_neon and f_sub_neon call it."""
    callers: dict[Routine, list[list[str]]] = {}
    for function in program.routines:
        if function.entry:
            for routine in _reached(function):
                callers.setdefault(routine, []).append(function.entry.name.split("_"))
    names = {}
    for routine, spellings in callers.items():
        assert routine.label
        shared = [word for word in spellings[0] if all(word in other for other in spellings)]
        names[routine] = f"{'_'.join(shared or spellings[0])}.{routine.label.text}"
    return names


def _reached(function: Routine) -> list[Routine]:
    found = [function]
    for routine in found:
        callees = dict.fromkeys(each.statement.callee for each in routine.instructions if each.depths)
        found += [callee for callee in callees if callee and callee not in found]
    return found[1:]
