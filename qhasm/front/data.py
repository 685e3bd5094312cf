"""Data and symbols: `table`, `extern`, and the classic `constant` and `const32`, `const64`, `const128`."""

from dataclasses import dataclass

from qhasm.front.scope import Scopes, name_list, names_before
from qhasm.ir.program import Program, Symbol, Table
from qhasm.mistakes import Mistake
from qhasm.notation.expression import Value, integer, number, sequence

_ELEMENT_BYTES = {"uint8": 1, "uint16": 2, "uint32": 4, "uint64": 8}


@dataclass(slots=True)
class Tables:
    program: Program
    scopes: Scopes

    def new_symbol(self, name: str, text: str, whole_file: bool) -> Symbol:
        symbol = Symbol(name)
        symbol.text = text
        self.scopes.bind(name, symbol)
        if whole_file:
            self.program.symbols[name] = symbol
        return symbol

    def new_table(self, name: str, element_bytes: int, classic: bool) -> Table:
        # Classic data may be exported under its own name, so that is file-wide wherever it stands.
        if classic and name in self.program.symbols:
            raise Mistake(f"`{name}` is already declared")
        symbol = self.new_symbol(name, self.scopes.output_label(name), classic or len(self.scopes.hidden) == 1)
        symbol.is_local = True
        self.program.tables.append(Table(symbol, element_bytes, [], classic))
        return self.program.tables[-1]

    def fill(self, table: Table, values: tuple[Value, ...]) -> None:
        bits = 8 * table.element_bytes
        self.scopes.spend(len(values))
        for value in map(integer, values):
            if not -(1 << bits - 1) <= value < 1 << bits:
                raise Mistake(f"{value:#x} does not fit in {bits} bits")
            table.elements.append(value % (1 << bits))

    def table(self, tokens: tuple[str, ...]) -> None:
        usage = "table uint32 NAME = [NUMBERS]"
        names, expression = names_before(tokens[2:], "=", usage)
        if len(names) != 1 or tokens[1] not in _ELEMENT_BYTES:
            raise Mistake(f"expected `{usage}`, with one of {', '.join(_ELEMENT_BYTES)}")
        values = sequence(self.scopes.evaluate(expression))
        self.fill(self.new_table(names[0], _ELEMENT_BYTES[tokens[1]], classic=False), values)

    def classic_data(self, tokens: tuple[str, ...]) -> None:
        keyword, rest = tokens[0], tokens[1:]
        if keyword == "constant" and rest[1:] == (":",):
            self.new_table(rest[0], 4, classic=True)
            return
        if keyword == "const64" and rest[1:2] == ("=",):
            self.fill(self.new_table(rest[0], 8, classic=True), (self.scopes.evaluate(rest[2:]),))
            return
        values = tuple(number(word) for word in self.scopes.substitute(rest))
        if None in values or (keyword, len(values)) not in (("const32", 1), ("const128", 4)):
            raise Mistake("expected `constant NAME:`, `const32 N`, `const128 N N N N` or `const64 NAME = N`")
        table = self.program.tables[-1] if self.program.tables else None
        if not table or not table.classic or table.element_bytes != 4:
            raise Mistake(f"`{keyword}` needs a `constant NAME:` above it")
        self.fill(table, values)

    def extern(self, tokens: tuple[str, ...]) -> None:
        for name in name_list(tokens[1:], "extern NAME"):
            self.new_symbol(name, name, whole_file=True)
