"""Finding the form of a statement, and saying why there is none."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from qhasm.ir.conditions import BITS
from qhasm.ir.form import Form, Operands, evaluate
from qhasm.ir.program import Label, Program, Ref, Symbol
from qhasm.mistakes import Mistake
from qhasm.notation.expression import FUNCTIONS, number
from qhasm.notation.words import Tokens, is_plain, is_word, suggestion, tokenize
from qhasm.select import hints
from qhasm.select.ambiguity import Ambiguity, two_readings
from qhasm.select.classic import REFUSED, SURPRISES
from qhasm.select.machine import Branch, machine_of
from qhasm.targets import TARGETS
from qhasm.targets.base import Target

_CONDITIONS = {tuple(tokenize(sign + flag)): sign + flag for flag in BITS for sign in ("", "!")}
_LONGEST_STATEMENT = 400  # tokens; no pattern comes near


@dataclass(slots=True)
class Fit:
    form: Form
    operands: Operands
    announced: tuple[str, ...]
    condition: str
    sets: str
    kills: str
    ambiguity: Ambiguity | None = None


class Lookup:
    def __init__(self, program: Program, target: Target) -> None:
        self.program = program
        self.target = target
        self.machine = machine_of(target.isa)
        self.foreign: dict[str, bool] = {}

    def fits(self, tokens: Tokens, features: set[str] | None) -> list[Fit]:
        """The forms that can encode the statement, best first. Classic code has no `features`: it may use any."""
        if len(tokens) > _LONGEST_STATEMENT:
            raise Mistake("no instruction is this long")
        announced, tokens = _flag_prefix(tokens)
        whole = tokens
        condition, tokens = _condition(tokens)
        condition_words = whole[len(tokens) + 1 :]
        tokens, qualify = self.target.isa.qualifier(tokens)
        objections: list[tuple[int, str]] = []
        for spelling in self.spellings(tokens, announced):
            found: list[tuple[Form, Operands]] = []
            self.walk(self.machine.root, spelling, 0, (), features is None, found)
            fits = []
            for form, operands in found:
                try:
                    form, operands = qualify(form, operands) if qualify else (form, operands)
                except Mistake as mistake:
                    objections.append((0, mistake.cause))
                    continue
                if objection := _objection(form, operands, announced, condition, features):
                    objections.append(objection)
                else:
                    quiet = "~s" in form.template and not announced
                    kills = "".join(bit for bit in "nzcv" if bit in form.kills)
                    sets = "".join(bit for bit in "nzcv" if bit in form.sets)
                    fits.append(Fit(form, operands, announced, condition, *(("", "") if quiet else (sets, kills))))
            if fits:
                fits.sort(key=lambda fit: (len(fit.sets + fit.kills), fit.form.order))
                if not self.machine.keywords.isdisjoint(t for t in whole if isinstance(t, Ref)) or condition:
                    fits[0].ambiguity = two_readings(spelling, condition_words, [(f.form, f.operands) for f in fits])
                return fits
        if objections:
            raise Mistake(max(objections, key=lambda objection: objection[0])[1])
        raise self.no_form(tokens, features is None)

    def spellings(self, tokens: Tokens, announced: tuple[str, ...]) -> Iterator[Tokens]:
        yield from self.target.isa.standard_spellings(tokens)
        yield tokens
        if (folded := _fold_displacement(tokens)) != tokens:
            yield from self.spellings(folded, announced)
        yield from self.target.isa.spellings(tokens)
        if announced:
            return  # adding -n and subtracting n leave different carries
        for at, token in enumerate(tokens):
            if at > 1 and tokens[at - 1] == "-" and not isinstance(token, Ref) and number(token) is not None:
                sign = at - 2 - (tokens[at - 2] == "=")
                if tokens[sign] in ("+", "-"):  # a negative constant after a sign: `p + -4` is `p - 4`
                    opposite = "-" if tokens[sign] == "+" else "+"
                    if "carry" not in tokens:
                        yield (*tokens[:sign], opposite, *tokens[sign + 1 : at - 1], *tokens[at:])
                elif isinstance(tokens[at - 2], Ref | Symbol) and "[" in tokens[:at]:
                    yield (*tokens[: at - 1], "+", *tokens[at - 1 :])

    def walk(
        self,
        branch: Branch,
        tokens: Tokens,
        at: int,
        values: tuple[str | int, ...],
        classic: bool,
        found: list[tuple[Form, Operands]],
    ) -> None:
        if at == len(tokens):
            for form in branch.forms:
                if (operands := _bind(form.parse(), values)) is not None:
                    found.append((form, operands))
            return
        token = tokens[at]
        value = number(token) if token[0].isdigit() else None
        if following := branch.words.get(token if value is None else str(value)):
            self.walk(following, tokens, at + 1, values, classic, found)
        for kinds, following in branch.slots.items():
            operand: str | int | None = None
            length = 1
            if kinds == ("register",):
                operand = str(token) if token in self.target.isa.registers else None
            elif isinstance(token, Ref):
                operand = token if token.type in kinds or (token.variable.size and "stack" in kinds) else None
            elif kinds == ("number",):
                operand = value
                if token == "-" and at + 1 < len(tokens) and (negated := number(tokens[at + 1])) is not None:
                    operand, length = -negated, 2
            elif kinds == ("label",):
                operand = token if isinstance(token, Label) else None
            elif kinds == ("symbol",) and value is None:
                operand, length = self.symbol(tokens, at, classic)
            if operand is not None:
                self.walk(following, tokens, at + length, (*values, operand), classic, found)

    def symbol(self, tokens: Tokens, at: int, classic: bool) -> tuple[Symbol | None, int]:
        token, after = tokens[at], tokens[at + 1 : at + 4]
        if isinstance(token, Symbol):
            return token, 1
        if token in self.program.symbols:  # defined further down
            return self.program.symbols[token], 1
        if not classic or not token.isidentifier() or isinstance(token, Label):
            return None, 0
        if len(after) == 3 and after[0] == "(" and is_word(after[1]) and after[2] == ")":
            if token in self.machine.keywords:
                return None, 0
            text, length = f"{token}({after[1]})", 4
        elif self.is_foreign(token) or tokens[at - 1] == "&" or (tokens[at - 1] == "[" and after[:1] == ("]",)):
            text, length = token, 1
        else:
            return None, 0
        symbol = Symbol(text)
        symbol.text = text
        return symbol, length

    def is_foreign(self, word: str) -> bool:
        """Classic files name the constants of other files without declaring them, but so does a misspelt variable."""
        if word not in self.foreign:
            plausible = len(word) > 1 and (word.isupper() or word.startswith(("crypto_", "_")))
            self.foreign[word] = plausible and not get_close_matches(word.lower(), self.lowercase_names, 1, 0.9)
        return self.foreign[word]

    @cached_property
    def lowercase_names(self) -> list[str]:
        return [name.lower() for name in self.names()[:5000]]

    def no_form(self, tokens: Tokens, classic: bool) -> Mistake:
        if is_plain(tokens[0]) and tokens[0] in REFUSED:
            return Mistake(REFUSED[tokens[0]])
        if len(tokens) == 2 and (owners := [name for name, each in TARGETS.items() if tokens[0] in each.isa.types]):
            return Mistake(f"`{tokens[0]}` is a type of {' and '.join(owners)}, and this is for {self.target.name}")
        for at, token in enumerate(tokens):
            known = not is_plain(token) or token in self.machine.keywords or token in self.target.isa.registers
            if is_word(token) and not known and number(token) is None and not self.symbol(tokens, at, classic)[0]:
                if token in FUNCTIONS and tokens[at + 1 : at + 2] == ("(",):
                    return Mistake(f"in a statement an expression stands in braces: `{{{token}(...)}}`")
                return Mistake(f"`{token}` is not declared" + suggestion(token, self.names()))
        lines = [f"no {self.target.name} instruction has this form", f"it reads as: {hints.shape(tokens)}"]
        if expression := hints.unbraced(tokens):
            return Mistake("\n".join([*lines, f"in a statement an expression stands in braces: `{{{expression}}}`"]))
        nearest = hints.near_forms(tokens, [form for form in self.machine.forms if "classic" not in form.attributes])
        for token in dict.fromkeys(tokens):
            if is_plain(token) and token.isidentifier() and not any(token in form.pattern for form, _ in nearest):
                lines.append(f"`{token}` is not declared, so it is taken for a keyword")
        for form, difference in nearest:
            lines += [f"a near form: {' '.join(form.spelling.split())}   ({_slot_types(form)})", f"  {difference}"]
        return Mistake("\n".join(lines))

    def names(self) -> list[str]:
        statements = (statement for routine in self.program.routines for statement in routine.statements)
        used = {str(token): None for statement in statements for token in statement.tokens if isinstance(token, Ref)}
        return [*used, *self.program.symbols]


def _fold_displacement(tokens: Tokens) -> Tokens:
    """`[p + 16 + 8]`, which a macro makes of the argument `p + 16`, as `[p + 24]`."""
    for at in range(len(tokens) - 4):
        terms = tokens[at : at + 4]
        if (
            terms[0] in ("+", "-")
            and terms[2] in ("+", "-")
            and tokens[at + 4] in ("]", "+", "-")
            and "[" in tokens[:at]
        ):
            first, second = number(terms[1]), number(terms[3])
            if first is not None and second is not None:
                total = (first if terms[0] == "+" else -first) + (second if terms[2] == "+" else -second)
                return _fold_displacement((*tokens[:at], "-" if total < 0 else "+", str(abs(total)), *tokens[at + 4 :]))
    return tokens


def _slot_types(form: Form) -> str:
    return ", ".join(f"{slot}: {' or '.join(kinds)}" for slot, kinds in form.slots.items())


def _flag_prefix(tokens: Tokens) -> tuple[tuple[str, ...], Tokens]:
    if "?" not in tokens:
        return (), tokens
    end = len(tokens) - tokens[::-1].index("?")
    announced = tuple("".join(tokens[:end]).split("?")[:-1])
    for flag in announced:
        if flag not in BITS:
            raise Mistake(f"`{flag}` is not a flag; the flags are {', '.join(BITS)}")
    if end == len(tokens):
        raise Mistake("a statement must follow the flags")
    return announced, tokens[end:]


def _condition(tokens: Tokens) -> tuple[str, Tokens]:
    if "if" in tokens[1:]:
        at = len(tokens) - 1 - tokens[::-1].index("if")
        if condition := _CONDITIONS.get(tokens[at + 1 :]):
            return condition, tokens[:at]
        if tokens[0] == "goto" and not any(isinstance(token, Ref) for token in tokens[at:]):
            raise Mistake(
                f"`{''.join(tokens[at + 1 :])}` is not a condition; write one of {', '.join(BITS)}, or `!` and one"
            )
    return "", tokens


def _bind(form: Form, values: tuple[str | int, ...]) -> Operands | None:
    operands: Operands = {}
    for slot, value in zip(form.occurrences, values, strict=True):
        first = operands.setdefault(slot, value)
        if first is not value and getattr(first, "units", first) != getattr(value, "units", value):
            return None
    return operands


def _objection(
    form: Form, operands: Operands, announced: tuple[str, ...], condition: str, features: set[str] | None
) -> tuple[int, str] | None:
    """Why a form of the right shape will not do, with a rank: the form that came closest speaks."""
    if "conditional" in form.traits and not condition:
        return 0, "this statement must end in `if CONDITION`"
    if condition and "~c" not in form.template:
        return 1, "this instruction cannot be conditional"
    halves = [each for each in operands.values() if isinstance(each, Ref) and each.type != each.variable.type]
    if halves and "whole" in form.traits:
        return 2, f"this instruction takes whole variables, and `{halves[0]}` is half of one"
    if features is not None and "classic" in form.traits:
        return 2, "this spelling misstates its result, and is kept only for classic files"
    if features and "legacy" in form.traits and "avx" in features:
        return 2, "this is a legacy SSE instruction, which is slow among AVX ones; use the three-operand form"
    for flag in announced:
        if not set(BITS[flag]) <= set(form.sets):
            return 3, f"this instruction does not compute the flag `{flag}`"
    for check in form.checks:
        if not check.test(evaluate(check.value, operands)):
            values = ", ".join(f"{name} = {operands[name]}" for name in sorted(check.names))
            return (
                4,
                f"the constant cannot be encoded ({values})\nin `{form.spelling}`, {check.text} must be {check.wanted}",
            )
    if features is not None and form.surprise:
        return 5, f"{SURPRISES[form.surprise]}, which only a classic file may do"
    if features is not None and (missing := [need for need in form.needs if need not in features]):
        return 5, f"this instruction needs {' '.join(missing)}, which the function's `needs` does not list"
    return None
