"""Vectors for XMSS, from a plain reading of RFC 8391 and SP 800-208 over hashlib: one hash at a time."""

import functools
import hashlib

TYPE_CODES = {10: 1, 16: 2, 20: 3}
CHAIN_STEP, LEAF_NODE, TREE_NODE = range(3)


def fresh(label, size):
    return hashlib.shake_128(f"qkern xmss {label}".encode()).digest(size)


def numbered(number, data):
    return hashlib.sha256(number.to_bytes(32, "big") + data).digest()


def address(*words):
    return bytes(12) + b"".join(word.to_bytes(4, "big") for word in words)


def masked_hash(seed, place, *values):
    """F for one value, and H for two."""
    head = seed[64:] + address(*place)
    key, *masks = (numbered(3, head + part.to_bytes(4, "big")) for part in range(len(values) + 1))
    masked = int.from_bytes(b"".join(values), "big") ^ int.from_bytes(b"".join(masks), "big")
    return numbered(len(values) - 1, key + masked.to_bytes(32 * len(values), "big"))


def chain(seed, leaf, number, steps):
    value = numbered(4, seed[:32] + seed[64:] + address(CHAIN_STEP, leaf, number, 0, 0))
    for step in range(steps):
        value = masked_hash(seed, (CHAIN_STEP, leaf, number, step), value)
    return value


def rows(seed, purpose, owner, nodes):
    """From these nodes up to their root."""
    found = [nodes]
    while len(nodes) > 1:
        pairs = [nodes[i : i + 2] for i in range(0, len(nodes), 2)]
        z = len(found) - 1
        nodes = [masked_hash(seed, (purpose, owner, z, i), *two) if two[1:] else two[0] for i, two in enumerate(pairs)]
        found.append(nodes)
    return found


def leaf_of(seed, index):
    return rows(seed, LEAF_NODE, index, [chain(seed, index, i, 15) for i in range(67)])[-1][0]


@functools.cache
def whole_tree(seed):
    return rows(seed, TREE_NODE, 0, [leaf_of(seed, index) for index in range(2**10)])


def signed(seed, index, path, msg):
    """The public key under which this path is the right one, and the signature."""
    root = leaf_of(seed, index)
    for z, other in enumerate(path):
        pair = (other, root) if index >> z & 1 else (root, other)
        root = masked_hash(seed, (TREE_NODE, 0, z, index >> z + 1), *pair)
    r = numbered(3, seed[32:64] + index.to_bytes(32, "big"))
    digits = numbered(2, r + root + index.to_bytes(32, "big") + msg).hex()
    digits += f"{sum(15 - int(digit, 16) for digit in digits):03x}"
    values = [chain(seed, index, i, int(digit, 16)) for i, digit in enumerate(digits)]
    pk = TYPE_CODES[len(path)].to_bytes(4, "big") + root + seed[64:]
    return pk, index.to_bytes(4, "big") + r + b"".join(values + path)


def signatures():
    seed = fresh("seed", 96)
    for index, length in [(21, 0), (1023, 150)]:
        path = [row[index >> z ^ 1] for z, row in enumerate(whole_tree(seed)[:-1])]
        msg = fresh(f"message {index}", length)
        pk, sig = signed(seed, index, path, msg)
        yield {"seed": seed, "pk": pk, "counter": index, "msg": msg, "sig": sig}


def verdicts():
    """One real leaf under a random path. The last leaf is beyond its tree, but all else about it is right."""
    for height, index in [(10, 682), (16, 2**16 - 1), (20, 0xABCDE), (10, 1024)]:
        path, msg = [fresh(f"path {height} {z}", 32) for z in range(height)], fresh(f"message {height}", 33)
        pk, sig = signed(fresh(f"seed {height}", 96), index, path, msg)
        yield {"pk": pk, "msg": msg, "sig": sig, "ok": int(index < 2**height)}


SETS = {"xmss": signatures, "xmss_verify": verdicts}
