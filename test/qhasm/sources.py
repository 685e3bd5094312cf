"""Short ways from source text to a translation, a refusal or running code."""

import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from textwrap import dedent

import pytest
from processors import Library

import qhasm

TARGETS = ["arm", "arm64", "amd64"]
each_target = pytest.mark.parametrize("target", TARGETS)
each_classic_target = pytest.mark.parametrize("target", ["arm", "amd64"])


def for_target(target, text):
    """`WORD` is the target's integer type, `SLOT` the stack type of that size and `MEM` its access."""
    bits = "32" if target == "arm" else "64"
    for name, spelling in (("WORD", "int"), ("SLOT", "stack"), ("MEM", "mem")):
        text = text.replace(name, spelling + bits)
    return dedent(text).lstrip("\n")


@contextmanager
def folder_with(target, text, files=None):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, content in {"main.q": text, **(files or {})}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else for_target(target, content).encode())
        yield


def translate(target, text, constant_time=False, files=None, warnings=None):
    with folder_with(target, text, files):
        return qhasm.translate("main.q", target, constant_time, warnings)


def refusal(target, text, constant_time=False, files=None):
    with pytest.raises(qhasm.Mistake) as caught:
        translate(target, text, constant_time, files)
    return str(caught.value)


def build(target, text, constant_time=False):
    return Library(target, translate(target, text, constant_time))


def function(body, prototype="void f(uint8_t *p, size_t n)", clauses=""):
    """A function around statements that are parted by ` / `, or stand on lines of their own."""
    lines = [*filter(None, clauses.split(" / ")), *dedent(body).strip("\n").replace(" / ", "\n").split("\n")]
    closing = ["return"] if prototype.startswith("void") else []
    return "\n".join([f"function {prototype}", *lines, *closing, "end\n"])


def instructions(assembly):
    """The instructions that statements gave, without entry and exit."""
    lines = [line.partition("/*") for line in assembly.splitlines() if line.startswith("\t") and "main.q:" in line]
    own = ("return", "entry", "leave")
    return [" ".join(code.split()) for code, _, source in lines if not source.strip().startswith(own)]
