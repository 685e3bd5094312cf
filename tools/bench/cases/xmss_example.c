#include "xmss_example.h"

#include "glue/xmss/xmss.h"
#include "xmss_example.inc"

struct xmss_signer *example_xmss_signer(void)
{
    static struct xmss_signer signer;
    static bool ready;

    if (!ready) {
        for (size_t i = 0; i < sizeof signer.seed; i++)
            signer.seed[i] = (uint8_t)i;
        memcpy(signer.tree, example_xmss_pub + PUB_SEED, NODE_BYTES);
        memcpy(signer.tree + xmss_node_offset(10, 10, 0), example_xmss_pub + PUB_ROOT, NODE_BYTES);
        for (unsigned z = 0; z < 10; z++)
            memcpy(signer.tree + xmss_node_offset(10, z, 1), example_xmss_signature + SIG_PATH + (size_t)NODE_BYTES * z,
                   NODE_BYTES);
    }
    ready = true;
    return &signer;
}
