"""The file beside a source that keeps the orders of long searches: `neon.order` for `neon.q`."""

import re
from pathlib import Path
from textwrap import wrap

from qhasm.mistakes import Mistake
from qhasm.schedule.problem import Order

_FORMAT = "qhasm orders 1"
_REGION = re.compile(r"region ([0-9a-f]+(?:/\d+)?)")
_NUMBERS = re.compile(r"[0-9]{1,9}(?: +[0-9]{1,9})*")


def order_path(source: str) -> Path:
    return Path(source.removesuffix(".q") + ".order")


def read_orders(path: Path) -> dict[str, Order] | None:
    """The orders by their regions' keys, or None if there is no file."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Mistake(f"cannot read {path}: {error.strerror}") from None
    numbered = enumerate((line.partition("#")[0].strip() for line in text.splitlines()), 1)
    lines = [(number, line) for number, line in numbered if line]
    if not lines or lines[0][1] != _FORMAT:
        raise Mistake(f"{path} does not begin with `{_FORMAT}`; delete it and search again")
    orders: dict[str, Order] = {}
    order = None
    for number, line in lines[1:]:
        if region := _REGION.fullmatch(line):
            order = orders[region[1]] = []
        elif order is not None and _NUMBERS.fullmatch(line):
            order += map(int, line.split())
        else:
            raise Mistake(f"{path}:{number}: this line is damaged; delete the file and search again")
    return orders


def format_orders(source: str, regions: list[tuple[str, str, Order]]) -> str:
    """Each region comes as its key, a remark and its order."""
    lines = [
        "# The order of each `schedule` region, as positions in the written order. The translator checks each against",
        f"# the region's dependences, and `python3 -m qhasm.search {Path(source).name}` looks for better ones.",
        _FORMAT,
    ]
    for key, remark, order in regions:
        lines += ["", f"region {key}  # {remark}", *wrap(" ".join(map(str, order)), 120)]
    return "\n".join([*lines, ""])
