/* The transcript that the others must match: libsodium's, and ref/'s for the two ciphers that libsodium lacks. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <sodium.h>
#include <string.h>

#include "nacl_families.h"
#include "ref/ref.h"

#define REDUCED_CHACHA(rounds)                                                                                         \
    enum { crypto_stream_chacha##rounds##_KEYBYTES = 32, crypto_stream_chacha##rounds##_NONCEBYTES = 8 };              \
    static int crypto_stream_chacha##rounds##_xor(byte *c, const byte *m, length len, const byte *n, const byte *k)    \
    {                                                                                                                  \
        byte position[16] = {0};                                                                                       \
        memcpy(position + 8, n, 8);                                                                                    \
        qk_chacha_xor_ref(c, m, len, k, position, rounds);                                                             \
        return 0;                                                                                                      \
    }                                                                                                                  \
    static int crypto_stream_chacha##rounds(byte *c, length len, const byte *n, const byte *k)                         \
    {                                                                                                                  \
        return crypto_stream_chacha##rounds##_xor(c, memset(c, 0, len), len, n, k);                                    \
    }

REDUCED_CHACHA(8)
REDUCED_CHACHA(12)

static void seeded_bytes(void *const out, const size_t len)
{
    draw(out, len);
}

int main(void)
{
    static randombytes_implementation seeded = {.buf = seeded_bytes};
    if (randombytes_set_implementation(&seeded) != 0 || sodium_init() < 0)
        return 1;
    exercise_nacl();
    EXERCISE_stream(crypto_stream_chacha8);
    EXERCISE_stream(crypto_stream_chacha12);
    EXERCISE_aead(crypto_aead_chacha20poly1305_ietf);
    return 0;
}
