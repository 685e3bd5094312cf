"""Each core's table knows every form of its target, and reads it alike as translator and disassembler spell it."""

import shutil
import subprocess
from dataclasses import replace

import capstone
import pytest
from elftools.elf.elffile import ELFFile
from instances import Instance

from qhasm.cores.catalogue import cores_of
from qhasm.select.machine import load_machine
from qhasm.targets import TARGETS

TOOLS = {
    "arm": ("arm-linux-gnueabihf-as", ".syntax unified; .arch armv7-a; .fpu neon", capstone.CS_ARCH_ARM),
    "arm64": ("aarch64-linux-gnu-as", ".arch armv8-a+crypto", capstone.CS_ARCH_ARM64),
}
UNTIMED = ("mrc", "setend")


def essence(timing):
    unordered = {name: frozenset(getattr(timing, name)) for name in ["neon_reads"] if hasattr(timing, name)}
    return replace(timing, syntax=None, **unordered)


@pytest.mark.parametrize("target", TOOLS)
def test_every_form_has_one_timing_on_each_core(tmp_path, target):
    assembler, directives, architecture = TOOLS[target]
    if not shutil.which(assembler):
        pytest.skip(f"{assembler} is missing; `make setup` installs it")
    instances = [Instance(TARGETS[target], form, "most") for form in load_machine(target).forms]
    texts = [text for each in instances for text in each.code.split("; ") if not text.startswith(UNTIMED)]
    source = "\n".join([directives, "window:", *texts, ""])
    subprocess.run([assembler, "-o", tmp_path / "forms.o"], input=source, text=True, check=True)
    with (tmp_path / "forms.o").open("rb") as stream:
        code = ELFFile(stream).get_section_by_name(".text").data()
    decoded = capstone.Cs(architecture, capstone.CS_MODE_ARM).disasm_lite(code, 0)
    pairs = [(text, f"{mnemonic} {operands}") for text, (_, _, mnemonic, operands) in zip(texts, decoded, strict=True)]
    assert len(pairs) > 1000 and cores_of(target)
    for core in cores_of(target):
        assert not [pair for pair in pairs if essence(core.timing(pair[0])) != essence(core.timing(pair[1]))], core.name
