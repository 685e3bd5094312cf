"""One .s file and a pasted prototype, as the README shows it; and the catalogue to choose the file from."""

import re

import pytest
from newcomer import blocks
from support import ROOT, TARGETS, need_cpu, succeed

from bench import catalogue

EXAMPLE = (ROOT / "docs/examples/one-file/main.c").read_text()


@pytest.mark.parametrize(("arch", "suffix"), [("amd64", "avx2"), ("arm", "neon")])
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


def test_the_catalogue_lists_every_kernel():
    listed, file = {}, None
    for line in catalogue.PAGE.read_text().splitlines():
        if "`qk_" in line:
            link, name, features, _, cycles, stack, code, _ = (cell.strip(" `") for cell in line.split("|")[1:-1])
            if link:
                file = link.partition("(../")[2].rstrip(")")
                assert int(code) > 0
            assert cycles == "not run" or int(cycles) > 0
            listed[name] = (file, features, int(stack))
    present = {}
    for path in [*ROOT.glob("arm/*.s"), *ROOT.glob("amd64/*.s")]:
        functions = catalogue.functions_in(path)
        assert {function.name for function in functions} == set(re.findall(r"\.globl (\w+)", path.read_text()))
        present |= {it.name: (path.relative_to(ROOT).as_posix(), it.features, it.stack) for it in functions}
    assert listed == present, "docs/kernels.md is stale: run tools/benchmark kernels"


def test_the_catalogue_calls_a_kernel_within_its_contract():
    prototype = "void f(uint32_t h[5], const uint8_t *m, size_t len, size_t count, unsigned rounds);"
    function = catalogue.Function(ROOT, "f", prototype, "neon", 0, "count == 4 && h[4] < 4 && rounds <= 12")
    assert function.integers() == {"len": 1536, "count": 4, "rounds": 8}
