/* The 67 chains of one leaf, of which a signer walks the first parts and a verifier the rest. */
#include "xmss.h"

enum { MOST_CHAIN_LANES = BATCH };

typedef struct {
    xmss_lanes *lanes;
    xmss_node *values;
    const xmss_seeds *seeds;
    const uint8_t *from;
    uint32_t leaf;
} chain_work;

static void start_chain(chain_work *work, size_t lane, uint32_t chain)
{
    work->lanes->values[lane] = work->values[chain];
    qk_xmss_aim_lane(work->lanes, lane, work->leaf, chain, work->from[chain]);
}

static void advance_lanes(chain_work *work, size_t lanes, unsigned steps)
{
    qk_xmss_advance(work->lanes, lanes, work->seeds, steps);
}

static void end_chain(chain_work *work, size_t lane, uint32_t chain)
{
    work->values[chain] = work->lanes->values[lane];
}

#include "glue/hashsig/chain_lanes.h"

void qk_xmss_walk(xmss_node values[CHAINS], const xmss_seeds *seeds, uint32_t leaf, const uint8_t from[CHAINS],
                  const uint8_t to[CHAINS])
{
    xmss_lanes lanes;
    uint8_t lengths[CHAINS];
    size_t count = qk_sha256_lanes(BATCH);
    for (size_t i = 0; i < CHAINS; i++)
        lengths[i] = (uint8_t)(to[i] - from[i]);
    qk_xmss_clear_lanes(&lanes, count);
    run_chains(&(chain_work){&lanes, values, seeds, from, leaf}, count, lengths);
}
