/* The checks of the vector sets for SHA-256 and SHA-512. The variant is the size of the digest. */
#include "vector_sets.h"

enum { LONGEST_AT_ONCE = 100000000 };

typedef union {
    qk_sha256_state narrow;
    qk_sha512_state wide;
} either_state;

#define EITHER(step, state, ...) \
    (size == 32 ? qk_sha256_##step(&(state).narrow, ##__VA_ARGS__) : qk_sha512_##step(&(state).wide, ##__VA_ARGS__))

static void hash(int size, uint8_t *digest, const uint8_t *m, size_t len)
{
    (size == 32 ? qk_sha256 : qk_sha512)(digest, m, len);
}

static uint8_t *repeated(const field *pattern, size_t len)
{
    uint8_t *m = zero_bytes(len);
    for (size_t i = 0; i < len; i++)
        m[i] = pattern->bytes[i % pattern->len];
    return m;
}

static const char *check_gigabytes(const field *pattern, uint64_t len, const field *expected, int size)
{
    size_t piece = ((1 << 20) / pattern->len + 1) * pattern->len;
    uint8_t digest[64];
    either_state state;
    if (!with_long_cases)
        return long_case;
    const uint8_t *m = repeated(pattern, piece);
    EITHER(init, state);
    for (; len > piece; len -= piece)
        EITHER(update, state, m, piece);
    EITHER(update, state, m, (size_t)len);
    EITHER(final, state, digest);
    return holds(expected, digest) ? NULL : "wrong digest";
}

static const char *check_every_lane(const uint8_t *m, size_t len, const field *expected)
{
    size_t count = len < 2000 ? 17 : 1;
    uint8_t *copies = zero_bytes(count * len), *digests = zero_bytes(count * 32);
    for (size_t i = 0; i < count; i++)
        memcpy(copies + i * len, m, len);
    qk_sha256_many(digests, copies, len, count);
    for (size_t i = 0; i < count; i++)
        if (!holds(expected, digests + 32 * i))
            return "wrong digest among many";
    return NULL;
}

/* The message is msg, repeated and cut to the length. */
const char *check_sha2(const field *f, int size)
{
    const field *pattern = &f[0], *expected = &f[2];
    if (f[1].number > 0 && pattern->len == 0)
        return "malformed: msg is empty, but length is not 0";
    if (f[1].number > LONGEST_AT_ONCE)
        return check_gigabytes(pattern, f[1].number, expected, size);
    size_t len = (size_t)f[1].number;
    uint8_t *m = repeated(pattern, len), digest[64], in_pieces[64];
    either_state state;
    hash(size, digest, m, len);
    if (!holds(expected, digest))
        return "wrong digest";
    EITHER(init, state);
    EITHER(update, state, m, len / 3);
    EITHER(update, state, m + len / 3, len - len / 3);
    EITHER(final, state, in_pieces);
    if (!holds(expected, in_pieces))
        return "wrong digest for the message in pieces";
    return size == 32 ? check_every_lane(m, len, expected) : NULL;
}

/* One checkpoint of NIST's Monte Carlo test: a thousand times, hash the last three values, which start as the seed.
 * In the alternate test, `length` is not 0, and the three are cut or padded with zeros to that length. */
const char *check_sha2_monte(const field *f, int size)
{
    const field *seed = &f[0];
    size_t cut = (size_t)f[1].number, len = 3 * seed->len;
    uint8_t *m = zero_bytes(len + cut + (size_t)3 * 64), digest[64];
    for (size_t i = 0; i < 3; i++)
        memcpy(m + i * seed->len, seed->bytes, seed->len);
    for (int i = 0; i < 1000; i++) {
        size_t oldest = i < 3 ? seed->len : (size_t)size;
        hash(size, digest, m, cut > 0 ? cut : len);
        memmove(m, m + oldest, len - oldest);
        memset(m + len - oldest, 0, oldest);
        memcpy(m + len - oldest, digest, (size_t)size);
        len += (size_t)size - oldest;
    }
    return holds(&f[2], digest) ? NULL : "wrong digest";
}
