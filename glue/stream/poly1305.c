/* The public Poly1305, in one call and in pieces. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"

void qk_poly1305(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    KERNEL(qk_poly1305_mac, tag, m, len, key);
}

int qk_poly1305_verify(const uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    uint8_t right[16];
    KERNEL(qk_poly1305_mac, right, m, len, key);
    return check_tag(right, tag);
}

void qk_poly1305_init(qk_poly1305_state *state, const uint8_t key[32])
{
    KERNEL(qk_poly1305_expand, state->powers, key);
    memcpy(state->pad, key + 16, 16);
    memset(state->sum, 0, sizeof state->sum);
    state->waiting = 0;
}

static void absorb(qk_poly1305_state *state, const uint8_t *m, size_t len)
{
    KERNEL(qk_poly1305_absorb, state->sum, m, len, state->powers);
}

/* Small pieces gather in the buffer, so that they share one call of the kernel. */
void qk_poly1305_update(qk_poly1305_state *state, const uint8_t *m, size_t len)
{
    size_t room = sizeof state->buffer - state->waiting;
    if (len >= room) {
        if (state->waiting > 0) {
            size_t fill = -state->waiting % 16;
            memcpy(state->buffer + state->waiting, m, fill);
            absorb(state, state->buffer, state->waiting + fill);
            state->waiting = 0;
            m += fill;
            len -= fill;
        }
        absorb(state, m, len - len % 16);
        m += len - len % 16;
        len %= 16;
    }
    if (len > 0)
        memcpy(state->buffer + state->waiting, m, len);
    state->waiting += (uint32_t)len;
}

void qk_poly1305_final(qk_poly1305_state *state, uint8_t tag[16])
{
    uint64_t carry = 0;
    absorb(state, state->buffer, state->waiting);
    for (size_t i = 0; i < 4; i++) {
        carry += (uint64_t)state->sum[i] + load32(state->pad + 4 * i);
        store32(tag + 4 * i, (uint32_t)carry);
        carry >>= 32;
    }
    wipe(state, sizeof *state);
}
