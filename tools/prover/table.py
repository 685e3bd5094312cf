"""The table in docs/proofs.md, from the duties and the contracts.

To write it again: PYTHONPATH=tools .venv/bin/python -m prover.table
"""

import re
from collections import defaultdict

from kernelfile import functions_in

from . import PROJECT
from .duties import duty_of
from .targets import MACHINES

PAGE = PROJECT / "docs/proofs.md"


def table() -> str:
    variants: dict[tuple[str, ...], dict[str, dict[str, list[str]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for target in MACHINES:
        for function in (each for file in sorted(PROJECT.glob(f"{target}/*.s")) for each in functions_in(file)):
            duty, (stem, _, suffix) = duty_of(function.name), function.name.rpartition("_")
            words: tuple[str, ...] = (
                (duty.proved, duty.lengths, duty.not_proved) if duty and duty.check else ("nothing", "", "")
            )
            variants[words][stem.removeprefix("qk_")][target].append(suffix)
    rows = [
        "| Functions: `qk_`, this, and the suffix | What is proved | At which lengths | What is not |",
        "|---|---|---|---|",
    ]
    for words, stems in sorted(variants.items(), key=lambda item: (item[0][0] == "nothing", min(item[1]))):
        alike = defaultdict(list)
        for stem, targets in sorted(stems.items()):
            alike["; ".join(f"{target} {', '.join(each)}" for target, each in targets.items())].append(f"`{stem}`")
        names = "<br>".join(f"{', '.join(each)} ({where})" for where, each in alike.items())
        rows.append(f"| {names} | {' | '.join(each[:1].upper() + each[1:] for each in words)} |")
    return "\n".join(rows)


def page() -> str:
    marks = r"(?s)(?<=<!-- table proofs -->\n).*(?=<!-- end -->)"
    return re.sub(marks, lambda _: table() + "\n", PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
