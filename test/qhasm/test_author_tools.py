"""--expand, --recover, --forms, -I, -D, dependency files, the preprocessors, and the installed commands."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from random_programs import RandomProgram
from sources import each_target, folder_with, function, instructions, refusal, translate

from qhasm import VERSION, Mistake
from qhasm.catalogue import look_up_forms, manual_page
from qhasm.front.sources import Options
from qhasm.pipeline import run_stages
from qhasm.targets import TARGETS
from qhasm.views.listing import listing
from qhasm.views.recover import recover

ROOT = Path(__file__).resolve().parents[2]
CLASSIC = [path for dialect in ("new", "old") for path in sorted(Path(__file__).parent.glob(f"classic/*-{dialect}.q"))]


def code(assembly):
    return [line.strip() for line in re.sub(r"/\*.*?\*/", "", assembly, flags=re.DOTALL).splitlines() if line.strip()]


def target_of(path):
    return "arm64" if "arm64" in path.name else "arm" if re.search("arm|neon", path.name) else "amd64"


def assert_expansion_is_the_same(path, target):
    translation = run_stages(str(path), TARGETS[target], Options())
    flat = listing(translation.program, translation.target)
    assert not re.search(r"^\s*(macro|for|schedule|interleave|include) ", flat, re.MULTILINE)
    assert code(translate(target, flat.encode())) == code(translation.text)
    return flat


@pytest.mark.parametrize("path", [*CLASSIC, *(ROOT / "kernels/poly1305").glob("*.q")], ids=lambda path: path.name)
def test_expanded_files_give_the_same_instructions(path):
    assert_expansion_is_the_same(path, target_of(path))


@each_target
@pytest.mark.parametrize("seed", range(8))
def test_expanded_random_programs_give_the_same_instructions(target, seed):
    with folder_with(target, RandomProgram(target, seed).text):
        assert_expansion_is_the_same("main.q", target)


def test_expansion_names_the_values_that_a_schedule_overlaps():
    body = "reg128 x, sum / sum = mem128[p] / schedule cortex-a8 / for i in range(4) / x = mem128[p]; p += 16"
    body += " / 4x x += x / 4x x <<= 3 / sum ^= x / end / end / mem128[p] = sum"
    with folder_with("arm", function(body, clauses="needs neon")):
        assert re.search(r"4x x\w*->x\w+ <<= 3", assert_expansion_is_the_same("main.q", "arm"))


def test_an_in_place_operand_cannot_be_renamed():
    assert "in place" in refusal("amd64", function("int64 m / n->m += 1"))


ECHOED = """
# qhasm: int64 input_0
# qhasm: int64 total
# qhasm: int6464 v
# qhasm: startcode

# qhasm: enter CRYPTO_NAMESPACE(f)
.p2align 5
CRYPTO_NAMESPACE(f):
mov %rsp,%r11

# qhasm:   v = low_mask
# asm 1: movdqa low_mask,>v=int6464#1
movdqa low_mask(%rip),%xmm0

# qhasm:   total = v
movq %xmm0,%rax
# qhasm: return total
ret
"""


def test_a_recovered_program_translates(tmp_path):
    (tmp_path / "old.s").write_bytes(ECHOED.replace("\n", "\r\n").encode())
    source = recover(str(tmp_path / "old.s"))
    assert re.findall("extern (.*)", source) == ["low_mask"]
    assembly = translate("amd64", source)
    assert instructions(assembly) == ["movdqu low_mask(%rip), %xmm0", "movq %xmm0, %rax"]
    assert {".hidden low_mask", "CRYPTO_NAMESPACE(f):"} <= set(code(assembly))


@pytest.mark.parametrize("path", CLASSIC, ids=lambda path: path.name)
def test_recovery_undoes_the_echo(path, tmp_path):
    translation = run_stages(str(path), TARGETS[target_of(path)], Options())
    statements = listing(translation.program, translation.target).splitlines()
    (tmp_path / "old.s").write_text("".join(f"\n# qhasm: {each}\nnop\n" for each in statements if each.strip()))
    again = translate(target_of(path), recover(str(tmp_path / "old.s")).encode())
    assert code(again) == code(translation.text)


def test_nothing_to_recover(tmp_path):
    (tmp_path / "plain.s").write_text("ret\n")
    with pytest.raises(Mistake, match="has no `# qhasm:` lines"):
        recover(str(tmp_path / "plain.s"))


def classic(body, before=""):
    return f"{before}\nint32 a\nint32 b\nenter f\n{body}\nreturn\n"


def test_maq_macros():
    definitions = (
        "@define key input_1\n@define TWICE(s) s;\\\n  s\n@define step(x,n) x += n;\\\n  x ^= key\n@define n 9"
    )
    source = classic("a = n\nTWICE(step(a,3);\\\n  b = mem32[key]; key += 4)", '@include "names.pq"')
    turn = ["add r0, r0, #3", "eor r0, r0, r1", "ldr r2, [r1], #4"]
    assert instructions(translate("arm", source, files={"names.pq": definitions}))[:4] == ["mov r0, #9", *turn]


@pytest.mark.parametrize(
    ("before", "body", "cause"),
    [
        ("@define f(x) x", "f(1,2)", "main.q:5: error: `f(x)` cannot take 2"),
        ("@defin x", "", "expected `@define"),
        ('@include "main.q"', "", "include cycle"),
        ("@define x x + 1", "a = x", "`x` is not declared"),
        ("\n".join(f"@define m{n} m{n + 1} m{n + 1}" for n in range(40)), "m0", "more than 8,000,000 tokens"),
        ('#include "other.q"\n#ifdef X', "", "only #include"),
        (":name:fe:t0:t1:", "", "machine description of its own"),
        ("int32 COUNT_LOW", "COUNT_LOW = 1\na = COUNT_LOWW", "did you mean `COUNT_LOW`"),
    ],
    ids=range(8),
)
def test_preprocessor_mistakes(before, body, cause):
    assert cause in refusal("arm", classic(body, before), files={"other.q": ""})


def test_cpp_includes_and_comments():
    assembly = translate(
        "arm", classic('// isn\'t code\n#include "round.q"\nb = a // nor this'), files={"round.q": "a = 7"}
    )
    assert [line for line in code(assembly) if line.startswith("mov")] == ["mov r0, #7", "mov r0, r0"]


def test_forms_are_found_by_mnemonic_and_by_keyword():
    assert re.search(r"^4x r insert= s >> n +# vsri.32 .*from 1 to 32", look_up_forms("vsri", ["arm"]), re.MULTILINE)
    assert {line.split()[0] for line in look_up_forms("carry", list(TARGETS)).splitlines()} == set(TARGETS)
    with pytest.raises(Mistake, match="did you mean `vmlal`"):
        look_up_forms("vmlaal", ["arm"])


def test_the_table_of_forms_is_current():
    assert (ROOT / "docs/forms.md").read_text() == manual_page(), "run python3 -m qhasm.catalogue > docs/forms.md"


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_directories_definitions_and_dependencies():
    source = classic("a = STEP\nb = EXTRA", 'include "steps.qi"').replace("enter f", "enter NAMESPACE(f)")
    qhasm = [ROOT / "tools/qhasm", "--target", "arm", "main.q"]
    with folder_with("arm", source, {"my lib/steps.qi": "const STEP = 1"}):
        run(*qhasm, "-DEXTRA", "-o", "out.s", "-MD", status=1)
        assert sorted(os.listdir()) == ["main.q", "my lib"]
        options = ["-I", "my lib", "-DSTEP=2*3", "-DEXTRA", "-DNAMESPACE=my_"]
        run(*qhasm, *options, "-o", "out.s", "-MD")
        assert {"my_f:", "mov r0, #6", "mov r0, #1"} <= set(code(Path("out.s").read_text()))
        assert Path("out.d").read_text() == "out.s: main.q my\\ lib/steps.qi\nmy\\ lib/steps.qi:\n"
        run(*qhasm, *options, "-o", "my lib/steps.qi", status=1)
        assert Path("my lib/steps.qi").read_text() == "const STEP = 1"


def test_the_installed_commands_work_away_from_the_checkout(tmp_path):
    pytest.importorskip("flit_core")
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-index", "--no-build-isolation", "--no-deps", "-w", tmp_path, ROOT)
    run(*pip, "install", "--no-index", "--target", tmp_path / "site", *tmp_path.glob(f"qhasm-{VERSION}-*.whl"))
    environment = {"PYTHONPATH": str(tmp_path / "site"), "PATH": str(tmp_path / "site/bin")}
    options = {"cwd": tmp_path, "env": environment}
    assert run("qhasm", "--version", **options) == f"qhasm {VERSION}\n"
    assert "$1, %rsi" in run("qhasm-amd64", input=function("n += 1"), **options)
    (tmp_path / "in.q").write_text(function("again: / =? n -= 1 / goto again if !="))
    run("qhasm-arm", "in.q", "out.s", **options)
    assert (tmp_path / "out.s").read_text() == run("qhasm", "--target", "arm", "in.q", **options)
    assert "modelled cycles" in run("qhasm-arm", "--explain", "in.q", **options)


def test_lines_may_end_in_cr_alone():
    source = "# A comment.\n" + function("n += 1")
    assert translate("arm", source.replace("\n", "\r").encode()) == translate("arm", source)


def test_a_file_that_defines_nothing_gets_a_warning():
    warnings = []
    translate("arm", "", warnings=warnings)
    assert warnings == ["main.q: warning: the file defines no function and no data"]
