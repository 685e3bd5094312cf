#include "signers.h"

#include <string.h>

static struct signer signers[64];

const struct signer *first_signer(const struct job *job)
{
    static bool made;

    for (size_t i = 0; !made && i < COUNT(signers); i++) {
        uint8_t seed[32];

        memcpy(seed, job->key, sizeof seed);
        seed[0] = (uint8_t)i;
        make_signer(&signers[i], seed, job);
    }
    made = true;
    return signers;
}

const struct signer *next_signer(const struct job *job)
{
    static size_t turn;

    return first_signer(job) + turn++ % COUNT(signers);
}
