"""What `make check-vectors` says of a path, on this CPU alone."""

import re
import sys
from dataclasses import dataclass

from support import BUILD, NATIVE, ROOT, TARGETS, run


@dataclass
class Report:
    status: int
    text: str

    @property
    def counts(self):
        """Passed, failed and skipped."""
        return tuple(map(int, re.search(r"in all: (\d+) passed, (\d+) failed, (\d+) skipped", self.text).groups()))


def check_vectors(path, python=sys.executable, long=""):
    """Without make, which would race with other tests to build."""
    TARGETS[NATIVE].built("test/library/vectors")
    settings = {"QK_BUILD": BUILD, "QK_PYTHON": python, "QK_ARCHS": NATIVE, "QK_VERBOSE": "", "QK_LONG": long}
    done = run(ROOT / "test/run", "vectors", QK_VECTORS=path, **settings)
    assert "Traceback" not in done.stdout
    return Report(done.returncode, done.stdout.replace(f"{path if path.is_dir() else path.parent}/", ""))


def cases_of(name):
    """The cases of one of our files, each as a dictionary."""
    lines = (ROOT / f"test/vectors/{name}.txt").read_text().splitlines()
    return [dict(word.split("=") for word in line.split()) for line in lines if not line.startswith("#")]
