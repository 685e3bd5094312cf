#include "signers.h"

#include <string.h>

#include "qkern.h"

static struct signer signers[64];

const struct signer *first_signer(const struct job *job)
{
    static bool made;

    for (size_t i = 0; !made && i < COUNT(signers); i++) {
        uint8_t seed[32];

        memcpy(seed, job->key, sizeof seed);
        seed[0] = (uint8_t)i;
        qk_ed25519_keypair(signers[i].pub, signers[i].secret, seed);
        qk_ed25519_sign(signers[i].signature, job->in, job->len, signers[i].secret);
    }
    made = true;
    return signers;
}

const struct signer *next_signer(const struct job *job)
{
    static size_t turn;

    return first_signer(job) + turn++ % COUNT(signers);
}
