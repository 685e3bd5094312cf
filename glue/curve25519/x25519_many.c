/* The public X25519 for many exchanges. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"

/* Eight lanes take the time of between two and three single exchanges. */
enum { FEWEST_IN_LANES = 3 };

/* The spare lanes work on zeros. */
OWN_FRAME void fewer_than_eight(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers, size_t n)
{
    uint8_t scalars[256] = {0}, points[256] = {0};
    memcpy(scalars, secrets, 32 * n);
    memcpy(points, peers, 32 * n);
    KERNEL(qk_x25519_eight, scalars, scalars, points);
    memcpy(shared, scalars, 32 * n);
    wipe(scalars, sizeof scalars);
    wipe(points, sizeof points);
}

static void exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers, size_t n)
{
    size_t i = 0;
    if (LANES(VARIANT_FOR(qk_x25519_eight, n)) == 8) {
        for (; n - i >= 8; i += 8)
            KERNEL(qk_x25519_eight, shared + 32 * i, secrets + 32 * i, peers + 32 * i);
        if (n - i >= FEWEST_IN_LANES) {
            fewer_than_eight(shared + 32 * i, secrets + 32 * i, peers + 32 * i, n - i);
            return;
        }
    }
    for (; i < n; i++)
        KERNEL(qk_x25519_scalarmult, shared + 32 * i, secrets + 32 * i, peers + 32 * i);
}

int qk_x25519_many(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers, size_t n)
{
    static const uint8_t zeros[32];
    if (n > SIZE_MAX / 32 || partial_overlap(shared, secrets, 32 * n) || partial_overlap(shared, peers, 32 * n))
        return -1;
    exchange(shared, secrets, peers, n);
    int result = 0;
    for (size_t i = 0; i < n; i++)
        result |= ~verdict(difference(shared + 32 * i, zeros, 32));
    return result;
}
