/* The public SHA-256 of many messages of one length. */
#include "guard.h"
#include "qkern.h"
#include "sha256.h"
#include "sha256_kernels.h"

/* One message for each lane, of any length. All are read before a digest is written. */
static void hash_abreast(uint8_t *digests, const uint8_t *m, size_t len, size_t lanes)
{
    uint32_t states[8 * QK_SHA256_MOST_LANES];
    uint8_t padded[128 * QK_SHA256_MOST_LANES];
    size_t waiting = len % 64, stride = waiting < 56 ? 64 : 128;
    memset(padded, 0, lanes * stride);
    for (size_t i = 0; i < lanes; i++) {
        uint8_t *last = padded + i * stride;
        sha256_start(states + 8 * i);
        if (waiting > 0)
            memcpy(last, m + (i + 1) * len - waiting, waiting);
        last[waiting] = 0x80;
        store64(last + stride - 8, reverse64(8 * (uint64_t)len));
    }
    if (len >= 64)
        SHA256_KERNEL(lanes, qk_sha256_abreast)(states, m, len, len / 64, lanes);
    SHA256_KERNEL(lanes, qk_sha256_abreast)(states, padded, stride, stride / 64, lanes);
    for (size_t i = 0; i < lanes; i++)
        sha256_digest(digests + 32 * i, states + 8 * i);
    wipe(padded, lanes * stride);
    wipe(states, lanes * 32);
}

/* What the kernels for 32 and 64 bytes leave. */
static void hash_rest(uint8_t *digests, const uint8_t *m, size_t len, size_t count, size_t lanes)
{
    size_t i = 0;
    for (; count - i >= lanes; i += lanes)
        hash_abreast(digests + 32 * i, len > 0 ? m + len * i : m, len, lanes);
    for (; i < count; i++)
        qk_sha256(digests + 32 * i, len > 0 ? m + len * i : m, len);
}

INLINE int too_large(size_t size, size_t count)
{
    return RARELY((size | count) >> 4 * sizeof size) && count > 0 && size > SIZE_MAX / count;
}

int qk_sha256_many(uint8_t *digests, const uint8_t *m, size_t len, size_t count)
{
    size_t lanes = SHA256_LANES(), done = len == 32 || len == 64 ? count & -lanes : 0;
    if (too_large(len, count) || count > SIZE_MAX / 32)
        return -1;
    if (overlap(digests, 32 * count, m, len * count) && (digests != m || len < 32))
        return -1;
    if (done > 0 && len == 32)
        SHA256_KERNEL(lanes, qk_sha256_hash32)(digests, m, done);
    else if (done > 0)
        SHA256_KERNEL(lanes, qk_sha256_hash64)(digests, m, done);
    if (done < count)
        hash_rest(digests + 32 * done, done > 0 ? m + len * done : m, len, count - done, lanes);
    return 0;
}
