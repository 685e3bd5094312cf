"""Keeps the calls within a copy direct, also in a shared library. A call that is bound at its first use would save
registers with secrets on the stack."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .. import PROJECT

BINDING_C = PROJECT / "glue/core/binding.c"
_ON_ELF = "#if defined(__GNUC__) && defined(__ELF__)\n#pragma GCC visibility {}\n#endif\n"

_TABLE = """
#if defined(__GNUC__) && defined(__ELF__) && defined(__PIC__) && !defined(__PIE__)
/* In a shared library, the public functions that this copy calls itself would also be bound at their first use. One
 * reference to each as `protected` prevents that, and leaves them as visible as they were. */
#undef HASHSTREAM_GA
#pragma GCC visibility push(protected)
{includes}#pragma GCC visibility pop
__attribute__((used)) static void (*const called_within[])(void) = {{
{entries}}};
#endif
"""


def with_hidden_functions(header: str) -> str:
    """For an internal header."""
    if not re.search(r"^(?!static|INLINE|OWN_FRAME)\w[\w ]* \*?qk_\w+\(", header, re.M) or "visibility" in header:
        return header
    start = [*re.finditer(r"^#(include .*|define QK_\w+_H)\n", header, re.M)][-1].end()
    end = header.rindex("#endif")
    push, pop = _ON_ELF.format("push(hidden)"), _ON_ELF.format("pop")
    return f"{header[:start]}\n{push}{header[start:end]}{pop}\n{header[end:]}"


def table(functions: Iterable[str], headers: Iterable[str]) -> str:
    """An ending for binding.c."""
    entries = "".join(f"    (void (*)(void)){name},\n" for name in sorted(functions))
    return _TABLE.format(includes="".join(f'#include "{name}"\n' for name in headers), entries=entries) * bool(entries)
