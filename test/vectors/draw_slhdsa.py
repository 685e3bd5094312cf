"""Vectors for SLH-DSA, from a plain reading of FIPS 205 over hashlib: one hash at a time, whole trees in lists."""

import functools
import hashlib
import hmac
import itertools

PARAMETERS = {"128s": (7, 9, 14, 12), "128f": (22, 3, 33, 6)}  # d, h', k, a
WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS, WOTS_PRF, FORS_PRF = range(7)


def fresh(label, size):
    return hashlib.shake_128(f"qkern slhdsa {label}".encode()).digest(size)


def hasher(seed, layer, tree, kind, leaf):
    head = seed[32:48] + bytes(48) + bytes([layer]) + tree.to_bytes(8, "big") + bytes([kind]) + leaf.to_bytes(4, "big")
    return lambda a, b, data: hashlib.sha256(head + (a << 32 | b).to_bytes(8, "big") + data).digest()[:16]


def root_and_path(join, nodes, first, chosen):
    path, height = b"", 0
    while len(nodes) > 1:
        path += nodes[chosen >> height ^ 1]
        height += 1
        nodes = [join(height, (first >> height) + i // 2, nodes[i] + nodes[i + 1]) for i in range(0, len(nodes), 2)]
    return nodes[0], path


@functools.cache
def one_time_keys(seed, height, layer, tree):
    """For each leaf, its 35 whole chains."""
    keys = []
    for leaf in range(2**height):
        secret, step = (hasher(seed, layer, tree, kind, leaf) for kind in (WOTS_PRF, WOTS_HASH))
        keys.append([[secret(i, 0, seed[:16])] for i in range(35)])
        for i, chain in enumerate(keys[-1]):
            for j in range(15):
                chain.append(step(i, j, chain[j]))
    return keys


def sign_in_tree(seed, height, layer, tree, leaf, node):
    keys = one_time_keys(seed, height, layer, tree)
    leaves = [hasher(seed, layer, tree, WOTS_PK, n)(0, 0, b"".join(c[15] for c in key)) for n, key in enumerate(keys)]
    digits = node.hex() + f"{sum(15 - int(digit, 16) for digit in node.hex()):03x}"
    root, path = root_and_path(hasher(seed, layer, tree, TREE, 0), leaves, 0, leaf)
    return root, b"".join(chain[int(digit, 16)] for chain, digit in zip(keys[leaf], digits, strict=True)) + path


def secret_key(name, seed):
    layers, height, _, _ = PARAMETERS[name]
    return seed + sign_in_tree(seed, height, layers - 1, 0, 0, bytes(16))[0]


def sign(name, sk, ctx, rnd, msg):
    layers, height, k, a = PARAMETERS[name]
    seed, framed = sk[:48], bytes([0, len(ctx)]) + ctx + msg
    sig = hmac.digest(sk[16:32], (rnd or sk[32:48]) + framed, "sha256")[:16]
    inner = sig + sk[32:48] + hashlib.sha256(sig + sk[32:] + framed).digest()
    digest = b"".join(hashlib.sha256(inner + i.to_bytes(4, "big")).digest() for i in range(2))
    numbers = []
    for bits in k * a, (layers - 1) * height, height:
        size = (bits + 7) // 8
        numbers.append(int.from_bytes(digest[:size], "big"))
        digest = digest[size:]
    choices, tree, leaf = numbers[0] >> (-k * a % 8), numbers[1] % 2 ** ((layers - 1) * height), numbers[2] % 2**height

    secret, join, gather = (hasher(seed, 0, tree, kind, leaf) for kind in (FORS_PRF, FORS_TREE, FORS_ROOTS))
    roots = b""
    for i in range(k):
        chosen = (choices >> a * (k - 1 - i)) % 2**a
        leaves = [join(0, n, secret(0, n, seed[:16])) for n in range(i << a, (i + 1) << a)]
        root, path = root_and_path(join, leaves, i << a, chosen)
        sig += secret(0, (i << a) + chosen, seed[:16]) + path
        roots += root
    node = gather(0, 0, roots)
    for layer in range(layers):
        node, part = sign_in_tree(seed, height, layer, tree, leaf, node)
        sig += part
        tree, leaf = divmod(tree, 2**height)
    one_time_keys.cache_clear()
    return sig


@functools.cache
def signed(name, number):
    if number == 0:
        seed, ctx, rnd, msg = bytes(range(48)), b"", b"", b"abc"
    else:
        sizes = 48, [0, 255, 1][number % 3], 16 * (number % 2), [200, 0, 5][number % 3]
        seed, ctx, rnd, msg = (fresh((name, number, part), size) for part, size in enumerate(sizes))
    sk = secret_key(name, seed)
    return {"sk": sk, "ctx": ctx, "rnd": rnd, "msg": msg}, sign(name, sk, ctx, rnd, msg)


def keys(name):
    sk = signed(name, 0)[0]["sk"]
    yield {"seed": sk[:48], "pk": sk[32:]}


def signatures(name, numbers):
    for number in numbers:
        inputs, sig = signed(name, number)
        yield {**inputs, "r": sig[:16], "sigsha256": hashlib.sha256(sig).digest()}


def verdicts(name):
    inputs, sig = signed(name, 0)
    for ctx, msg, ok in (b"", b"abc", 1), (b"a", b"bc", 0):
        yield {"pk": inputs["sk"][32:], "ctx": ctx, "msg": msg, "sig": sig, "ok": ok}


SETS = {
    "slhdsa_128s_keygen": lambda: keys("128s"),
    "slhdsa_128f_keygen": lambda: keys("128f"),
    "slhdsa_128s": lambda: signatures("128s", [0]),
    "slhdsa_128f": lambda: signatures("128f", [1, 0, 2, 3]),
    "slhdsa_128s_verify": lambda: verdicts("128s"),
    "slhdsa_128f_verify": lambda: itertools.islice(verdicts("128f"), 1),
}
