/* Linked with --wrap, this spoils the vector back end in three ways that the benchmark must notice. */
#include <string.h>

#include "qkern.h"

__typeof__(qk_poly1305) real_poly1305 __asm__("__real_qk_poly1305"), bad_poly1305 __asm__("__wrap_qk_poly1305");
__typeof__(qk_salsa208_xor) real_salsa __asm__("__real_qk_salsa208_xor"), bad_salsa __asm__("__wrap_qk_salsa208_xor");
__typeof__(qk_secretbox_open) real_open __asm__("__real_qk_secretbox_open");
__typeof__(qk_secretbox_open) bad_open __asm__("__wrap_qk_secretbox_open");

static int spoilt(void) { return strcmp(qk_backend(), "ref") != 0; }

/* One bit at one length. */
void bad_poly1305(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    real_poly1305(tag, m, len, key);
    tag[15] ^= spoilt() && len == 777;
}

/* At a length that the checksum does not cover. */
int bad_salsa(uint8_t *out, const uint8_t *in, size_t len, const uint8_t nonce[8], uint64_t counter,
              const uint8_t key[32])
{
    return real_salsa(out, in, len - (spoilt() && len == 3000), nonce, counter, key);
}

/* Any tag will do. */
int bad_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t nonce[24],
             const uint8_t key[32])
{
    const int status = real_open(m, c, len, tag, nonce, key);

    return spoilt() ? 0 : status;
}
