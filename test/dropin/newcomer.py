"""What a new user meets: the version, the declared and the defined names, and the manual's code."""

import re

from support import ROOT, need, succeed

VERSION = re.search(r'QK_VERSION "(.*)"', (ROOT / "include/qkern.h").read_text())[1]


def symbols(folder, *files):
    need("nm")
    lines = succeed("nm", "-gP", "--defined-only", *files, cwd=folder).splitlines()
    return {line.split()[0] for line in lines if len(line.split()) > 1 and not line.endswith(":")}


def declared(*headers):
    code = re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in headers), flags=re.S)
    return set(re.findall(r"\b([a-z]\w*)\(", code))


def snapshot(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
