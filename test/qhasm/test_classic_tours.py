"""The programs in classic/ use every family of classic forms and every register. Each is run against its C twin."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from processors import CORE, PREFIX, processor, run_tool

import qhasm

TOURS = Path(__file__).parent / "classic"
NAMES = ["arm-new.q", "arm-old.q", "amd64-new.q", "amd64-old.q"]
INCLUDE = re.compile(r'[@#]include "(.*)"')


def parts(line):
    """The statement, whether a comment with C follows it, and that C."""
    statement, _, comment = line.partition("#")
    return statement, comment.startswith(":"), comment[1:]


def twin_lines(text):
    for line in text.splitlines():
        statement, mark, c = parts(line)
        if included := INCLUDE.match(line):
            yield from twin_lines((TOURS / included[1]).read_text())
        elif mark:
            c = c.strip() or statement.strip()
            yield c if c.startswith("#") else c + ";"


def with_trace(name, text):
    """Follows each step by logging the working variables that it names. Also gives the step of each logged byte."""
    arm, vector = name.startswith("arm"), 32 if name == "amd64-new.q" else 16
    lines, steps, step = [], [], ""
    for line in text.splitlines():
        statement, mark, c = parts(line)
        step = statement.strip() or step
        lines.append(line)
        if mark and not c.startswith(" #") and "goto" not in step and not step.startswith(("@", "const")):
            for variable in dict.fromkeys(re.findall(r"\b[a-er-u]\b", step)):
                size = vector if variable > "e" else 4 if arm else 8
                store = f"mem{8 * size}[trace + 0] = {variable}\ntrace = trace + {size}"
                lines += [store.replace(" + 0", "") if arm else store, f"#: LOG({size}, {variable})"]
                steps += [step] * size
    return "\n".join(lines), steps


def compare(name, text, folder):
    """What the program of twin.h says."""
    target = name.partition("-")[0]
    if target == "amd64" and "fma" not in processor(target).features:
        pytest.skip("this CPU lacks FMA")
    if target == "arm" and not shutil.which("qemu-arm"):
        pytest.skip("there is no qemu-arm")
    shutil.copytree(TOURS, folder, dirs_exist_ok=True)
    (folder / name).write_text(text)
    (folder / "tour.S").write_text(qhasm.translate(folder / name, target))
    head = [
        '#include "twin.h"',
        "uint64_t elsewhere = 42;",
        "uintptr_t twin(uintptr_t p, uintptr_t trace, uintptr_t seventh) {",
    ]
    (folder / "twin.c").write_text("\n".join([*head, *twin_lines(text), "}\n"]))
    options = ["-static", "-ffp-contract=off", "-DCRYPTO_NAMESPACE(name)=name", "-o", folder / "program"]
    run_tool(PREFIX[target] + "gcc", folder / "twin.c", folder / "tour.S", *options, "-lm")
    command = [*["qemu-arm", "-cpu", "cortex-a8"] * (target == "arm"), folder / "program"]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout.strip()


@pytest.mark.parametrize("name", NAMES)
def test_unchanged(name, tmp_path):
    assert compare(name, (TOURS / name).read_text(), tmp_path) == "equal"
    assembly, arm = (tmp_path / "tour.S").read_text(), name.startswith("arm")
    vectors = [f"d{k}" for k in range(32)] if arm else [f"[xy]mm{k}" for k in range(16)]
    for register in {*CORE[name.partition("-")[0]], *vectors} - {"sp", "r1", "rsi"}:  # these two hold the idle `trace`
        assert re.search(rf"\b{register}\b", assembly), f"{register} is not used"


@pytest.mark.parametrize("name", NAMES)
def test_step_by_step(name, tmp_path):
    text, steps = with_trace(name, (TOURS / name).read_text())
    verdict = compare(name, text, tmp_path)
    assert verdict == "equal", f"near `{steps[min(int(verdict[6:] or 0), len(steps) - 1)]}`"


def test_a_wrong_step_is_noticed(tmp_path):
    text = (TOURS / "amd64-new.q").read_text().replace("8x r = s << 7 ", "4x r = s << 7 ")
    text, steps = with_trace("amd64-new.q", text)
    assert steps[int(compare("amd64-new.q", text, tmp_path).removeprefix("trace "))] == "4x r = s << 7"
