"""`--forms`: looking up how an instruction is spelt, and the manual's table of forms."""

import re

from qhasm.ir.form import Form
from qhasm.mistakes import Mistake
from qhasm.notation.words import suggestion
from qhasm.select.machine import machine_of
from qhasm.targets import TARGETS

_PORT = re.compile(r"(?:<>|[<>])(?=\w)|~[sck]")


def _instruction(form: Form) -> str:
    return " ".join(_PORT.sub("", form.template).split())


def _statement(form: Form) -> str:
    mask = " [where K]" * ("~k" in form.template)
    return " ".join(form.spelling.split()) + " if COND" * ("conditional" in form.attributes) + mask


def _types(form: Form) -> str:
    slots: dict[str, list[str]] = {}
    for slot, kinds in form.slots.items():
        if kinds != ("number",):
            slots.setdefault(" or ".join(kinds), []).append(slot)
    return "; ".join(f"{' '.join(names)}: {kind}" for kind, names in slots.items())


def _mnemonics(form: Form) -> list[str]:
    return [text.split()[0] for text in _instruction(form).split(";") if text.split()]


def look_up_forms(word: str, targets: list[str]) -> str:
    """The forms with this mnemonic or keyword, or failing that, those in which the text occurs."""
    forms = [(target, form) for target in targets for form in machine_of(TARGETS[target].isa.fullest).forms]
    wanted = word.strip().lower()

    def is_exact(form: Form) -> bool:
        names = _mnemonics(form)
        names += [name.partition(".")[0] for name in names] + [name[:-1] for name in names if name[-1] in "bwlq"]
        return wanted in names or (wanted in form.pattern and wanted not in form.slots)

    found = [(target, form) for target, form in forms if is_exact(form)]
    found = found or [(t, form) for t, form in forms if wanted in f"{_statement(form)} {_instruction(form)}".lower()]
    if not found:
        names = list({name.partition(".")[0]: None for _, form in forms for name in _mnemonics(form)})
        raise Mistake(f"no form has `{word}`" + suggestion(wanted, names))
    width = min(max(len(_statement(form)) for _, form in found), 56)
    lines = []
    for target, form in found:
        form.parse()
        notes = [_types(form), *(f"{check.text}: {check.wanted}" for check in form.checks)]
        notes += [f"needs {' '.join(form.needs)}"] * bool(form.needs)
        column = f"{target:7}" * (len(targets) > 1)
        lines.append(f"{column}{_statement(form):{width}}  # {_instruction(form)}   ({'; '.join(filter(None, notes))})")
    return "".join(line.removesuffix("   ()") + "\n" for line in lines)


def manual_page() -> str:
    """One example for each mnemonic of each description."""
    lines = [
        "# Table of forms",
        "",
        "Each instruction that the translator knows, with its shortest statement. `qhasm --forms MNEMONIC` lists",
        "all the statements for one, with their types and limits, and [machines.md](machines.md) says how to add more.",
        "`python3 -m qhasm.catalogue` prints this page from the descriptions.",
    ]
    for target in TARGETS:
        files: dict[str, dict[str, Form]] = {}
        for form in machine_of(TARGETS[target].isa.fullest).forms:
            file, mnemonic = form.origin.line.file.name, _mnemonics(form)[0].partition(".")[0]
            known = files.setdefault(file, {}).setdefault(mnemonic, form)
            files[file][mnemonic] = min(known, form, key=lambda each: len(each.pattern))
        for file, examples in files.items():
            lines += ["", f"## {file}", "", "| Instruction | Statement |", "|---|---|"]
            for _, form in sorted(examples.items()):
                cells = [f"`{_instruction(form)}`", f"`{_statement(form)}`"]
                lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(manual_page(), end="")
