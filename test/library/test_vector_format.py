"""`make check-vectors` on our own format: however a file was saved, it gives the same result, or says what is wrong."""

import re
import sys

import pytest
from copies import Copy
from reports import cases_of, check_vectors
from support import ROOT

GOOD = (ROOT / "test/vectors/published/chacha20_ietf.txt").read_text().splitlines()[1]
PYTHONS = pytest.mark.parametrize("python", [sys.executable, "no-python"], ids=["with Python", "without"])

# Empty fields come first, in the middle and last. The third case, on line 4, is wrong.
CASES = [cases_of("drawn/chacha20poly1305")[i] for i in (0, 1, 2, 3)]
CASES[2]["tag"] = "00" * 16


def text(field="{}={}".format, between=" ", order=list, value=lambda name, text: text):
    lines = (between.join(order([field(name, value(name, each)) for name, each in case.items()])) for case in CASES)
    return "".join(f"{line}\n" for line in ["# Déjà vu", *lines])


def in_groups(between, prefix=""):
    return lambda name, text: between.join(prefix + pair for pair in re.findall("..?", text))


SAVED = {
    "plain": text(),
    "byte order mark": "\ufeff" + text(),
    "two files joined": text().replace("\nkey", "\n\ufeffkey"),
    "CR LF": text().replace("\n", "\r\n"),
    "lone CR": text().replace("\n", "\r"),
    "mixed line ends": text().replace("\n", "\r", 1).replace("\n", "\r\n", 1),
    "no last line end": text().rstrip(),
    "empty lines": text() + "\n \t\n\r\n\x1a",
    "blanks around": text().replace("\n", " \t\n  "),
    "comments": text().replace("\n", " # ok=0\n"),
    "tabs": text(between="\t"),
    "commas": text(between=", "),
    "no-break spaces": text(between="\xa0"),
    "capitals": text().upper(),
    "spaced": text(field="{} = {}".format),
    "spaced and reversed": text(field="{} = {}".format, order=reversed),
    "sorted": text(order=sorted),
    "0x": text(field="{}=0x{}".format),
    "bytes apart": text(value=in_groups(" ")),
    "bytes with colons": text(value=in_groups(":")),
    "bytes as in C": text(value=in_groups(", ", "0x")),
}


@PYTHONS
def test_every_way_of_saving_gives_the_same_result(tmp_path, python):
    files = {name: content.encode() for name, content in SAVED.items()} | {"Latin-1": text().encode("latin-1")}
    if python == sys.executable:
        files |= {name: ("\ufeff" + text()).encode(name) for name in ["utf-16-le", "utf-16-be"]}
    for name, content in files.items():
        (tmp_path / f"chacha20poly1305 ({name}).txt").write_bytes(content)
    report = check_vectors(tmp_path, python)
    for name in files:
        assert f"chacha20poly1305 ({name}).txt: 3 passed, 1 failed, 0 skipped\n" in report.text
        assert f"chacha20poly1305 ({name}).txt:4: it does not open" in report.text
    assert report.status == 1 and report.text.endswith(f"{3 * len(files)} passed, {len(files)} failed\n")


BAD = [
    (GOOD[:-1] + "f", "wrong stream"),
    (GOOD[:-1], "stream must be whole bytes"),
    (GOOD[:-1] + "O", "stream must be hex, but has 'O'"),
    (GOOD.replace("key=00", "key="), "key must have 32 bytes, not 31"),
    (GOOD.replace("key=00", "key=0 0"), "key must be whole bytes"),
    (GOOD.replace("nonce=", "iv="), "'iv' is no field of the set chacha20_ietf, which has: key nonce counter stream"),
    (GOOD.replace("nonce=", "nonce=="), "nonce must have 12 bytes, not 0"),
    (GOOD.partition(" stream")[0], "stream is missing"),
    (f"{GOOD} {GOOD}", "key is given twice"),
    ("My vectors", "'My vectors' begins neither NAME=VALUE nor a comment"),
    *(
        (GOOD.replace("counter=1", f"counter={counter}"), "counter must be one number <=4294967295")
        for counter in ["", "-1", "0x", "1f", "1,000", "1.0", 2**32, 2**64 + 1]
    ),
    (GOOD.replace("counter=1", f"counter={2**32 - 1}") + "00", "the call was refused"),
    (GOOD + "\0 and more", ""),
]


@PYTHONS
def test_a_bad_line_is_named_with_its_cause(tmp_path, python):
    for n, (line, _) in enumerate(BAD):
        (tmp_path / f"chacha20_ietf_{n}.txt").write_text(f"# comment\n{GOOD}\n{line}\n")
    report = check_vectors(tmp_path, python)
    for n, (_, cause) in enumerate(BAD):
        assert re.search(rf"FAILED: .* chacha20_ietf_{n}.txt:3: (malformed: )?{re.escape(cause)}", report.text), cause
    assert report.status == 1 and report.counts == (len(BAD), len(BAD), 0)


def test_a_good_case_marked_as_a_forgery_fails(tmp_path):
    path = tmp_path / "chacha20poly1305.txt"
    path.write_text((ROOT / "test/vectors/published" / path.name).read_text().replace("ok=1", "ok=0"))
    assert "a forgery was accepted" in check_vectors(path).text


@PYTHONS
def test_the_start_of_a_name_tells_the_set(tmp_path, python):
    folder = tmp_path / "my 'vectors' $HOME *"
    (folder / "more").mkdir(parents=True)
    names = ["ChaCha20_IETF.TXT", "chacha20_ietf_extra.txt", "ChaCha20-IETF (1).vec", "more/chacha20ietf"]
    for name in [*names, "rot13.txt", "salsa20_key128.txt", "._chacha20_ietf.txt"]:
        (folder / name).write_text(GOOD)
    (folder / "chacha20_ietf.py").write_text("import os\nkey = os.urandom(32)\n")
    report = check_vectors(folder, python)
    assert report.status == 0 and report.counts == (len(names), 0, 2)
    assert "rot13.txt: 0 passed, 0 failed, 1 skipped\n        1 skipped: its name begins with that of no" in report.text
    assert "qkern has no function for this set" in report.text and "it is not named .txt" in report.text


@PYTHONS
def test_it_fails_if_nothing_ran(tmp_path, python):
    def refusal(path):
        report = check_vectors(path, python)
        assert report.status == 1
        return report.text

    assert "neither a folder nor a file" in refusal(tmp_path / "missing")
    assert "no case of VECTORS ran" in refusal(tmp_path)
    (tmp_path / "rot13.txt").write_text(GOOD)
    assert "no case of VECTORS ran" in refusal(tmp_path)
    (tmp_path / "x25519_iterated.txt").write_text("rounds=1001 out=" + "00" * 32)
    assert "LONG=1" in refusal(tmp_path)
    assert "wrong result" in check_vectors(tmp_path, python, long="1").text
    (tmp_path / "poly1305.txt").write_text("# nothing\n")
    assert "poly1305.txt: it holds no case" in refusal(tmp_path)


def test_utf16_without_python_is_named(tmp_path):
    (tmp_path / "chacha20_ietf.txt").write_text(GOOD, encoding="utf-16")
    assert "save it as UTF-8" in check_vectors(tmp_path, "no-python").text


def test_make_runs_the_manuals_example_on_every_back_end(tmp_path):
    copy = Copy(tmp_path, CFLAGS="-O0", ARM_CC="no-cc", ARM64_CC="no-cc", PYTHON=sys.executable)
    (tmp_path / "tools/vectorfiles").symlink_to(ROOT / "tools/vectorfiles")
    example = re.search(r"    # (\S+)\n.*", (ROOT / "docs/vectors.md").read_text())
    (tmp_path / example[1]).write_text(example[0])
    output = copy.make("check-vectors", f"VECTORS={example[1]}")
    assert f"{example[1]}: 1 passed, 0 failed, 0 skipped\n" in output and output.endswith("\n1 passed, 0 failed\n")
    assert "VECTORS=PATH" in copy.fail("make", *copy.variables, "check-vectors")

    copy.plant("glue/stream/poly1305.c", "    wipe(state, ", "    tag[0] ^= qk_backend()[0] == 'r';\n    wipe(state, ")
    assert "in pieces (ref)" in copy.fail("make", *copy.variables, "check-vectors", f"VECTORS={example[1]}")


def test_the_manual_lists_every_set():
    sets = re.findall(r'^    \{"(\w+)", check_', (ROOT / "test/library/vector_sets.c").read_text(), re.M)
    assert [name for name in sets if f"`{name}`" not in (ROOT / "docs/vectors.md").read_text()] == []
