"""Imports between the translator's parts go one way, and no stage names a target."""

import ast
import graphlib
from pathlib import Path

import pytest

from qhasm.cores.catalogue import cores_of
from qhasm.targets import TARGETS

PACKAGE = Path(__file__).parents[2] / "qhasm"

# A part may import from those before it.
PARTS = [
    "limits", "mistakes", "output", "notation", "ir", "targets", "cores",
    "front", "select", "check", "allocate", "schedule", "emit", "respell", "pipeline", "views", "catalogue",
    "__init__", "command", "search", "__main__",
]  # fmt: skip
MAY_NAME_TARGETS = {"targets", "cores", "respell", "command", "search"}  # the commands keep their released defaults
NAMES = {*TARGETS, *(name for target in TARGETS for core in cores_of(target) for name in (core.name, core.short_name))}
OWN_FOLDERS = [
    f"{part}.{folder.name}."
    for part in ("targets", "cores")
    for folder in (PACKAGE / part).iterdir()
    if (folder / "__init__.py").exists() and folder.name != "formats"
]


def modules():
    """The texts by dotted name, without the package's own."""
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path.read_text() for path in PACKAGE.rglob("*.py")
    }


def imports(module, texts):
    """Also those inside functions and under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(texts[module])):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{module} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, *words in ((prefix + alias.name).split(".") for alias in node.names):
                if package == "qhasm":
                    paths = [[*words[:n], *last] for n in range(len(words), -1, -1) for last in ([], ["__init__"])]
                    yield next(name for name in map(".".join, paths) if name in texts)


def part_of(module):
    return module.partition(".")[0]


def backward_imports(texts):
    pairs = [(module, other) for module in texts for other in imports(module, texts)]
    return [pair for pair in pairs if PARTS.index(part_of(pair[0])) < PARTS.index(part_of(pair[1]))]


def cycle(texts):
    try:
        graphlib.TopologicalSorter({module: set(imports(module, texts)) for module in texts}).prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


def named_targets(texts):
    found = []
    for module in (module for module in texts if part_of(module) not in MAY_NAME_TARGETS):
        constants = [node.value for node in ast.walk(ast.parse(texts[module])) if isinstance(node, ast.Constant)]
        found += [(module, value) for value in constants if value in NAMES]
        found += [(module, other) for other in imports(module, texts) if other.startswith(tuple(OWN_FOLDERS))]
    return found


def test_every_part_has_its_place():
    assert {part_of(module) for module in modules()} == set(PARTS)


@pytest.mark.parametrize("check", [backward_imports, cycle, named_targets])
def test_the_translator_passes(check):
    assert not check(modules())


@pytest.mark.parametrize(
    ("check", "module", "fault"),
    [
        (backward_imports, "ir.program", "from qhasm.targets.base import Target"),
        (backward_imports, "ir.form", "if TYPE_CHECKING:\n    from qhasm import targets"),
        (backward_imports, "allocate.colour", "def f():\n    import qhasm.emit.text"),
        (backward_imports, "front.scope", "from qhasm import translate"),
        (cycle, "schedule.problem", "from qhasm.schedule.region import Stretch"),
        (named_targets, "allocate.colour", "paired = target.name == 'arm'"),
        (named_targets, "schedule.greedy", "in_order = core.name in ('cortex-a8', 'other')"),
        (named_targets, "emit.text", "from qhasm.targets.amd64.isa import Amd64"),
        (named_targets, "views.explain", "from qhasm.cores import cortex_a8"),
    ],
)
def test_a_planted_fault_is_found(check, module, fault):
    texts = modules()
    texts[module] += f"\n{fault}\n"
    assert module in str(check(texts))
