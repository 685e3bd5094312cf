"""Coverage-guided fuzzing of the translator: any text must get a translation or a message, and soon.

    test/qhasm/fuzz.py SECONDS

An input that gives a traceback, a hang or an output that does not assemble is kept under build/fuzz/.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

import atheris  # noqa: E402

with atheris.instrument_imports(include=["qhasm"]):
    import qhasm
    from qhasm import limits

from mutations import mutate, seeds, target_of  # noqa: E402

ASSEMBLERS = {"arm": "arm-linux-gnueabihf-as", "amd64": "x86_64-linux-gnu-as"}


def try_input(data, folder):
    source, target = Path(folder, "main.q"), target_of(data)
    source.write_bytes(data)
    try:
        assembly = qhasm.translate(str(source), target, constant_time=len(data) % 2 == 0)
    except qhasm.Mistake as mistake:
        assert str(mistake)
        return
    if not re.search(r"\w\(\w+\)[:(]|\(\w+\(\w+\)", assembly):  # WORD(name) is for the C preprocessor
        command = [ASSEMBLERS[target], "--fatal-warnings", "-o", os.devnull]
        subprocess.run(command, input=assembly.encode(), check=True)


def main():
    if len(sys.argv) != 2 or not sys.argv[1].isdigit() or int(sys.argv[1]) == 0:
        sys.exit("usage: test/qhasm/fuzz.py SECONDS")
    # Instrumented code is slow, and the ways to a limit are the same whatever its height.
    limits.STATEMENTS, limits.EXPRESSION_STEPS = 3000, 300_000
    findings = ROOT / os.environ.get("QK_BUILD", "build") / "fuzz"
    corpus = findings / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    examples = seeds()
    for number, example in enumerate(examples):
        (corpus / f"seed{number}").write_bytes(example)

    def mutator(data, size, seed):
        chance = random.Random(seed)
        return atheris.Mutate(data, size) if chance.random() < 0.2 else mutate(data, examples, chance)[:size]

    with tempfile.TemporaryDirectory() as folder:
        options = [f"-max_total_time={sys.argv[1]}", "-timeout=60", "-max_len=6000", "-verbosity=0"]
        options += ["-print_final_stats=1", f"-artifact_prefix={findings}/", str(corpus)]
        atheris.Setup([sys.argv[0], *options], lambda data: try_input(data, folder), custom_mutator=mutator)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
