"""Each checker passes a sound kernel, and finds each fault that is planted in it."""

import re

import pytest
from kernel_files import KERNEL_TARGETS, assert_all_pass, check, compile_table, emulator, tool, verdicts
from kernel_objects import check_file
from kernel_probes import trace
from kernel_unwinding import is_sound, walks
from planted_faults import SOUND, after, before, faults_of
from planted_kernels import checker_of, write_file, write_twins
from support import ROOT, need, run

each_target = pytest.mark.parametrize("target", KERNEL_TARGETS)


def plant(target, faults, folder, edit=str):
    (folder / "source").mkdir()
    file = write_file(target, faults, folder / "source", edit)
    return file, checker_of(file, folder / "source")


def replacing(old, new):
    def edit(text):
        assert old in text
        return text.replace(old, new)

    return edit


def assert_found(faults, done):
    found = verdicts(done)
    assert {name: found[name] for name, (complaint, _) in faults.items() if not re.search(complaint, found[name])} == {}
    assert done.returncode == 1


def plant_all(name, kind, folder):
    faults = {"sound_planted": ("^ok$", SOUND), **faults_of(name, kind)}
    target, edit = ("amd64", replacing(": avx2", ": avx512f avx512bw avx512vl")) if kind == "avx512" else (kind, str)
    return faults, *plant(target, {function: fault for function, (_, fault) in faults.items()}, folder, edit)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, name) for kind in [*KERNEL_TARGETS, "avx512"] for name in ["convention", "residue", "traces"]]
    + [*((target, "results") for target in KERNEL_TARGETS), ("amd64", "undefined")],
)
def test_faults_in_running_code(kind, name, tmp_path):
    faults, file, checker = plant_all(name, kind, tmp_path)
    program = checker.link(tmp_path, options=["-Wl,--strip-debug"])
    assert_all_pass(check(file.target, program, "--quick", "calls", "sound_planted"), ["sound_planted"])
    if name == "traces":
        done, _ = trace(checker, file, tmp_path)
    elif name == "undefined":
        need("valgrind")
        done = run("valgrind", "-q", program, "--any-cpu", name)
    else:
        done = check(file.target, program, name)
    assert_found(faults, done)


@pytest.mark.parametrize(
    ("target", "above_16", "above_24"),
    [
        ("amd64", "movzwl %dx, %edx", "and $0xffffff, %edx"),
        ("arm", "uxth r2, r2", "bic r2, r2, #0xff000000"),
        ("arm64", "and x2, x2, #0xffff", "and x2, x2, #0xffffff"),
    ],
)
def test_a_truncated_length(target, above_16, above_24, tmp_path):
    faults = {
        "sound_planted": ("^ok$", SOUND),
        "short_planted": ("out differs.*len = 65573", before(above_16)),
        "longer_planted": ("out differs.*len = 16777253", before(above_24)),
    }
    _, checker = plant(target, {name: fault for name, (_, fault) in faults.items()}, tmp_path)
    program = checker.link(tmp_path)
    for name, fault in [("long", "short_planted"), ("longer", "longer_planted")]:
        assert_found({it: faults[it] for it in ("sound_planted", fault)}, check(target, program, name))


def test_bochs_finds_the_faults_too(tmp_path):
    need("bochs")
    faults, _, checker = plant_all("residue", "avx512", tmp_path)
    wrong = faults_of("results", "amd64")
    wrong = {name: wrong[name] for name in ("long_input_planted", "reads_past_planted", "not_in_place_planted")}
    bochs = [ROOT / "test/bochs/run", tmp_path / "kernels", "--emulated"]
    checker.link(tmp_path)
    assert_found(faults, run(*bochs, "residue"))
    file = write_file("amd64", {name: fault for name, (_, fault) in wrong.items()}, tmp_path)
    checker_of(file, tmp_path).link(tmp_path)
    assert_found(wrong, run(*bochs, "results"))


@pytest.mark.parametrize("name", ["convention", "traces"])
def test_a_cpu_without_avx512_hands_its_kernels_to_bochs(name, tmp_path, monkeypatch):
    need("bochs")
    monkeypatch.setenv("QK_WITHOUT", "avx512f")
    faults, file, checker = plant_all(name, "avx512", tmp_path)
    assert "this CPU lacks avx512f" in run(checker.link(tmp_path), name).stdout
    done = trace(checker, file, tmp_path)[0] if name == "traces" else check("amd64", tmp_path / "kernels", name)
    assert_found(faults, done)


@each_target
def test_an_instruction_that_never_runs(target, tmp_path):
    code = {
        "amd64": "test %rcx, %rcx; jnz 1f; neg %rax; 1:",
        "arm": "cmp r3, #0; bne 1f; mvn r4, r4; 1:",
        "arm64": "cbnz x3, 1f; mvn x9, x9; 1:",
    }[target]
    file, checker = plant(target, {"dead_planted": before(code)}, tmp_path)
    done, unreached = trace(checker, file, tmp_path)
    assert_all_pass(done, file.functions)
    assert [line.mnemonic for line in unreached] in (["neg"], ["mvn"])


@each_target
def test_missing_unwind_data(target, tmp_path):
    code = {
        "amd64": "push %rax; push %rax; pop %rax; pop %rax",
        "arm": "push {r4, r5}; pop {r4, r5}",
        "arm64": "stp xzr, xzr, [sp, #-16]!; add sp, sp, #16",
    }[target]
    file, checker = plant(target, {"sound_planted": SOUND, "lost_planted": after(code)}, tmp_path)
    assert_all_pass(run(*emulator(target), checker.link(tmp_path), "--quick", "calls"), file.functions)
    lost = {frames[0] for _, _, frames in walks(checker, tmp_path) if not is_sound(frames, file.functions)}
    assert lost == {"lost_planted"}


@pytest.mark.parametrize("gone", ["hint #25", "hint #29"])
def test_a_return_address_that_is_signed_or_checked_but_not_both(gone, tmp_path):
    if not emulator("arm64"):
        pytest.skip("this CPU may ignore the hints")
    _, checker = plant("arm64", {"sound_planted": SOUND}, tmp_path, replacing(gone, "hint #34"))
    program = checker.link(tmp_path)
    # A signature has 7 bits, and each process its own key: now and then a plain address passes.
    assert any("crashes" in verdicts(check("arm64", program, "--quick", "calls"))["sound_planted"] for _ in range(4))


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
    ("amd64", "lacks its landing pad", "endbr64\n", ""),
    ("amd64", "recompile with -fPIC", "inc %r9", "inc %r9\n.Lhere:\nmov $.Lhere, %eax"),
    ("arm", "read-only", ".cfi_endproc", ".cfi_endproc\n.Lhere:\n.word .Lhere"),
    ("amd64", "not the documented ones", "inc %r9", "inc %r9\ncall memcpy"),
    ("arm", "not the documented ones", ".cfi_endproc", ".cfi_endproc\n.globl spare\nspare:"),
    ("arm", "lacks its type", ".type sound_planted, %function\n", ""),
    ("amd64", "writable data", ".cfi_endproc", ".cfi_endproc\n.data\n.long 0\n.text"),
    ("arm", "invalid instruction", "mov r6, #0", "adrl r6, 7f"),
    ("amd64", "unterminated", "inc %r9", "inc %r9\n# if the counter is zero"),
    ("amd64", "not one instruction", "inc %r9", ".byte 0x49, 0xff, 0xc1"),
    ("arm64", "stack would be executable|executable stack", ".note.GNU-stack", ".note.GNU_stack"),
    ("arm64", "no note announces", "0xc0000000, 4, 3", "0xc0000000, 4, 1"),
    ("arm64", "no note announces", "0xc0000000, 4, 3", "0xc0000000, 4, 2"),
    ("arm64", "lacks its landing pad", "hint #25", "mov x9, #0\nhint #25"),
    ("arm64", "unsigned return address", "hint #25", "hint #34"),
    ("arm64", "does not tell the unwinder", "hint #29\n.cfi_negate_ra_state", "hint #29"),
    ("arm64", "uses x18", "mov x6, #0", "mov w6, w18"),
    ("arm64", "data lies among the code", "mov x6, #0", "ldr x6, =0x123456789"),
    ("arm64", "data lies among the code", ".cfi_endproc", ".cfi_endproc\n.long 5"),
    ("arm64", "not the documented ones", "mov x6, #0", "bl memcpy"),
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
