"""The C code under the sanitizers and on other machines. Each test ends by planting a fault that it must see."""

import platform

import pytest
from copies import Copy
from support import need, need_library, only_on_amd64

pytestmark = only_on_amd64


def fixed_addresses(copy):
    """These sanitizers cannot place their shadow memory under the widest address randomisation of newer kernels."""
    command = ["setarch", platform.machine(), "-R"]
    return command if copy.run("env", *command, "true").returncode == 0 else []


@pytest.mark.parametrize("arch", ["amd64", "generic"])  # generic has the constructions that ARM uses
def test_address_and_undefined_behaviour_sanitizers(tmp_path, arch):
    need_library("gcc", "libasan.so")
    copy = Copy(tmp_path, ARCH=arch, CC="gcc", CFLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
    start = ["env", "ASAN_OPTIONS=detect_leaks=0", *fixed_addresses(copy)]
    copy.succeed(*start, copy.program("api"))
    copy.succeed(*start, copy.program("vectors"), *copy.vectors())

    copy.plant("glue/core/memory.c", "if (len > 0)", "")
    assert "runtime error: null pointer" in copy.fail(*start, copy.program("api"))
    copy.plant("ref/poly1305.c", "memcpy(last, m, len)", "memcpy(last, m, len + 1)")
    assert "heap-buffer-overflow" in copy.fail(*start, copy.program("vectors"), *copy.vectors())


def test_thread_sanitizer_on_the_first_calls(tmp_path):
    need_library("gcc", "libtsan.so")
    copy = Copy(tmp_path, CC="gcc", CFLAGS="-O1 -g1 -fsanitize=thread")
    start = fixed_addresses(copy)
    assert copy.succeed(*start, copy.program("threads")) == "ok the threads agree\n"

    copy.plant("glue/core/cpu.c", "__atomic_store_n(&qk_choice, choice, __ATOMIC_RELAXED)", "qk_choice = choice")
    threads = copy.program("threads")
    assert any("data race" in copy.run(*start, threads).stdout for _ in range(10))


FAULTS = {
    "aarch64": ("glue/core/memory.c", "return verdict(", "return (char)verdict("),  # char is unsigned there
    "s390x": ("ref/chacha.c", "x[4 + i] = load32(key + 4 * i)", "memcpy(&x[4 + i], key + 4 * i, 4)"),  # big-endian
}


@pytest.mark.parametrize("machine", FAULTS)
def test_the_generic_build_on_another_machine(tmp_path, machine):
    compiler, emulator = f"{machine}-linux-gnu-gcc", f"qemu-{machine}"
    need(compiler, emulator)
    copy = Copy(tmp_path, ARCH="generic", CC=compiler, CFLAGS="-O2 -Werror", LDFLAGS="-static")

    def failures():
        runs = [copy.run(emulator, copy.program("api"), "ref")]
        runs.append(copy.run(emulator, copy.program("vectors"), *copy.vectors()))
        return "".join(run.stdout for run in runs if run.returncode != 0)

    assert failures() == ""
    copy.plant(*FAULTS[machine])
    assert "FAIL" in failures()
