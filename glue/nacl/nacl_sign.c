/* crypto_sign: Ed25519, with the signature in front of the message. As in libsodium, a length need not be asked for. */
#include "nacl_calls.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(sk, 32);
    qk_ed25519_keypair(pk, sk, sk);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                const unsigned char *sk)
{
    uint8_t secret[64]; /* sk may lie where the message goes */
    if (mlen > SIZE_MAX - 64)
        return -1;
    memcpy(secret, sk, sizeof secret);
    if (mlen > 0)
        memmove(sm + 64, m, (size_t)mlen);
    qk_ed25519_sign(sm, sm + 64, (size_t)mlen, secret);
    qk_wipe(secret, sizeof secret);
    if (smlen != NULL)
        *smlen = mlen + 64;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm, unsigned long long smlen,
                     const unsigned char *pk)
{
    int possible = smlen >= 64 && fits(smlen);
    size_t len = possible ? (size_t)smlen - 64 : 0;
    int result = possible ? qk_ed25519_verify(sm, sm + 64, len, pk) : -1;
    if (m != NULL && result == 0)
        memmove(m, sm + 64, len);
    else if (m != NULL)
        qk_wipe(m, len);
    if (mlen != NULL)
        *mlen = result == 0 ? len : 0;
    return result;
}
