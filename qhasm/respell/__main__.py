"""`python3 -m qhasm.respell FORMAT FILE.s` prints the file in another object format. The Makefile runs this."""

import sys
from pathlib import Path

from qhasm.respell import FORMATS, CannotRespell, respell

if len(sys.argv) != 3 or sys.argv[1] not in FORMATS:
    sys.exit(f"usage: python3 -m qhasm.respell {'|'.join(FORMATS)} FILE.s")
try:
    sys.stdout.buffer.write(respell(Path(sys.argv[2]).read_text(encoding="utf-8-sig"), sys.argv[1]).encode())
except (CannotRespell, OSError, UnicodeError) as error:
    sys.exit(f"{sys.argv[2]}: {error.strerror if isinstance(error, OSError) else error}")
