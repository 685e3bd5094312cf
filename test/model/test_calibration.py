"""The model against the published Cortex-A8 figures for OpenSSL."""

import platform
import subprocess

import pytest

from a8model import ModelError, calibration


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    try:
        return calibration.build(tmp_path_factory.mktemp("calibration"))
    except ModelError as missing:
        pytest.skip(str(missing))


def test_calibration(driver):
    results = calibration.calibrate(driver)
    assert calibration.median_error(results) <= 0.04
    outliers = {(result.case.title, result.case.neon) for result in results if abs(result.error) > 0.05}
    assert outliers == {
        ("ChaCha20", True),
        ("Poly1305", False),
        ("GHASH", False),
        ("AES-128", False),
        ("SHA3-256", True),
    }

    # A traced run must compute what an untraced one does.
    emulator = [] if platform.machine().startswith("arm") else ["qemu-arm"]
    for result in results:
        case = result.case
        command = [*emulator, driver, case.function, str(int(case.neon)), str(2 * case.length)]
        run = subprocess.run(command, input=calibration.INPUT + calibration.KEY, capture_output=True, check=True)
        assert any(result.output) and result.output == run.stdout, case
