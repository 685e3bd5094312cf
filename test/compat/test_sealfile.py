"""The example command of docs/sealfile.md, as its users meet it."""

import hashlib
import os
import re
import resource
import signal
import subprocess
import sys
import time

import pytest
from compat_builds import HERE, WARNINGS, expected, libraries
from support import NATIVE, ROOT, TARGETS, succeed

CHUNK, HEADER = 65536, 48
SEALED_CHUNK = CHUNK + 16
SAMPLE_KEY = bytes(range(32))


def content(size):
    return hashlib.shake_128(b"sealfile").digest(size)


def build(target, folder):
    sources = ROOT.glob("docs/examples/sealfile/*.c")
    options = ["-std=c99", "-O1", *WARNINGS, "-Iinclude"]
    succeed(*target.cc, *options, *sources, libraries(target)[1], "-o", folder / "sealfile")
    return [*target.emulator, folder / "sealfile"]


class Desk:
    """A folder with a key in it."""

    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        (folder / "key").write_bytes(SAMPLE_KEY)

    def run(self, *arguments, **options):
        return subprocess.run([*self.program, *arguments], cwd=self.folder, capture_output=True, timeout=60, **options)

    def files(self):
        return {path.name: path.read_bytes() if path.is_file() else None for path in self.folder.iterdir()}

    def convert(self, command, data):
        done = self.run(command, "key", "-", "out", input=data)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
        assert (self.folder / "out").stat().st_mode & 0o777 == 0o600
        result = (self.folder / "out").read_bytes()
        (self.folder / "out").unlink()
        assert not list(self.folder.glob(".*"))
        return result

    def refusal(self, *arguments, **options):
        """The message, which must be one line, after which the folder must be as it was."""
        before = self.files()
        done = self.run(*arguments, **options)
        assert (done.returncode, done.stdout) == (1, b"") and self.files() == before
        assert re.fullmatch(rb"sealfile: .+: .+\n", done.stderr)
        return done.stderr.decode()

    def refusal_to_open(self, data):
        (self.folder / "in").write_bytes(data)
        return self.refusal("open", "key", "in", "out")

    def start_sealing(self):
        """A process that has begun its output and waits for input."""
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([*self.program, "seal", "key", "-", "out"], cwd=self.folder, **pipes)
        while not list(self.folder.glob(".sealfile.*")):
            assert process.poll() is None
            time.sleep(0.01)
        return process


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(TARGETS[NATIVE], tmp_path_factory.mktemp("program"))


@pytest.fixture
def desk(program, tmp_path):
    return Desk(program, tmp_path)


@pytest.mark.parametrize("size", [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 300 * CHUNK + 5])
def test_what_was_sealed_opens(desk, size):
    sealed = desk.convert("seal", content(size))
    assert len(sealed) == HEADER + size + 16 * (size // CHUNK + 1)
    assert desk.convert("open", sealed) == content(size)


def test_the_stored_sample_of_version_1_opens(desk):
    assert desk.convert("open", (HERE / "version1.sealed").read_bytes()) == content(CHUNK + 100)


def test_arm_reads_and_writes_the_same_format(desk, tmp_path_factory):
    arm = Desk(build(TARGETS["arm"], tmp_path_factory.mktemp("arm")), desk.folder)
    assert arm.convert("open", (HERE / "version1.sealed").read_bytes()) == content(CHUNK + 100)
    assert desk.convert("open", arm.convert("seal", content(CHUNK + 1))) == content(CHUNK + 1)


def test_the_format_is_the_one_in_the_manual(desk):
    """Hashstream is rebuilt here from libsodium's primitives, by the code that draws the vectors."""
    expected()  # which skips if there is no libsodium
    sealed = desk.convert("seal", content(257 * CHUNK + 3))
    (desk.folder / "sealed").write_bytes(sealed)
    (desk.folder / "content").write_bytes(content(257 * CHUNK + 3))
    script = f"""
import sys
sys.path.insert(0, {str(ROOT / "test/vectors")!r})
from draw import hashstream, siv
sealed, content = open("sealed", "rb").read(), open("content", "rb").read()
derived = hashstream({SAMPLE_KEY}, sealed[:32], sealed[8:20], 64)[1]
assert sealed[:8] == b"qkseal\\0\\1" and sealed[32:48] == derived[48:]
for i in (0, 1, 256, 257):
    nonce = (i == 257).to_bytes(4, "big") + i.to_bytes(8, "big")
    assert sealed[48 + 65552 * i :][:65552] == b"".join(siv(derived[:48], nonce, b"", content[65536 * i :][:65536]))
"""
    succeed(sys.executable, "-B", "-c", script, cwd=desk.folder)


def test_keys_and_salts_are_fresh_and_a_wrong_key_is_named(desk):
    assert desk.run("keygen", "a").returncode == desk.run("keygen", "b").returncode == 0
    files = desk.files()
    assert len(files["a"]) == 32 and files["a"] != files["b"] and (desk.folder / "a").stat().st_mode & 0o777 == 0o600
    first, second = desk.convert("seal", b"text"), desk.convert("seal", b"text")
    assert first[8:32] != second[8:32] and first[HEADER:] != second[HEADER:]
    assert "wrong key" in desk.refusal("open", "a", "-", "out", input=first)


def test_a_change_in_any_byte_is_refused(desk):
    sealed = desk.convert("seal", b"short")
    messages = 7 * ["not a sealed file"] + ["format version 3"] + 40 * ["header was changed"] + 21 * ["byte 48 was"]
    for place, message in zip(range(len(sealed)), messages, strict=True):
        assert message in desk.refusal_to_open(sealed[:place] + bytes([sealed[place] ^ 2]) + sealed[place + 1 :])


@pytest.mark.parametrize("rest", [0, 100, CHUNK - 1])
def test_a_cut_or_extended_file_is_refused(desk, rest):
    sealed = desk.convert("seal", content(2 * CHUNK + rest))
    assert "not a sealed file" in desk.refusal_to_open(b"")
    boundaries = [HEADER + SEALED_CHUNK * i + step for i in range(3) for step in (-1, 0, 1, 15, 16)]
    for size in {1, 7, 8, *boundaries, len(sealed) - 1} - {len(sealed)}:
        assert "cut" in desk.refusal_to_open(sealed[:size])
    for extra in (b"\0", bytes(16), bytes(SEALED_CHUNK), sealed, sealed[HEADER + 2 * SEALED_CHUNK :]):
        assert "extended" in desk.refusal_to_open(sealed + extra)


def test_moved_lost_repeated_and_foreign_chunks_are_refused(desk):
    def pieces():
        sealed = desk.convert("seal", bytes(2 * CHUNK + 100))
        return [sealed[:HEADER], *(sealed[at : at + SEALED_CHUNK] for at in range(HEADER, len(sealed), SEALED_CHUNK))]

    (head, one, two, last), (other_head, _, other_two, other_last) = pieces(), pieces()
    for first_bad, order in [
        (0, [head, two, one, last]),
        (0, [head, last]),
        (0, [other_head, one, two, last]),
        (1, [head, one, last]),
        (1, [head, one, one, last]),
        (1, [head, one, other_two, last]),
        (2, [head, one, two, two, last]),
        (2, [head, one, two, other_last]),
    ]:
        assert f"chunk at byte {HEADER + first_bad * SEALED_CHUNK} was" in desk.refusal_to_open(b"".join(order))


def test_no_existing_file_is_replaced(desk):
    (desk.folder / "sealed").write_bytes(desk.convert("seal", b"text"))
    (desk.folder / "precious").write_bytes(b"precious")
    (desk.folder / "dangling").symlink_to("nowhere")
    (desk.folder / "folder").mkdir()
    for name in ("precious", "sealed", "key", "dangling", "folder"):
        for command in (["keygen"], ["seal", "key", "sealed"], ["open", "key", "sealed"]):
            assert f"{name}: exists already" in desk.refusal(*command, name)


def test_nor_is_one_that_appears_meanwhile(desk):
    process = desk.start_sealing()
    (desk.folder / "out").write_bytes(b"precious")
    assert b"out: exists already" in process.communicate(b"text")[1] and process.returncode == 1
    assert desk.files() == {"key": SAMPLE_KEY, "out": b"precious"}


def test_termination_leaves_nothing(desk):
    with desk.start_sealing() as process:
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert list(desk.files()) == ["key"]


def test_a_failed_write_leaves_nothing(desk):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (CHUNK, CHUNK))

    assert "out: File too large" in desk.refusal("seal", "key", "-", "out", input=bytes(CHUNK), preexec_fn=limit)


def test_wrong_arguments_are_explained(desk):
    for size in (0, 31, 33):
        (desk.folder / "bad").write_bytes(bytes(size))
        assert "bad: not a key" in desk.refusal("seal", "bad", "key", "out")
    assert "lost: No such file" in desk.refusal("seal", "lost", "key", "out")
    assert "lost: No such file" in desk.refusal("seal", "key", "lost", "out")
    assert "lost/out: No such file" in desk.refusal("seal", "key", "key", "lost/out")
    assert ".: Is a directory" in desk.refusal("seal", "key", ".", "out")
    assert "too long" in desk.refusal("seal", "key", "key", "x" * 5000)
    assert "needs a file name" in desk.refusal("open", "key", "key", "-")
    assert "both the key and the input" in desk.refusal("seal", "-", "-", "out", input=SAMPLE_KEY)
    assert "standard input: Bad file" in desk.refusal("seal", "key", "-", "out", preexec_fn=lambda: os.close(0))
    for arguments in ([], ["seal", "key", "key"], ["shut", "key", "key", "out"], ["keygen", "--help"]):
        done = desk.run(*arguments)
        assert done.returncode == 2 and done.stderr.startswith(b"usage:")
    assert desk.run("--help").stdout.startswith(b"usage:") and sorted(desk.files()) == ["bad", "key"]


def test_the_commands_in_the_manual_work(tmp_path):
    for name in ("README.md", "docs", "include"):
        (tmp_path / name).symlink_to(ROOT / name)
    lines = re.findall(r"^    ((?:cc|\./|tar).*)", (ROOT / "docs/sealfile.md").read_text(), re.M)
    script = "\n".join(lines).replace("build/amd64/libqkern.a", str(libraries(TARGETS[NATIVE])[1]))
    succeed("sh", "-ec", script, cwd=tmp_path)
    assert (tmp_path / "readme.txt").read_bytes() == (ROOT / "README.md").read_bytes()
    assert (tmp_path / "docs.sealed").exists()
