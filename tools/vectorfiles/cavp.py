"""The response files of NIST's CAVP, for SHA-2 and HMAC: lines of `Name = value`, under headings such as `[L = 32]`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .entries import Case, Entry, Malformed, Record, entries_of, hash_set

HASH_NAME = re.compile(r"SHA(?:2-|[-_ ])?(3[-_]\d{3}|512[/_-]2(?:24|56)|224|256|384|512|1(?!\d))", re.I)
BY_DIGEST_BYTES = {20: "SHA-1", 28: "SHA-224", 32: "SHA-256", 48: "SHA-384", 64: "SHA-512"}
NAMES = {"len", "msg", "md", "seed", "count", "klen", "tlen", "key", "mac"}
INNER_STEPS = {"i", "m", "mdi"}  # of the Monte Carlo test, in NIST's .txt files


def recognises(name: str, lines: list[str]) -> bool:
    return name.lower().endswith((".rsp", ".fax")) or any(
        re.match(r"\s*(#\s*CAVS\b|\[\s*L\s*=)", line, re.I) for line in lines[:20]
    )


def _named_hash(name: str, lines: list[str]) -> str | None:
    """SHA-256 and SHA-512/256 have the same heading, so the opening comment or the file's name must tell them apart."""
    found = HASH_NAME.search(" ".join([*(line for line in lines[:20] if re.match(r'\s*#\s*"', line)), name]))
    if not found:
        return None
    return f"SHA3-{found[1][2:]}" if re.match("3[-_]", found[1]) else f"SHA-{re.sub('[_-]', '/', found[1])}"


def _records(lines: list[str]) -> Iterator[tuple[int, Record | None]]:
    """Each with its first line; None for a line that cannot be read. A record ends where a name comes again."""
    heading: dict[str, str] = {}
    values: dict[str, str] = {}
    first = 0
    for number, line in enumerate([*lines, "[]"], 1):
        line = line.partition("#")[0].strip()
        name, equals, value = (part.strip() for part in line.strip("[]").lower().partition("="))
        if values and (line.startswith("[") or name in values):
            yield first, Record(heading | values)
            values = {}
        if line.startswith("["):
            heading = {name: value}
        elif line and not equals:
            yield number, None
        elif line and name not in INNER_STEPS:
            first = first if values else number
            values[name] = value


def _hmac(test: Record, named: str | None) -> Iterator[Case]:
    if "L" not in test and not named:
        raise Malformed("no heading such as [L=32] says which hash it is")
    algorithm = BY_DIGEST_BYTES.get(test.number("L"), f"[L={test['L']}]") if "L" in test else str(named)
    name = hash_set(algorithm, "hmac_")
    tag = test.sized("MD" if "MD" in test else "Mac", "Tlen", 8)
    yield name, {"key": test.sized("Key", "Klen", 8), "msg": test.sized("Msg", "Len"), "tag": tag}


def _digest(test: Record, named: str | None, before: Record | None) -> Iterator[Case]:
    size = test.number("L") if "L" in test else len(test.hex("MD"))
    name = hash_set(named or BY_DIGEST_BYTES.get(size, f"a hash of {size} bytes"))
    if "Seed" in test or ("COUNT" in test and "Msg" not in test and before):
        seed = before.hex("MD") if before and "Seed" not in test else test.hex("Seed")
        yield f"{name}_monte", {"seed": seed, "length": 0, "digest": test.hex("MD")}
    else:
        message = test.sized("Msg", "Len")
        yield name, {"msg": message, "length": len(message), "digest": test.hex("MD")}


def entries(name: str, lines: list[str]) -> Iterator[Entry]:
    records, named, before = list(_records(lines)), _named_hash(name, lines), None
    names = {name for _, test in records if test for name in test.values}
    if names and not (names & {"md", "mac"} and "mlen" not in names):  # CMAC has Mlen
        yield Entry("skip", "", "it holds no answers for SHA-2 or HMAC")
        return
    for number, test in records:
        if test is None:
            yield Entry("fail", f":{number}", "malformed: the line is not NAME = VALUE, a [heading] or a # comment")
        elif strange := sorted(test.values.keys() - NAMES - {"l", ""}):
            yield Entry("fail", f":{number}", f"malformed: the case has the unknown field '{strange[0][:20]}'")
        elif "key" in names:
            yield from entries_of(f":{number}", _hmac, test, named)
        else:
            yield from entries_of(f":{number}", _digest, test, named, before)
            before = test
