/* crypto_hash, which is SHA-512, and its variant SHA-256. */
#include "nacl_calls.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_hash_sha512(unsigned char *h, const unsigned char *m, unsigned long long mlen)
{
    if (!fits(mlen))
        return -1;
    qk_sha512(h, m, (size_t)mlen);
    return 0;
}

int crypto_hash_sha256(unsigned char *h, const unsigned char *m, unsigned long long mlen)
{
    if (!fits(mlen))
        return -1;
    qk_sha256(h, m, (size_t)mlen);
    return 0;
}
