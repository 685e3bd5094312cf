"""SHA-256, SHA-512 and NH."""

from collections.abc import Sequence

from ..calls import Calls
from ..duty import duty
from ..specs import nh, sha2
from ..specs.bits import Bits

EQUALS = "equals the specification"
BATCHES = "the two smallest counts that it takes"


def _items(words: list[Bits], size: int) -> list[list[Bits]]:
    return [words[at : at + size] for at in range(0, len(words), size)]


def _joined(items: Sequence[Sequence[Bits]]) -> list[Bits]:
    return [word for item in items for word in item]


def _counts(calls: Calls) -> list[int]:
    return [count for count in range(1, 65) if calls.allows(count=count)][:2]


@duty(r"qk_sha(256|512)_blocks_\w+", f"{EQUALS}, from any state", lengths="up to 6 blocks")
def blocks(calls: Calls) -> None:
    width = 64 if "512" in calls.function.name else 32
    state, message = calls.input("state", width, width), sha2.big_endian(calls.input("m", 12 * width), width)
    for count in range(7):
        if calls.allows(blocks=count):
            calls.run(blocks=count, misalignment=count % 2).require("state", state)
        state = sha2.absorb(state, message[16 * count : 16 * count + 16])


@duty(r"qk_sha256_hash(32|64)_\w+", f"{EQUALS} in every lane", lengths=BATCHES)
def whole_hashes(calls: Calls) -> None:
    size = 32 if "hash32" in calls.function.name else 64
    for number, count in enumerate(_counts(calls)):
        messages = _items(sha2.big_endian(calls.input("m", size * count)), size // 4)
        expected = sha2.big_endian(_joined([sha2.sha256(each) for each in messages]))
        calls.run(count=count, in_place=number == 1).require("digests", expected)


@duty(r"qk_sha256_compress_\w+", f"{EQUALS} in every lane", lengths=BATCHES)
def compress(calls: Calls) -> None:
    for count in _counts(calls):
        states, messages = _items(calls.input("states", 32 * count), 8), _items(calls.input("blocks", 64 * count), 16)
        expected = _joined(list(map(sha2.compress, states, messages)))
        calls.run(count=count).require("states", expected)


@duty(r"qk_sha256_abreast_\w+", f"{EQUALS} in every lane", lengths="1 and 2 blocks, 136 bytes apart")
def abreast(calls: Calls) -> None:
    for count in _counts(calls):
        states, rows = _items(calls.input("states", 32 * count), 8), _items(calls.input("m", 136 * count), 34)
        for size in (1, 2):
            expected = _joined(
                [sha2.absorb(a, sha2.big_endian(b[: 16 * size])) for a, b in zip(states, rows, strict=True)]
            )
            calls.run(stride=136, blocks=size, count=count).require("states", expected)


@duty(r"qk_sha256_chains_\w+", f"{EQUALS} in every lane", lengths=f"1 and 2 steps; {BATCHES}")
def chains(calls: Calls) -> None:
    for count in _counts(calls):
        start, items = calls.input("start", 32), _items(calls.input("chains", 48 * count), 12)
        for steps in (1, 2):
            items = [sha2.chain_step(start, each) for each in items]
            calls.run(count=count, steps=steps).require("chains", _joined(items))


def _columns(words: list[Bits]) -> list[list[Bits]]:
    return [words[lane::4] for lane in range(4)]


def _interleaved(columns: list[list[Bits]]) -> list[Bits]:
    return _joined(list(zip(*columns, strict=True)))


@duty(r"qk_sha256x4_compress_\w+", f"{EQUALS} in every lane")
def compress_four(calls: Calls) -> None:
    states, messages = _columns(calls.input("state", 128)), _columns(calls.input("block", 256))
    expected = _interleaved(list(map(sha2.compress, states, messages)))
    calls.run().require("state", expected)


@duty(r"qk_sha256x4_hash(32|64)_\w+", f"{EQUALS} in every lane")
def hash_four(calls: Calls) -> None:
    messages = _columns(calls.input("m", 128 if "hash32" in calls.function.name else 256))
    expected = _interleaved(list(map(sha2.sha256, messages)))
    for in_place in (False, True):
        calls.run(in_place=in_place).require("digests", expected)


@duty(r"qk_sha256x4_(de)?interleave_\w+", EQUALS, lengths="16 to 80 bytes")
def interleave(calls: Calls) -> None:
    for size in range(16, 96, 16):
        if "deinterleave" in calls.function.name:
            calls.run(len=size).require("m", sha2.big_endian(_joined(_columns(calls.input("columns", 4 * size)))))
        else:
            rows = _items(sha2.big_endian(calls.input("m", 4 * size)), size // 4)
            calls.run(len=size).require("columns", _interleaved(rows))


@duty(r"qk_nh_blocks_\w+", EQUALS, lengths="all")
def nh_blocks(calls: Calls) -> None:
    for count in range(1, 65):
        expected = nh.sums(calls.input("m", 16 * count), calls.input("key", 1072))
        calls.run(blocks=count).require("sums", expected)


@duty(r"qk_nh_chunks_\w+", EQUALS, lengths="1 to 9 chunks")
def nh_chunks(calls: Calls) -> None:
    expected = _joined([nh.sums(each, calls.input("key", 1072)) for each in _items(calls.input("m", 9 * 1024), 256)])
    for count in range(1, 10):
        calls.run(chunks=count).require("sums", expected)
