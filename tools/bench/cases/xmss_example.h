/* The XMSS key of height 10 from the seed 00 01 .. 5f, and its signature on "abc" with index 0. Key generation is too
 * slow for the model, so they are kept in a .hex file: the public key on the first line, then the signature. */
#ifndef BENCH_XMSS_EXAMPLE_H
#define BENCH_XMSS_EXAMPLE_H

#include "job.h"

extern const uint8_t example_xmss_pub[], example_xmss_signature[];

/* The tree has at least what index 0 needs. */
struct xmss_signer {
    uint8_t seed[96], tree[QK_XMSS_TREE_BYTES(10)];
};

struct xmss_signer *example_xmss_signer(void);

#endif
