/* Runs Winternitz chains of unequal lengths in full lanes, for SLH-DSA and XMSS. The includer first defines CHAINS,
 * MOST_CHAIN_LANES, the type `chain_work`, and on it:
 *
 *     start_chain(work, lane, chain)      puts the chain into the lane
 *     advance_lanes(work, lanes, steps)   takes every lane so many steps further, the idle ones too
 *     end_chain(work, lane, chain)        takes the chain's value out of the lane
 */
#include "winternitz.h"

/* A counting sort. */
static void order_longest_first(uint8_t order[CHAINS], const uint8_t lengths[CHAINS])
{
    uint8_t place[LAST_STEP + 2] = {0};
    for (size_t i = 0; i < CHAINS; i++)
        place[LAST_STEP - lengths[i] + 1]++;
    for (size_t i = 1; i <= LAST_STEP; i++)
        place[i] += place[i - 1];
    for (size_t i = 0; i < CHAINS; i++)
        order[place[LAST_STEP - lengths[i]]++] = (uint8_t)i;
}

/* A lane takes the next chain as soon as its own has ended, and as the short chains come last, all lanes run dry at
 * nearly the same step. The lengths decide branches. */
static void run_chains(chain_work *work, size_t lanes, const uint8_t lengths[CHAINS])
{
    uint8_t order[CHAINS], chain_in[MOST_CHAIN_LANES];
    uint32_t due[MOST_CHAIN_LANES], now = 0; /* the step at which a lane's chain ends, times 256, plus the lane */
    order_longest_first(order, lengths);
    for (size_t lane = 0; lane < lanes; lane++) {
        chain_in[lane] = order[lane];
        due[lane] = 256U * lengths[order[lane]] + (uint32_t)lane;
        start_chain(work, lane, order[lane]);
    }
    for (size_t next = lanes; next < lanes + CHAINS; next++) {
        uint32_t first = UINT32_MAX;
        for (size_t lane = 0; lane < lanes; lane++)
            first = due[lane] < first ? due[lane] : first;
        if (first / 256 > now)
            advance_lanes(work, lanes, first / 256 - now);
        now = first / 256;

        size_t lane = first % 256;
        end_chain(work, lane, chain_in[lane]);
        due[lane] = UINT32_MAX;
        if (next < CHAINS) {
            chain_in[lane] = order[next];
            due[lane] = first + 256U * lengths[order[next]];
            start_chain(work, lane, order[next]);
        }
    }
}
