"""One .s file and a pasted prototype, as the README shows it."""

import re

import pytest
from newcomer import blocks
from support import ROOT, TARGETS, need_cpu, succeed

EXAMPLE = (ROOT / "docs/examples/one-file/main.c").read_text()


@pytest.mark.parametrize(("arch", "suffix"), [("amd64", "avx2"), ("arm", "neon"), ("arm64", "neon")])
def test_the_readme_example(tmp_path, arch, suffix):
    compiler, emulator = TARGETS[arch].cc, TARGETS[arch].emulator
    if not emulator:
        need_cpu(suffix)
    assert EXAMPLE in blocks("README.md", "c") and EXAMPLE.count("\n") == 10
    (commands,) = (block for block in blocks("README.md", "sh") if "main.c" in block)
    source = EXAMPLE.replace("avx2", suffix)
    prototype = " ".join(re.search(r"void qk_.*?;", source, re.S)[0].split())
    assert prototype in (ROOT / f"{arch}/chacha_{suffix}.s").read_text()

    (tmp_path / "qkern").symlink_to(ROOT)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/main.c").write_text(source)
    for old, new in {"amd64": [arch], "avx2": [suffix], "cc": compiler, "./a.out": [*emulator, "./a.out"]}.items():
        commands = commands.replace(old, " ".join(new))
    assert succeed("sh", "-ec", commands, cwd=tmp_path / "mine").strip() == commands.split()[-1] == "76b8e0ad"
