"""The kernels of a copy: plain for one machine, or guarded so that any compiler may be given them."""

from __future__ import annotations

import re
from pathlib import Path

from qhasm.respell import respell

from ..linkage import TARGET_H

NO_KERNEL_H = Path(__file__).resolve().with_name("no_kernel.h")
FORMATS = {"macho": "QK_MACHO", "coff": "QK_COFF"}


def hidden(text: str) -> str:
    """A shared library that holds the copy must not export its kernels."""
    return re.sub(r"^\t\.globl (\w+)\n", r"\g<0>\t.hidden \1\n", text, flags=re.M)


def guarded(text: str, arch: str) -> str:
    """The text of a .S file. The other formats go without the comments, which the ELF part has."""
    header, end, body = text.partition("*/\n")
    body = re.sub(r".*\.note\.GNU-stack.*\n", r"#ifndef QK_NO_STACK_NOTES\n\g<0>#endif\n", body)
    parts = [f'{header}{end}#include "glue/core/{TARGET_H.name}"\n\n#if !defined(QK_{arch.upper()})\n']
    parts += [f'#include "tools/export/vendoring/{NO_KERNEL_H.name}"\n#elif defined(__ELF__)\n', body]
    for format, macro in FORMATS.items() if arch != "arm" else ():
        code = re.sub(r" */\*.*\*/", "", respell(text, format).partition("*/\n")[2])
        parts += [f"#elif defined({macro})\n", re.sub(r"\n{3,}", "\n\n", code)]
    return "".join([*parts, "#endif\n"])
