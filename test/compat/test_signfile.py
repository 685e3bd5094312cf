"""The example command of docs/xmss.md: whatever happens to it, no index signs twice and no key is lost."""

import hashlib
import itertools
import os
import re
import shutil
import subprocess

import pytest
from compat_builds import HERE, WARNINGS
from support import NATIVE, ROOT, TARGETS, succeed

COPIES, TREE = [4096, 8192], 12288
SPEND, WRITE = "spend_index(&key);", "write_output(sig, QK_XMSS_BYTES(key.height));"
WRAPPED = "-Wl," + ",".join(f"--wrap={name}" for name in ["read", "write", "fsync", "flock", "close", "rename"])


def build(folder, *fault):
    """With mishaps.c, and with a fault planted: a file, a text and what replaces it."""
    for name in ["signfile", "sealfile"]:
        shutil.copytree(ROOT / "docs/examples" / name, folder / name)
    if fault:
        source, old, new = folder / "signfile" / fault[0], *fault[1:]
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new))
    sources = [*folder.glob("signfile/*.c"), folder / "sealfile/files.c", HERE / "mishaps.c"]
    options = ["-std=c99", "-U_FORTIFY_SOURCE", *([] if fault else WARNINGS), "-Iinclude", WRAPPED]
    succeed("cc", *options, *sources, TARGETS[NATIVE].built("libqkern.a"), "-o", folder / "program")
    return folder / "program"


class Desk:
    """A folder with a fresh key, its public half and a message."""

    def __init__(self, program, folder, key):
        self.program, self.folder, self.key = program, folder, folder / "key"
        self.names = (f"{number}.sig" for number in itertools.count())
        folder.mkdir(exist_ok=True)
        self.key.write_bytes(key)
        (folder / "pub").write_bytes(key[104:172])
        (folder / "m").write_bytes(b"firmware 1.4")

    def start(self, *arguments, mishap=None, **options):
        environment = os.environ | ({"MISHAP": mishap} if mishap else {})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([self.program, *arguments], cwd=self.folder, env=environment, **pipes, **options)

    def run(self, *arguments, **options):
        process = self.start(*arguments, **options)
        printed = process.communicate(timeout=60)
        return process.returncode, *printed

    def sign(self, mishap=None):
        return self.run("sign", "key", "m", next(self.names), mishap=mishap)[0]

    def sign_and_verify(self):
        name = next(self.names)
        assert self.run("sign", "key", "m", name)[0] == 0, "the key is lost"
        assert self.run("verify", "pub", "m", name) == (0, "", "")

    def indices(self):
        """Of all signatures that have reached a file, finished or not."""
        files = [*self.folder.glob("*.sig"), *self.folder.glob(".signfile.*")]
        found = [int.from_bytes(data[:4], "big") for path in files if (data := path.read_bytes())]
        assert len(found) == len(set(found)), "an index has signed twice"
        return sorted(found)

    def patch(self, offset, data):
        with self.key.open("r+b") as file:
            file.seek(offset)
            file.write(data)

    def set_index(self, index):
        number = index.to_bytes(4, "big")
        for offset in COPIES:
            self.patch(offset, number + hashlib.sha256((self.folder / "pub").read_bytes() + number).digest())

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def refusal(self, *arguments):
        """The message, which must be one line, after which the folder must be as it was."""
        before = self.files()
        status, output, message = self.run(*arguments)
        assert (status, output) == (1, "") and self.files() == before
        assert re.fullmatch(r"signfile: .+: .+\n", message)
        return message


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("signfile"))


@pytest.fixture(scope="module")
def key(program):
    succeed(program, "keygen", "10", program.parent / "key")
    assert (program.parent / "key").stat().st_mode & 0o777 == 0o600
    return (program.parent / "key").read_bytes()


@pytest.fixture
def desk(program, tmp_path, key):
    return Desk(program, tmp_path, key)


def meet_at_each_step(desk, mishap):
    """Twice in a row, as the first may leave the key with one good copy of its index."""
    for step in itertools.count(1):
        statuses = [desk.sign(f"{mishap} {step}") for _ in range(2)]
        desk.sign_and_verify()
        desk.indices()
        if statuses == [0, 0] and step > 15:
            return
        assert set(statuses) <= ({0, 1} if mishap == "error" else {0, -9})


def race(desk):
    processes = [desk.start("sign", "key", "m", next(desk.names), mishap="slow 0") for _ in range(8)]
    assert [(process.communicate(timeout=60), process.returncode) for process in processes] == [(("", ""), 0)] * 8
    assert desk.indices() == list(range(8))


@pytest.mark.parametrize("mishap", ["kill", "power", "tear", "error"])
def test_a_mishap_at_any_step_of_signing(desk, mishap):
    meet_at_each_step(desk, mishap)
    assert int(desk.run("left", "key")[1]) <= 1024 - len(desk.indices())


def test_several_at_once(desk):
    race(desk)


@pytest.mark.parametrize(
    ("fault", "trial", "harm"),
    [
        (("keyfile.c", "return fsync(fd);", "return 0;"), "power", "signed twice"),
        (("keyfile.c", "copies[1] < copies[0];", "copies[1] >= 0 && copies[0] < 0;"), "tear", "key is lost"),
        (("signfile.c", f"{SPEND}\n    {WRITE}", f"{WRITE} {SPEND}"), "kill", "signed twice"),
        (("keyfile.c", "? LOCK_EX", "? LOCK_SH"), "race", "signed twice"),
    ],
)
def test_planted_faults_are_noticed(tmp_path, key, fault, trial, harm):
    desk = Desk(build(tmp_path, *fault), tmp_path / "desk", key)
    with pytest.raises(AssertionError, match=harm):
        race(desk) if trial == "race" else meet_at_each_step(desk, trial)


def test_a_key_appears_whole_or_not_at_all(desk):
    for step in [1, 7, 8, 9, 10, 11, 12, 13]:
        made = desk.folder / f"key{step}"
        assert desk.run("keygen", "10", made.name, mishap=f"kill {step}")[0] == -9
        assert not made.exists() or made.stat().st_size == 0 or desk.run("left", made.name) == (0, "1024\n", "")


def test_the_last_index_signs_and_then_the_key_is_spent(desk):
    desk.set_index(1023)
    desk.sign_and_verify()
    assert desk.indices() == [1023] and desk.run("left", "key") == (0, "0\n", "")
    assert "spent: it has made all its 1024" in desk.refusal("sign", "key", "m", "out")


def test_the_format_is_the_manual_s(key):
    assert key[:8] == b"qkxmss\0\1" and key[172:204] == hashlib.sha256(key[:172]).digest()
    assert key[TREE : TREE + 64] == key[72:104] + key[108:140] and len(key) == TREE + 65536


@pytest.mark.parametrize("copy", COPIES)
def test_one_damaged_copy_of_the_index_costs_nothing(desk, copy):
    desk.sign_and_verify()
    desk.patch(copy, bytes(4))
    desk.sign_and_verify()
    assert desk.indices() == [0, 1]


def test_a_damaged_tree_is_computed_again(desk):
    os.truncate(desk.key, TREE + 5000)
    status, _, message = desk.run("sign", "key", "m", "out")
    assert status == 0 and "tree is damaged" in message and desk.run("verify", "pub", "m", "out")[0] == 0


def test_a_link_shares_the_count(desk):
    os.link(desk.key, desk.folder / "hard")
    (desk.folder / "soft").symlink_to("key")
    assert [desk.run("sign", name, "m", f"{name}.sig")[0] for name in ["key", "hard", "soft"]] == [0, 0, 0]
    assert desk.indices() == [0, 1, 2]


def test_refusals_cost_no_index(desk):
    desk.sign_and_verify()
    os.mkfifo(desk.folder / "pipe")
    for arguments, cause in [
        ("sign key m 0.sig", "exists already"),
        ("sign key m key", "exists already"),
        ("sign key m nowhere/out", "No such file"),
        ("sign key missing out", "No such file"),
        ("sign key . out", "Is a directory"),
        ("sign key m -", "needs a file name"),
        ("sign pub m out", "not a secret key"),
        ("sign pipe m out", "not a regular file"),
        ("keygen 10 key", "exists already"),
        ("keygen 12 out", "not a height"),
        ("verify key m 0.sig", "not a public key"),
        ("verify pub key 0.sig", "not a signature of key"),
        ("verify pub m m", "not a signature of m"),
    ]:
        assert cause in desk.refusal(*arguments.split())
    assert desk.run("sign", "key")[0] == 2 and desk.run("--help")[1].startswith("usage:")
    before = desk.files()
    assert desk.run("sign", "key", "m", "0.sig", preexec_fn=lambda: os.close(2))[0] == 1 and desk.files() == before


@pytest.mark.parametrize(
    ("offsets", "cause"), [([7], "format version 2"), ([50], "header was changed"), (COPIES, "never sign again")]
)
def test_a_damaged_key_is_refused(desk, key, offsets, cause):
    for offset in offsets:
        desk.patch(offset, bytes([key[offset] ^ 3]))
    assert cause in desk.refusal("sign", "key", "m", "out")


def test_the_manual_s_commands(tmp_path):
    for name in ["docs", "include", "README.md"]:
        (tmp_path / name).symlink_to(ROOT / name)
    lines = re.findall(r"^    ((?:cc|\./).*)", (ROOT / "docs/xmss.md").read_text(), re.M)
    script = "\n".join(lines).replace("build/amd64/libqkern.a", str(TARGETS[NATIVE].built("libqkern.a")))
    assert len(lines) == 6 and succeed("sh", "-ec", script, cwd=tmp_path) == "1023\n"
