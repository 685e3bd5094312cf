"""These tests need the packages of `make setup PLATFORMS=1`, so only `make check-platforms` collects them."""

import os

collect_ignore_glob = [] if os.environ.get("QK_PLATFORMS") else ["test_*.py"]
