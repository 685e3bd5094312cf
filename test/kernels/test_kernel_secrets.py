"""No secret decides a branch or an address of a kernel, and each of its instructions runs in some test."""

import re

import pytest
from kernel_files import FILES, Checker, assert_all_pass, files_of, verdicts
from kernel_probes import trace
from support import need, run

UNKNOWN_TO_VALGRIND = re.compile(r"sha|vaes|vpclmulqdq|avx512.*")  # the traces alone cover these


@pytest.mark.parametrize("file", FILES, ids=str)
def test_traces_are_equal_and_reach_every_instruction(file, tmp_path):
    done, unreached = trace(Checker.of_project(file.target), file, tmp_path)
    assert_all_pass(done, file.functions)
    if unreached:
        report = [f"{file}:{line.number}: {line.text}" for line in unreached]
        pytest.fail("\n".join([f"{len(report)} of {len(file.instructions)} instructions never ran:", *report]), False)


@pytest.mark.only_for("amd64")
def test_valgrind_sees_no_use_of_a_secret_in_a_kernel(tmp_path):
    target = "amd64"
    need("valgrind")
    program = Checker.of_project(target).link(tmp_path, options=["-Wl,--strip-debug"])
    native = verdicts(run(program, "--quick", "calls"))
    features = {name: listed for file in files_of(target) for name, listed in file.features.items()}
    known = [name for name in native if not any(map(UNKNOWN_TO_VALGRIND.fullmatch, features[name]))]
    functions = [name for name in known if "this CPU" not in native[name]]
    if not functions:
        pytest.skip("this CPU or valgrind runs none of the kernels")
    assert_all_pass(run("valgrind", "-q", program, "--any-cpu", "undefined", *functions), functions)
