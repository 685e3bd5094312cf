/* crypto_hash, for the hash that api.h names. */
#include <api.h>
#include <crypto_hash.h>

#include "glue/nacl/nacl_calls.h"

int crypto_hash(unsigned char *h, const unsigned char *m, unsigned long long mlen)
{
    if (!fits(mlen))
        return -1;
    QKERN_FUNCTION(h, m, (size_t)mlen);
    return 0;
}
