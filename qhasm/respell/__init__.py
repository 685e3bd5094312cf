"""Mach-O and COFF, made from the ELF text of a translation.

So every system runs the instructions that were checked, and a committed `.s` file is converted in a moment. This
package uses nothing else of the translator, and runs on Python 3.9, which is what macOS brings along.
"""

from qhasm.respell.coff import coff
from qhasm.respell.listing import CannotRespell, Listing
from qhasm.respell.macho import macho

FORMATS = ("elf", "macho", "coff")

__all__ = ["FORMATS", "CannotRespell", "respell"]


def respell(elf_text: str, format: str) -> str:
    return elf_text if format == "elf" else {"macho": macho, "coff": coff}[format](Listing(elf_text))
