"""The committed tables are what tools/tables computes, and its curve is the one of RFC 8032."""

import pytest

from tables import avx2, avx512, edwards, portable, sha256


@pytest.mark.parametrize("module", [avx2, avx512, portable, sha256], ids=lambda module: module.__name__)
def test_committed_tables_are_current(module):
    for path, text in module.files().items():
        assert path.read_text() == text, f"{path.name} differs from what {module.__name__} writes"


def test_the_base_point():
    assert edwards.encode(edwards.BASE).hex() == "58" + "66" * 31
    assert edwards.multiple(edwards.ORDER, edwards.BASE) == edwards.NEUTRAL
