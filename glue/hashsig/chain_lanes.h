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
    uint8_t order[CHAINS], chain_in[MOST_CHAIN_LANES], steps_left[MOST_CHAIN_LANES] = {0};
    size_t started = 0;
    order_longest_first(order, lengths);
    for (;;) {
        unsigned steps = LAST_STEP + 1;
        for (size_t lane = 0; lane < lanes; lane++) {
            if (steps_left[lane] == 0 && started < CHAINS && lengths[order[started]] > 0) {
                chain_in[lane] = order[started++];
                steps_left[lane] = lengths[chain_in[lane]];
                start_chain(work, lane, chain_in[lane]);
            }
            if (steps_left[lane] > 0 && steps_left[lane] < steps)
                steps = steps_left[lane];
        }
        if (steps > LAST_STEP)
            break;
        advance_lanes(work, lanes, steps);
        for (size_t lane = 0; lane < lanes; lane++) {
            if (steps_left[lane] == steps)
                end_chain(work, lane, chain_in[lane]);
            if (steps_left[lane] > 0)
                steps_left[lane] = (uint8_t)(steps_left[lane] - steps);
        }
    }
    for (; started < CHAINS; started++) { /* these have no step to go */
        start_chain(work, 0, order[started]);
        end_chain(work, 0, order[started]);
    }
}
