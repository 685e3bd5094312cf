"""A function's C prototype and the clauses under it."""

import re
from typing import cast

from qhasm.ir.contract import INTEGER_BITS, Access, Contract, Parameter
from qhasm.mistakes import Mistake
from qhasm.notation.words import is_word

_HEAD = re.compile(r"([\w ]+?) ([A-Za-z_]\w*) ?\((.*)\) ?;?")
_PARAMETER = re.compile(r"(const )?([\w ]+?)(?: ?(\*) ?(?:restrict )?| )([A-Za-z_]\w*)(?: ?\[([^\[\]]+)\])?")
_EXTENT = re.compile(r"(\w+) ?\[([^\[\]]+)\]")
_OPAQUE = re.compile(r"(\w+) from (\w+)")
_CLAUSE = re.compile(r"(needs|reads|writes|updates|opaque|inplace|public|secret) ([\w(][^=]*)|(requires) ([\w(!].*)")


def parse_prototype(text: str, about: list[str]) -> Contract:
    head = _HEAD.fullmatch(text)
    if not head:
        raise Mistake("expected a C prototype, as in `function void f(uint8_t *out, size_t len)`")
    result, name, listed = head[1], head[2], head[3].strip()
    if result != "void" and result not in INTEGER_BITS:
        raise Mistake(f"a function returns void or an integer, not `{result}`")
    parameters = [] if listed in ("", "void") else [_parameter(each.strip()) for each in listed.split(",")]
    return Contract(name, result, parameters, about)


def _parameter(declaration: str) -> Parameter:
    found = _PARAMETER.fullmatch(declaration)
    if not found or (found[3] and found[5]):
        raise Mistake(f"expected a named integer, pointer or array parameter, not `{declaration}`")
    const, c_type, star, name, count = found.groups()
    pointer = bool(star or count)
    if not pointer and c_type not in INTEGER_BITS:
        raise Mistake(f"`{c_type}` is not an integer type")
    access: Access | None = ("reads" if const else "writes") if count else None
    return Parameter(name, c_type, declaration, pointer, secret=pointer, access=access, count=count)


def add_clause(contract: Contract, text: str) -> bool:
    """Adds the line to the contract if it is a clause."""
    clause = _CLAUSE.fullmatch(text)
    if not clause:
        return False
    keyword, rest = clause[1] or clause[3], clause[2] or clause[4]
    words = rest.replace(",", " ").split()
    if keyword == "needs":
        contract.needs += words
    elif keyword == "requires":
        contract.requires.append(rest)
    elif keyword == "inplace":
        if len(words) != 2:
            raise Mistake("expected `inplace OUTPUT INPUT`")
        contract.inplace.append((_pointer(contract, words[0]).name, _pointer(contract, words[1]).name))
    elif keyword == "opaque":
        if not (opaque := _OPAQUE.fullmatch(rest)):
            raise Mistake("expected `opaque POINTER from FUNCTION`")
        _pointer(contract, opaque[1]).made_by = opaque[2]
    elif keyword in ("public", "secret"):
        if not all(map(is_word, words)):
            return False  # the statement `public mem[p]`
        for word in words:
            _find(contract, word).secret = keyword == "secret"
    else:
        if _EXTENT.sub("", rest).strip(", "):
            raise Mistake(f"expected `{keyword} POINTER[COUNT]`")
        for name, count in _EXTENT.findall(rest):
            parameter = _pointer(contract, name)
            if keyword != "reads" and parameter.declaration.startswith("const "):
                raise Mistake(f"`{name}` points to const")
            parameter.access, parameter.count = cast(Access, keyword), count.strip()
    return True


def _find(contract: Contract, name: str) -> Parameter:
    for parameter in contract.parameters:
        if parameter.name == name:
            return parameter
    raise Mistake(f"`{name}` is not a parameter of {contract.name}")


def _pointer(contract: Contract, name: str) -> Parameter:
    parameter = _find(contract, name)
    if not parameter.pointer:
        raise Mistake(f"`{name}` is not a pointer")
    return parameter
