"""Each checker passes a sound kernel, and finds each fault that is planted in it."""

import re

import pytest
from kernel_files import TRIPLES, assert_all_pass, compile_table, emulator, tool, verdicts
from kernel_objects import check_file
from kernel_probes import trace
from kernel_unwinding import is_sound, walks
from planted_kernels import SOUND, after, before, checker_of, faults_of, write_file, write_twins
from support import need, run

each_target = pytest.mark.parametrize("target", TRIPLES)


def plant(target, faults, folder, edit=str):
    (folder / "source").mkdir()
    file = write_file(target, faults, folder / "source", edit)
    return file, checker_of(file, folder / "source")


def replacing(old, new):
    def edit(text):
        assert old in text
        return text.replace(old, new)

    return edit


@pytest.mark.parametrize(
    ("target", "check"),
    [(target, check) for target in TRIPLES for check in ["results", "convention", "residue", "traces"]]
    + [("amd64", "undefined")],
)
def test_faults_in_running_code(target, check, tmp_path):
    faults = {"sound_planted": ("^ok$", SOUND), **faults_of(check, target)}
    file, checker = plant(target, {name: fault for name, (_, fault) in faults.items()}, tmp_path)
    program = checker.link(tmp_path, options=["-Wl,--strip-debug"])
    assert_all_pass(run(*emulator(target), program, "--quick", "calls", "sound_planted"), ["sound_planted"])
    if check == "traces":
        done, _ = trace(checker, file, tmp_path)
    elif check == "undefined":
        need("valgrind")
        done = run("valgrind", "-q", program, check)
    else:
        done = run(*emulator(target), program, check)
    found = verdicts(done)
    assert {name: found[name] for name, (complaint, _) in faults.items() if not re.search(complaint, found[name])} == {}
    assert done.returncode == 1


@each_target
def test_an_instruction_that_never_runs(target, tmp_path):
    code = {"amd64": "test %rcx, %rcx; jnz 1f; neg %rax; 1:", "arm": "cmp r3, #0; bne 1f; mvn r4, r4; 1:"}[target]
    file, checker = plant(target, {"dead_planted": before(code)}, tmp_path)
    done, unreached = trace(checker, file, tmp_path)
    assert_all_pass(done, file.functions)
    assert [line.mnemonic for line in unreached] in (["neg"], ["mvn"])


@each_target
def test_missing_unwind_data(target, tmp_path):
    code = {"amd64": "push %rax; push %rax; pop %rax; pop %rax", "arm": "push {r4, r5}; pop {r4, r5}"}[target]
    file, checker = plant(target, {"sound_planted": SOUND, "lost_planted": after(code)}, tmp_path)
    assert_all_pass(run(*emulator(target), checker.link(tmp_path), "--quick", "calls"), file.functions)
    lost = {frames[0] for _, _, frames in walks(checker, tmp_path) if not is_sound(frames, file.functions)}
    assert lost == {"lost_planted"}


def test_a_function_that_thumb_code_cannot_call(tmp_path):
    untyped = replacing(".type sound_planted, %function\n", "")
    file, checker = plant("arm", {"sound_planted": SOUND}, tmp_path, untyped)
    folder = checker.table.parent
    for instruction_set, verdict in (("-marm", "ok"), ("-mthumb", "FAIL")):
        compile_table([file], folder, [tool("arm", "gcc"), instruction_set], [folder / "twins.h"])
        assert f"{verdict} sound_planted" in run(*emulator("arm"), checker.link(tmp_path), "--quick", "results").stdout


@each_target
def test_a_sound_file(target, tmp_path):
    check_file(write_file(target, {"sound_planted": SOUND}, tmp_path), tmp_path)


FILE_FAULTS = [
    ("arm", "stack would be executable|executable stack", ".note.GNU-stack", ".note.GNU_stack"),
    ("amd64", "stack would be executable|executable stack", ".note.GNU-stack", ".note.GNU_stack"),
    ("amd64", "missing SHSTK", "0xc0000002, 4, 3", "0xc0000002, 4, 1"),
    ("amd64", "lacks endbr64", "endbr64\n", ""),
    ("amd64", "recompile with -fPIC", "inc %r9", "inc %r9\n.Lhere:\nmov $.Lhere, %eax"),
    ("arm", "read-only", ".cfi_endproc", ".cfi_endproc\n.Lhere:\n.word .Lhere"),
    ("amd64", "not the documented ones", "inc %r9", "inc %r9\ncall memcpy"),
    ("arm", "not the documented ones", ".cfi_endproc", ".cfi_endproc\n.globl spare\nspare:"),
    ("arm", "lacks its type", ".type sound_planted, %function\n", ""),
    ("amd64", "writable data", ".cfi_endproc", ".cfi_endproc\n.data\n.long 0\n.text"),
    ("arm", "invalid instruction", "mov r6, #0", "adrl r6, 7f"),
    ("amd64", "unterminated", "inc %r9", "inc %r9\n# if the counter is zero"),
    ("amd64", "not one instruction", "inc %r9", ".byte 0x49, 0xff, 0xc1"),
]


@pytest.mark.parametrize(("target", "complaint", "old", "new"), FILE_FAULTS)
def test_faults_in_a_file(target, complaint, old, new, tmp_path):
    file = write_file(target, {"sound_planted": SOUND}, tmp_path, replacing(old, new))
    with pytest.raises(AssertionError, match=complaint):
        check_file(file, tmp_path)


@pytest.mark.parametrize(
    ("complaint", "old", "new"),
    [
        ("spare is exported but has no prototype", ".text\n", ".text\n.globl spare\n"),
        ("does not say what it reads or writes at `in`", "in[len], key[16]", "key[16]"),
        ("no stack size", " *     Stack:        48 bytes\n", ""),
        ("no function is exported", ".globl sound_planted\n", ""),
        ("sound_planted_has_the_prototype_of_its_twin", "size_t len", "unsigned len"),
        ("other_ref.* undeclared", "sound_planted", "other_planted"),
    ],
)
def test_a_kernel_that_would_escape_fails_the_build(complaint, old, new, tmp_path):
    need("cc")
    twins = write_twins(write_file("amd64", {"sound_planted": SOUND}, tmp_path), tmp_path)
    file = write_file("amd64", {"sound_planted": SOUND}, tmp_path, replacing(old, new))
    with pytest.raises(AssertionError, match=complaint):
        compile_table([file], tmp_path, ["cc"], [twins])


@each_target
def test_an_unknown_feature_is_no_reason_to_skip(target, tmp_path):
    _, checker = plant(target, {"sound_planted": SOUND}, tmp_path, replacing("features: ", "features: sve "))
    assert "does not know" in verdicts(run(*emulator(target), checker.link(tmp_path)))["sound_planted"]
