"""The committed constants of SHA-256 are what tools/tables computes."""

from tables import sha256


def test_committed_constants_are_current():
    for path, text in sha256.files().items():
        assert path.read_text() == text, f"{path.name} differs from what tools/tables/sha256.py writes"
