/* crypto_onetimeauth: Poly1305. */
#include "nacl_calls.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_onetimeauth(unsigned char *a, const unsigned char *m, unsigned long long mlen, const unsigned char *k)
{
    if (!fits(mlen))
        return -1;
    qk_poly1305(a, m, (size_t)mlen, k);
    return 0;
}

int crypto_onetimeauth_verify(const unsigned char *a, const unsigned char *m, unsigned long long mlen,
                              const unsigned char *k)
{
    return fits(mlen) ? qk_poly1305_verify(a, m, (size_t)mlen, k) : -1;
}
