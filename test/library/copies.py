"""A scratch copy of the project, to build in another way and to plant faults in."""

import shutil

from support import NATIVE, ROOT, fail, run, succeed

PARTS = [
    "include",
    "ref",
    "glue",
    "arm",
    "arm64",
    "amd64",
    "tools/export",
    "test/library",
    "test/support",
    "test/vectors",
    "docs/examples",
]
FILES = ["Makefile", "test/check.mk", "test/run", "test/step", "test/examples", "test/conftest.py"]


class Copy:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.variables = [f"{name}={value}" for name, value in variables.items()]
        self.out = folder / "build" / variables.get("ARCH", NATIVE)
        for part in PARTS:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, folder / part)
        for name in FILES:
            shutil.copy(ROOT / name, folder / name)

    def run(self, *command, **environment):
        return run(*command, cwd=self.folder, **environment)

    def succeed(self, *command, **environment):
        return succeed(*command, cwd=self.folder, **environment)

    def fail(self, *command, **environment):
        return fail(*command, cwd=self.folder, **environment)

    def make(self, *goals):
        return self.succeed("make", *self.variables, *goals)

    def program(self, name):
        path = self.out / "test/library" / name
        self.make(path.relative_to(self.folder))
        return path

    def plant(self, name, old, new):
        path = self.folder / name
        text = path.read_text()
        assert old in text, f"the fault no longer fits {name}"
        path.write_text(text.replace(old, new, 1))

    def vectors(self):
        """All but the thousand X25519, which would be slow here and reach no other code."""
        return sorted(path for path in self.folder.glob("test/vectors/*/*.txt") if path.stem != "x25519_iterated")
