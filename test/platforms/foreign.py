"""Building for systems that are not this one."""

import re
import shlex

from support import ROOT, need, succeed

STRING_H = """#include <stddef.h>
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
"""


def clang_for(triple, folder):
    """That system's C library is not here, so its string.h is a stand-in."""
    need("clang")
    (folder / "string.h").write_text(STRING_H)
    return ["clang", f"--target={triple}", "-ffreestanding", "-nostdlibinc", f"-I{folder}"]


def make(folder, compiler, *words, flags="-O1"):
    """Gives the line that names the kernels."""
    variables = [f"BUILD={folder}", f"CC={shlex.join(compiler)}", f"CFLAGS={flags} -Werror"]
    return succeed("make", *variables, *words).splitlines()[-1]


def kernels_of(arch):
    return {name for path in ROOT.glob(f"{arch}/*.s") for name in re.findall(r"\.globl (\w+)", path.read_text())}
