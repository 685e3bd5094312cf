/* cSHAKE128 and KMAC128 of NIST SP 800-185, for STHash. Not part of the public interface.
 * After a start: absorb any number of times, end the input once, then squeeze any number of times. */
#ifndef QK_CSHAKE_H
#define QK_CSHAKE_H

#include "ref/bytes.h"

typedef struct {
    uint64_t lanes[25];
    size_t at;      /* bytes of the present block that are absorbed, or squeezed */
    uint8_t suffix; /* the bits that tell cSHAKE from SHAKE, and the first of the padding */
} qk_sponge;

enum { SHAKE_SUFFIX = 0x1f, CSHAKE_SUFFIX = 0x04 };

#pragma GCC visibility push(hidden)
/* Both starts end at the boundary of a block, so the lanes are all that one needs to keep. */
void qk_cshake_start(qk_sponge *sponge, const uint8_t *name, size_t namelen, const uint8_t *custom, size_t customlen);
void qk_kmac_start(qk_sponge *sponge, const uint8_t *key, size_t keylen, const uint8_t *custom, size_t customlen);
void qk_sponge_absorb(qk_sponge *sponge, const uint8_t *m, size_t len);
void qk_cshake_end(qk_sponge *sponge);
void qk_kmac_end(qk_sponge *sponge, size_t outlen);
void qk_sponge_squeeze(qk_sponge *sponge, uint8_t *out, size_t len);
#pragma GCC visibility pop

#endif
