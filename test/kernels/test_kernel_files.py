"""A .s file can be dropped into any project: it assembles, links, is called and is debugged like any other code."""

import pytest
from kernel_files import (
    FILES,
    HERE,
    SELECTED_TARGETS,
    Checker,
    assert_all_pass,
    built,
    compile_table,
    emulator,
    files_of,
    tool,
)
from kernel_objects import check_file
from kernel_unwinding import is_sound, walks
from support import NATIVE, ROOT, need, run, succeed


@pytest.mark.parametrize("file", FILES, ids=str)
def test_file_assembles_and_links_alone(file, tmp_path):
    check_file(file, tmp_path)


@pytest.mark.parametrize("file", FILES, ids=str)
def test_file_carries_its_licence(file):
    assert "SPDX-License-Identifier: 0BSD" in (ROOT / str(file)).read_text().partition("*/")[0]


@pytest.mark.parametrize("target", SELECTED_TARGETS)
def test_gdb_walks_from_inside_each_kernel_to_main(target, tmp_path):
    found = walks(Checker.of_project(target), tmp_path)
    lost = [f"{file}:{line}: {frames}" for file, line, frames in found if not is_sound(frames, file.functions)]
    assert not lost, "\n".join(lost[:20])
    unseen = {name for file in files_of(target) for name in file.functions} - {frames[0] for *_, frames in found}
    if unseen and target != "amd64":  # excused only on a board that cannot run them
        assert_all_pass(run(*emulator(target), tmp_path / "kernels", "--quick", "calls", *unseen), unseen)
    assert not unseen, f"gdb never stopped in {sorted(unseen)}"


@pytest.mark.only_for("arm")
@pytest.mark.parametrize("abi", ["hard", "softfp"])
def test_arm_and_thumb_callers_of_each_float_abi(abi, tmp_path):
    """The table holds the calls, so it is compiled for each instruction set."""
    if abi == "hard":
        compiler, rest = [tool("arm", "gcc")], [built("arm", "test/kernels/checker.a")]
    else:
        if NATIVE == "arm":
            pytest.skip("this CPU's system has one float ABI")
        need("arm-linux-gnueabi-gcc")
        compiler = ["arm-linux-gnueabi-gcc", "-march=armv7-a", "-mfpu=neon", "-mfloat-abi=softfp"]
        sources = [*HERE.glob("*.c"), HERE / "arm.s", *ROOT.glob("ref/*.c")]
        rest = [tmp_path / "checker.o"]
        succeed(*compiler, "-Og", "-I.", "-Iinclude", "-r", "-nostdlib", *sources, "-o", *rest)
    files = files_of("arm")
    objects = Checker.of_project("arm").objects.values()
    for instruction_set in ("-marm", "-mthumb"):
        table = compile_table(files, tmp_path, [*compiler, instruction_set])
        succeed(*compiler, "-static", "-Wl,--fatal-warnings", table, *objects, *rest, "-o", tmp_path / "kernels")
        done = run(*emulator("arm"), tmp_path / "kernels", "--quick", "results")
        assert_all_pass(done, [name for file in files for name in file.functions])
