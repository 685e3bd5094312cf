"""What the stages hand to each other: variables, statements, instructions and routines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from qhasm.ir.contract import Contract
from qhasm.ir.form import Form
from qhasm.mistakes import Origin

CORE = "core"  # the pool of integer registers, which every target has


@dataclass(slots=True, eq=False)
class Variable:
    name: str
    type: str
    pool: str  # CORE, or another of the target; for a stack variable its type, as only slots of one size are shared
    units: tuple[int, ...]  # a number for each part that lives and dies alone: two for an ARM reg128, else one
    size: int = 0  # bytes of frame; 0 for a register variable
    address_taken: bool = False
    original: Variable | None = None  # whose register it prefers: from `like`, or the name before `schedule`


class Ref(str):
    """A word that names a variable. It is still the word, since a variable may be called like a keyword."""

    variable: Variable
    type: str
    units: tuple[int, ...]
    before: Ref | None = None  # the `old` of `old->new`

    @staticmethod
    def to(word: str, variable: Variable, type: str = "", units: tuple[int, ...] = ()) -> Ref:
        ref = Ref(word)
        ref.variable, ref.type, ref.units = variable, type or variable.type, units or variable.units
        return ref

    @property
    def is_upper_half(self) -> bool:
        return self.units[0] != self.variable.units[0] or self.type.startswith("high")

    @property
    def name(self) -> str:
        """The variable's own name, whatever a macro calls it."""
        if self.type == self.variable.type:
            return self.variable.name
        return self.variable.name + (".hi" if self.is_upper_half else ".lo")


class Label(str):
    """A place in the code. Labels of one name in different scopes are different objects with different texts."""

    text: str  # unique in the file


class Symbol(str):
    """A table, or a name in another file."""

    text: str  # unique in the file
    is_local = False  # no other file sees it


@dataclass(slots=True, eq=False)
class Table:
    symbol: Symbol
    element_bytes: int
    elements: list[int]
    classic: bool = False
    used: bool = False


@dataclass(slots=True, eq=False)
class Region:
    """The statements between `schedule` and its `end`."""

    options: str  # the rest of the opening line: the core's name first
    origin: Origin


@dataclass(slots=True, eq=False, repr=False)
class Statement:
    tokens: tuple[str, ...]
    origin: Origin
    region: Region | None = None
    streams: tuple[tuple[Origin, int], ...] = ()  # each enclosing `interleave`, and which of its streams this is in
    callee: Routine | None = None
    steps: tuple[str, ...] = ()  # the title of each `step` that it is part of, the outermost first
    echo: str = ""  # its line with the variables and constants filled in


@dataclass(slots=True, eq=False)
class Port:
    """A variable, or half of one, as an instruction reads it or writes it."""

    slot: str
    variable: Variable
    units: tuple[int, ...]
    optional: bool = False  # a read that may find no value
    in_place: bool = False  # a write to the register that the same slot is read from
    allowed: int = -1  # the registers that it may take, as a mask
    needed: int | None = None  # the same without a classic `assign`, which is only a wish
    values: list[int] = field(default_factory=list)  # one for each unit, from `flow`
    places: list[int] = field(default_factory=list)  # their registers, from `allocate`, or offsets, from `frame`


Kind = Literal["form", "label", "align", "enter", "exit", "call", "return", "note", "public", "secret", "public memory"]


@dataclass(slots=True, eq=False, repr=False)
class Instruction:
    """A matched statement. `exit` leaves a function and `return` a subroutine; a `note` is new, free or assign."""

    kind: Kind
    statement: Statement
    form: Form | None = None
    operands: dict[str, str | int] = field(default_factory=dict)  # by slot: a Ref, Label, Symbol or number
    reads: list[Port] = field(default_factory=list)
    writes: list[Port] = field(default_factory=list)
    addressed: list[Port] = field(default_factory=list)  # stack variables whose address it takes
    announced: tuple[str, ...] = ()
    condition: str = ""
    sets: str = ""  # hardware flags, out of "nzcv"
    kills: str = ""
    label: Label | None = None  # the label that it is, or jumps to
    entry: Entry | None = None
    depths: tuple[int, ...] = ()  # the numbers of calls under way when it runs; empty if it never runs

    @property
    def origin(self) -> Origin:
        return self.statement.origin

    @property
    def ports(self) -> list[Port]:
        return self.writes + self.reads + self.addressed

    @property
    def may_fall_through(self) -> bool:
        """Of a jump: it tests a condition or a register."""
        return bool(self.condition or self.reads)

    @property
    def uses(self) -> list[str]:
        """The conditions that it reads."""
        return [*(self.form.uses if self.form else ()), *([self.condition.lstrip("!")] if self.condition else ())]


@dataclass(slots=True, eq=False)
class Argument:
    """A word that the caller passes."""

    variable: Variable
    position: int  # counts the argument registers, then the words on the stack
    c_type: str = ""  # of an integer in a prototype
    pointer: bool | None = None  # a classic function does not say
    secret: bool = False  # the integer, or the memory behind the pointer


@dataclass(slots=True, eq=False)
class Guard:
    """The test of a `when`, made before any entry code."""

    argument: Argument
    condition: str
    bound: int
    label: Label
    origin: Origin


@dataclass(slots=True, eq=False)
class Entry:
    name: str
    arguments: list[Argument]
    held: list[tuple[Variable, str]] = field(default_factory=list)  # preserved registers that the author looks after
    contract: Contract | None = None
    guards: list[Guard] = field(default_factory=list)  # those that lead away from this body
    reached_by: Guard | None = None  # for the body of a `when`
    anchor: Symbol | None = None  # of `stackaligned4096`: the frame ends just below it, modulo 4096


@dataclass(slots=True, eq=False)
class Limb:
    """Bits of a variable, or of the memory that it points to, as a part of a number."""

    ref: Ref
    is_pointer: bool
    first_bit: int
    bits: int
    weight: int  # as a power of two
    least: int
    most: int
    # From `select`: a statement that touches the value, the slot, and whether it writes it.
    witness: tuple[Statement, str, bool] | None = None


@dataclass(slots=True, eq=False)
class Assertion:
    """A line of a `prove` block."""

    verb: str
    text: str  # the number's name, or the claim
    limbs: list[Limb]
    origin: Origin


@dataclass(slots=True, eq=False)
class Proof:
    """A `prove` block. It changes no instruction, and reaches the prover as comments in the output."""

    after: Statement | None  # None at the start of a routine
    region: Region | None
    assertions: list[Assertion] = field(default_factory=list)
    position: int = 0  # from `select`: how many of the routine's instructions come before it, as they are written


@dataclass(slots=True, eq=False, repr=False)
class Routine:
    """A function, a subroutine, or all the classic code of a file, which may have several entries."""

    kind: Literal["function", "subroutine", "classic"]
    label: Label | None = None
    origin: Origin | None = None  # None for a subroutine that is called but not yet defined
    entry: Entry | None = None
    parent: Routine | None = None
    statements: list[Statement] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)


@dataclass(slots=True, eq=False, repr=False)
class Program:
    path: str
    target: str  # its name
    licence: str = ""
    sources: list[str] = field(default_factory=list)  # every file that was read
    routines: list[Routine] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    symbols: dict[str, Symbol] = field(default_factory=dict)  # those that the whole file sees
    predeclared: dict[str, Variable] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def warn(self, cause: str, origin: Origin) -> None:
        self.warnings.append(origin.report("warning", cause))
