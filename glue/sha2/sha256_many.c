/* The public SHA-256 of many messages of one length. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"
#include "sha256.h"

#ifdef __GNUC__
#define OUT_OF_LINE static __attribute__((noinline))
#else
#define OUT_OF_LINE static
#endif

/* One message for each lane, of any length. All are read before a digest is written. */
static void hash_abreast(uint8_t *digests, const uint8_t *m, size_t len, size_t variant)
{
    uint32_t states[8 * QK_SHA256_MOST_LANES];
    uint8_t padded[128 * QK_SHA256_MOST_LANES];
    size_t lanes = LANES(variant), waiting = len % 64, stride = waiting < 56 ? 64 : 128;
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
        KERNEL_OF(variant, qk_sha256_abreast, states, m, len, len / 64, lanes);
    KERNEL_OF(variant, qk_sha256_abreast, states, padded, stride, stride / 64, lanes);
    for (size_t i = 0; i < lanes; i++)
        sha256_digest(digests + 32 * i, states + 8 * i);
    wipe(padded, lanes * stride);
    wipe(states, lanes * 32);
}

/* The kernels for 32 and 64 bytes pad by themselves. */
INLINE int has_own_kernel(size_t len)
{
    return len == 32 || len == 64;
}

INLINE void hash_by_own_kernel(uint8_t *digests, const uint8_t *m, size_t len, size_t count, size_t variant)
{
    if (len == 32)
        KERNEL_OF(variant, qk_sha256_hash32, digests, m, count);
    else
        KERNEL_OF(variant, qk_sha256_hash64, digests, m, count);
}

/* The widest kernel first, and narrower ones for what it leaves. Out of line, to spare the common call this frame. */
OUT_OF_LINE void hash_any(uint8_t *digests, const uint8_t *m, size_t len, size_t count)
{
    for (size_t i = 0, done = 0; i < count; i += done) {
        size_t variant = VARIANT_FOR(qk_sha256_compress, count - i), whole = (count - i) & -LANES(variant);
        const uint8_t *next = len > 0 ? m + len * i : m;
        if (whole > 0 && has_own_kernel(len)) {
            done = whole;
            hash_by_own_kernel(digests + 32 * i, next, len, done, variant);
        } else if (whole > 0 && LANES(variant) > 1) {
            done = LANES(variant);
            hash_abreast(digests + 32 * i, next, len, variant);
        } else {
            done = 1;
            qk_sha256(digests + 32 * i, next, len);
        }
    }
}

INLINE int too_large(size_t size, size_t count)
{
    return RARELY((size | count) >> 4 * sizeof size) && count > 0 && size > SIZE_MAX / count;
}

int qk_sha256_many(uint8_t *digests, const uint8_t *m, size_t len, size_t count)
{
    if (too_large(len, count) || too_large(32, count))
        return -1;
    if ((digests != m || len < 32) && overlap(digests, 32 * count, m, len * count))
        return -1;
    size_t variant = VARIANT_FOR(qk_sha256_compress, count), lanes = LANES(variant);
    if (RARELY(!has_own_kernel(len) || count == 0 || (count & (lanes - 1)) != 0))
        hash_any(digests, m, len, count);
    else
        hash_by_own_kernel(digests, m, len, count, variant);
    return 0;
}
