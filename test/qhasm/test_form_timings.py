"""The timing table knows every ARM form, and reads it alike as the translator and as the disassembler spell it."""

import shutil
import subprocess
from dataclasses import replace

import capstone
import pytest
from elftools.elf.elffile import ELFFile
from instances import Instance

from qhasm.cores.cortex_a8 import Core
from qhasm.select.machine import load_machine
from qhasm.targets import TARGETS

ASSEMBLER = "arm-linux-gnueabihf-as"
UNTIMED = ("mrc", "setend")


@pytest.mark.skipif(not shutil.which(ASSEMBLER), reason=f"{ASSEMBLER} is missing; `make setup` installs it")
def test_every_form_has_one_timing(tmp_path):
    instances = [Instance(TARGETS["arm"], form, "most") for form in load_machine("arm").forms]
    texts = [text for each in instances for text in each.code.split("; ") if not text.startswith(UNTIMED)]
    source = "\n".join([".syntax unified", ".arch armv7-a", ".fpu neon", "window:", *texts, ""])
    subprocess.run([ASSEMBLER, "-o", tmp_path / "forms.o"], input=source, text=True, check=True)
    with (tmp_path / "forms.o").open("rb") as stream:
        code = ELFFile(stream).get_section_by_name(".text").data()
    decoded = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM).disasm_lite(code, 0)
    core = Core()

    def essence(text):
        timing = core.timing(text)
        return replace(timing, syntax=None, neon_reads=frozenset(timing.neon_reads))

    pairs = [(text, f"{mnemonic} {operands}") for text, (_, _, mnemonic, operands) in zip(texts, decoded, strict=True)]
    assert len(pairs) > 1000 and not [pair for pair in pairs if essence(pair[0]) != essence(pair[1])]
