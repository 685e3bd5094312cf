"""python3 -m qhasm --target arm FILE.q -o FILE.s"""

import sys

from qhasm.command import main

if __name__ == "__main__":
    sys.exit(main())
