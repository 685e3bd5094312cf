"""The JSON of NIST's ACVP, for SHA-2, HMAC, EdDSA and SLH-DSA.

internalProjection.json has both questions and answers. prompt.json has its answers in expectedResults.json.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from .entries import Case, Entry, Lacking, Malformed, Record, entries_of, hash_set

Object = dict[str, Any]
SLHDSA_SETS = {"SLH-DSA-SHA2-128s": "slhdsa_128s", "SLH-DSA-SHA2-128f": "slhdsa_128f"}
ANSWERS = {"keygen": ("pk", "q"), "siggen": ("signature",), "sigver": ("testPassed",)}


def _objects(value: Any, name: str) -> list[Object]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Malformed(f"{name} must be a list of objects")
    return value


def _sha2(test: Record) -> Iterator[Case]:
    name = hash_set(str(test["algorithm"]))
    if "largeMsg" in test:
        large = Record(_objects([test["largeMsg"]], "largeMsg")[0])
        if large["expansionTechnique"] != "repeating" or large.number("fullLength") % 8:
            raise Lacking("a large message must be whole bytes that repeat")
        pattern = large.sized("content", "contentLength")
        yield name, {"msg": pattern, "length": large.number("fullLength") // 8, "digest": test.hex("md")}
    elif "resultsArray" in test:
        seed = test.sized("msg", "len")
        length = len(seed) if test.get("mctVersion") == "alternate" else 0
        for checkpoint in map(Record, _objects(test["resultsArray"], "resultsArray")):
            yield f"{name}_monte", {"seed": seed, "length": length, "digest": checkpoint.hex("md")}
            seed = checkpoint.hex("md")
    else:
        message = test.sized("msg", "len")
        yield name, {"msg": message, "length": len(message), "digest": test.hex("md")}


def _hmac(test: Record) -> Iterator[Case]:
    name = hash_set(test["algorithm"][len("HMAC-") :], "hmac_")
    key, message, tag = (test.sized(field, f"{field}Len") for field in ("key", "msg", "mac"))
    yield name, {"key": key, "msg": message, "tag": tag}


def _eddsa(test: Record, mode: str) -> Iterator[Case]:
    if str(test["curve"]).upper() != "ED-25519":
        raise Lacking(f"qkern lacks {test['curve']}")
    if ("preHash" in test and test.flag("preHash")) or test.get("context"):
        raise Lacking("qkern lacks Ed25519 with a pre-hash or a context")
    if mode == "keygen":
        yield "ed25519_keygen", {"seed": test.hex("d"), "pk": test.hex("q")}
        return
    signed: dict[str, bytes | int] = {"pk": test.hex("q"), "msg": test.hex("message"), "sig": test.hex("signature")}
    if mode == "siggen" and "d" in test:
        yield "ed25519", {"seed": test.hex("d")} | signed
    else:  # expectedResults.json does not tell the secret key
        yield "ed25519_verify", signed | {"ok": mode == "siggen" or test.flag("testPassed")}


def _slhdsa(test: Record, mode: str) -> Iterator[Case]:
    name = SLHDSA_SETS.get(str(test["parameterSet"]))
    if not name:
        raise Lacking(f"qkern lacks {test['parameterSet']}")
    if mode == "keygen":
        seed, public = test.hex("skSeed") + test.hex("skPrf") + test.hex("pkSeed"), test.hex("pk")
        if "sk" in test and test.hex("sk") != seed[:32] + public:
            raise Malformed("sk is not skSeed, skPrf and pk")
        yield f"{name}_keygen", {"seed": seed, "pk": public}
        return
    # The first files had only the internal interface, and did not say so.
    if test.get("signatureInterface", "external" if "context" in test else "internal") != "external":
        raise Lacking("qkern does not offer SLH-DSA's internal interface")
    if test.get("preHash", "pure") == "preHash":
        raise Lacking("qkern lacks SLH-DSA with a pre-hash")
    signature = test.hex("signature")
    fields: dict[str, bytes | int] = {"ctx": test.hex("context") if "context" in test else b""}
    fields["msg"] = test.hex("message")
    if mode == "sigver":
        yield f"{name}_verify", fields | {"pk": test.hex("pk"), "sig": signature, "ok": test.flag("testPassed")}
    else:
        fields["rnd"] = b"" if test.flag("deterministic") else test.hex("additionalRandomness")
        fields["sigsha256"] = hashlib.sha256(signature).digest()
        yield name, fields | {"sk": test.hex("sk"), "r": signature[:16]}


def _convert(test: Record, answered: bool) -> Iterator[Case]:
    algorithm, mode = str(test["algorithm"]).upper(), str(test.get("mode", "")).lower()
    is_signature = algorithm in ("EDDSA", "SLH-DSA") and mode in ANSWERS
    if not (is_signature or algorithm.startswith(("SHA", "HMAC-"))):
        raise Lacking(f"qkern has no call for {test['algorithm']} {test.get('mode', '')}".rstrip())
    if not answered:
        raise Lacking("the answers are missing; put expectedResults.json beside this file")
    if is_signature:
        return (_eddsa if algorithm == "EDDSA" else _slhdsa)(test, mode)
    return _hmac(test) if algorithm.startswith("HMAC-") else _sha2(test)


def _tests(text: str) -> list[Object]:
    """Each test, with what its group and its vector set say. A server wraps the sets in a list."""
    whole = json.loads(text)
    parts = whole if isinstance(whole, list) else [whole]
    return [
        vector_set | group | test
        for vector_set in parts
        if isinstance(vector_set, dict) and "testGroups" in vector_set and "numberOfTests" not in vector_set
        for group in _objects(vector_set["testGroups"], "testGroups")
        for test in _objects(group.get("tests"), "tests")
    ]


def _identity(test: Object) -> str:
    return str([test.get(name) for name in ("vsId", "algorithm", "mode", "tgId", "tcId")])


def _is_answered(tests: list[Object]) -> bool:
    names = ANSWERS.get(str(tests[0].get("mode")).lower(), ("md", "resultsArray", "mac"))
    return any(name in test for test in tests for name in names)


def _answers(texts: Iterable[str]) -> dict[str, Object]:
    answers: dict[str, Object] = {}
    for text in texts:
        try:
            answers |= {_identity(test): test for test in _tests(text)}
        except (ValueError, RecursionError, Malformed):
            continue  # that file has a report of its own
    return answers


def holds_answers(name: str) -> bool:
    return "expected" in name.lower() and name.lower().endswith(".json")


def entries(name: str, text: str, answer_files: Iterable[str]) -> Iterator[Entry]:
    try:
        tests = _tests(text)
    except json.JSONDecodeError as error:
        yield Entry("fail", f":{error.lineno}", f"malformed JSON at column {error.colno}: {error.msg}")
        return
    except (ValueError, RecursionError, Malformed) as error:
        yield Entry("fail", "", f"malformed: {error}")
        return
    if not tests:
        yield Entry("skip", "", "it holds no tests of ACVP")
    elif holds_answers(name) and not any("testType" in test for test in tests):
        yield Entry("skip", "", "it holds only answers, which are used when prompt.json runs")
    else:
        if not _is_answered(tests):
            answers = _answers(answer_files)
            tests = [test | answers.get(_identity(test), {}) for test in tests]
        answered = _is_answered(tests)
        for test in tests:
            yield from entries_of(f": tcId {test.get('tcId')!r}", _convert, Record(test), answered)
