/* The library's levels and the peers as one list, and the checks that each must pass before it is timed. */
#ifndef BENCH_IMPLEMENTATION_H
#define BENCH_IMPLEMENTATION_H

#include "peers/peer.h"
#include "cases/primitives.h"

#define MOST_IMPLEMENTATIONS 24
#define MOST_ROUTES 2

struct implementation {
    const char *name;
    const char *version;
    const struct peer *peer; /* NULL for a level */
};

/* Lists what this build has and this CPU can run, the library's own choice first. Returns how many. */
size_t implementations_find(struct implementation list[MOST_IMPLEMENTATIONS], bool avx512);

bool implementations_have_peers(void); /* in this build */

/* The implementation's ways to compute the primitive, numbered from 0; NULL past the last. */
call_fn *implementation_route(const struct implementation *implementation, const struct primitive *primitive,
                              size_t number);

/* Makes the job ready for any implementation: in place, but for an opening, which could then not be repeated. */
void primitive_prepare(const struct primitive *primitive, struct job *job, size_t len, size_t offset);

/* Must come between a call of another implementation and a call of this one. */
void implementation_enter(const struct implementation *implementation, struct job *job);

/* A digest of the outputs at every short length and a few long ones, at many alignments, and of forgeries' fates. */
uint64_t implementation_checksum(const struct implementation *implementation, call_fn *route,
                                 const struct primitive *primitive);

/* A digest of the output at one length. */
uint64_t implementation_digest(const struct implementation *implementation, call_fn *route,
                               const struct primitive *primitive, size_t len, size_t offset);

extern const struct implementation reference;

#endif
