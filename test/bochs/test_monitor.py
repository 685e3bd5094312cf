"""The monitor passes on what a program does, its faults included."""

import pytest
from support import ROOT, TARGETS, need, only_on_amd64, run, succeed

pytestmark = only_on_amd64

PROGRAM = r"""
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
int main(int argc, char **argv)
{
    char line[20];
    volatile char *pages = mmap(0, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect((char *)pages + 4096, 4096, PROT_NONE);
    fprintf(stderr, "%d %s", pages[4095], argc > 2 ? fgets(line, sizeof line, fopen(argv[2], "r")) : "");
    if (!strcmp(argv[1], "read")) return pages[4096];
    if (!strcmp(argv[1], "write")) pages[0] = 1;
    if (!strcmp(argv[1], "loop")) for (;;);
    __asm__("vpmadd52luq %zmm1, %zmm2, %zmm3");
    return 7;
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    need("bochs")
    folder = tmp_path_factory.mktemp("bochs")
    (folder / "program.c").write_text(PROGRAM)
    (folder / "a file").write_text("text\n")
    succeed(*TARGETS["amd64"].cc, "-static", "program.c", "-o", "program", cwd=folder)
    return folder


@pytest.mark.parametrize(("options", "arguments", "status", "output"), [
    ([], ["end", "a file"], 7, "0 text\n"),
    ([], ["read"], 125, "0 The program crashes"),
    ([], ["write"], 125, "0 The program crashes"),
    (["--cpu", "corei7_skylake_x"], ["end"], 125, "0 Illegal instruction"),
    (["--xcr0", "7"], ["end"], 125, "0 Illegal instruction"),
    (["--seconds", "2"], ["loop"], 125, "has not ended after 2 s"),
    (["--cpu", "none"], ["end"], 125, "Bochs stopped early"),
])  # fmt: skip
def test_a_run(program, options, arguments, status, output):
    done = run(ROOT / "test/bochs/run", *options, "program", *arguments, cwd=program)
    assert (done.returncode, output in done.stdout) == (status, True), done.stdout
