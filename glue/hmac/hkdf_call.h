/* HKDF (RFC 5869), written once for both hashes. The includer defines HASH_BYTES, and the names HKDF, MAC and HMAC(step). */
#include "glue/core/guard.h"
#include "qkern.h"

int HKDF(uint8_t *out, size_t outlen, const uint8_t *secret, size_t secretlen, const uint8_t *salt, size_t saltlen,
         const uint8_t *info, size_t infolen)
{
    uint8_t block[HASH_BYTES];
    HMAC(state) keyed, state;
    if (outlen > (size_t)255 * HASH_BYTES || overlap(out, outlen, info, infolen))
        return -1;

    /* Extract. HMAC pads its key with zeros, so an empty salt is the RFC's default. */
    MAC(block, secret, secretlen, salt, saltlen);
    HMAC(init)(&keyed, block, sizeof block);

    /* Expand. */
    for (size_t done = 0; done < outlen; done += HASH_BYTES) {
        uint8_t number = (uint8_t)(done / HASH_BYTES + 1);
        memcpy(&state, &keyed, sizeof state);
        HMAC(update)(&state, block, done > 0 ? sizeof block : 0);
        HMAC(update)(&state, info, infolen);
        HMAC(update)(&state, &number, 1);
        HMAC(final)(&state, block);
        memcpy(out + done, block, outlen - done < HASH_BYTES ? outlen - done : HASH_BYTES);
    }
    wipe(block, sizeof block);
    wipe(&keyed, sizeof keyed);
    return 0;
}
