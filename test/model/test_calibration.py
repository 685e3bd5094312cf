"""The models against the published figures of OpenSSL and libgcrypt."""

import functools
import subprocess

import pytest
from support import TARGETS

from model import CORES, ModelError, calibration

# The limits on the median error and on the worst one, which the manual states. A better model passes too.
LIMITS = {"a8": (0.04, 0.17), "a53": (0.04, 0.17), "a72": (0.11, 0.23), "n1": (0.08, 0.27)}


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    @functools.cache
    def build(target):
        try:
            return calibration.build(tmp_path_factory.mktemp("calibration"), target)
        except ModelError as missing:
            pytest.skip(str(missing))

    return build


@pytest.mark.parametrize("core", CORES)
def test_calibration(driver, core):
    target = CORES[core].machine.target
    results = calibration.calibrate(driver(target), core)
    assert calibration.median_error(results) <= LIMITS[core][0]
    assert max(abs(result.error) for result in results) <= LIMITS[core][1]

    # A traced run must compute what an untraced one does.
    for result in results:
        case = result.case
        command = [*TARGETS[target].emulator, driver(target), case.function, str(case.features), str(2 * case.length)]
        run = subprocess.run(command, input=calibration.INPUT + calibration.KEY, capture_output=True, check=True)
        assert any(result.output) and result.output == run.stdout, case
