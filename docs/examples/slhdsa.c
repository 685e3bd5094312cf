/* Signs a message with SLH-DSA-SHA2-128f, and verifies it. */
#include <qkern.h>
#include <stdio.h>
#include <sys/random.h>

int main(void)
{
    static const uint8_t m[] = "firmware 1.4", context[] = "example.org updates";
    static uint8_t sig[QK_SLHDSA128F_BYTES];
    uint8_t seed[48], hedge[16], pub[32], secret[64];
    if (getentropy(seed, sizeof seed) != 0 || getentropy(hedge, sizeof hedge) != 0)
        return 1;
    qk_slhdsa128f_keypair(pub, secret, seed);
    qk_wipe(seed, sizeof seed);

    int refused = qk_slhdsa128f_sign(sig, m, sizeof m - 1, context, sizeof context - 1, hedge, secret);
    qk_wipe(secret, sizeof secret);
    if (refused || qk_slhdsa128f_verify(sig, m, sizeof m - 1, context, sizeof context - 1, pub) != 0)
        return 1;
    puts("verified");
    return 0;
}
