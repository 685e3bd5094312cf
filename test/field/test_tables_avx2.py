"""The committed AVX2 tables are what tools/tables computes, and its curve is the one of RFC 8032."""

from tables import avx2, edwards


def test_committed_tables_are_current():
    for path, text in avx2.files().items():
        assert path.read_text() == text, f"{path.name} differs from what tools/tables/avx2.py writes"


def test_the_base_point():
    assert edwards.encode(edwards.BASE).hex() == "58" + "66" * 31
    assert edwards.multiple(edwards.ORDER, edwards.BASE) == edwards.NEUTRAL
