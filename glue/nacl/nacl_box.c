/* crypto_box: a secretbox under a key from X25519. */
#include "nacl_padding.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_box_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(sk, 32);
    qk_x25519_base(pk, sk);
    return 0;
}

int crypto_box_beforenm(unsigned char *k, const unsigned char *pk, const unsigned char *sk)
{
    return qk_box_key(k, sk, pk);
}

int crypto_box_afternm(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                       const unsigned char *k)
{
    return seal_padded(c, m, mlen, n, k);
}

int crypto_box_open_afternm(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                            const unsigned char *k)
{
    return open_padded(m, c, clen, n, k);
}

int crypto_box(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
               const unsigned char *pk, const unsigned char *sk)
{
    uint8_t k[32];
    int result = qk_box_key(k, sk, pk) == 0 ? seal_padded(c, m, mlen, n, k) : -1;
    qk_wipe(k, sizeof k);
    return result;
}

int crypto_box_open(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                    const unsigned char *pk, const unsigned char *sk)
{
    uint8_t k[32];
    int result = qk_box_key(k, sk, pk) == 0 ? open_padded(m, c, clen, n, k) : -1;
    qk_wipe(k, sizeof k);
    return result;
}
