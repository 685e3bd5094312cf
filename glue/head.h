/* Drawing a MAC key in the same pass of the cipher as the first blocks of the message.
 *
 * The key is the start of the stream. A kernel makes four blocks in less than twice the time of one, so the head of
 * the message goes through a buffer, behind zeros that become the key. The head is cut so that the rest of the message
 * fills whole passes of four blocks: the message then costs as many passes as if it had been one piece.
 */
#ifndef QK_HEAD_H
#define QK_HEAD_H

#include "guard.h"

enum { PASS_BYTES = 256 };

typedef struct {
    uint8_t stream[PASS_BYTES]; /* `skip` bytes that begin with the MAC key, then `len` bytes of the message */
    size_t skip, len;
} head;

INLINE void take_head(head *first, size_t skip, const uint8_t *in, size_t len)
{
    first->skip = skip;
    first->len = len <= PASS_BYTES - skip ? len : ((skip + len - 1) % PASS_BYTES | 63) + 1 - skip;
    memset(first->stream, 0, skip);
    if (first->len > 0)
        memcpy(first->stream + skip, in, first->len);
}

INLINE size_t head_bytes(const head *first)
{
    return first->skip + first->len;
}

INLINE void put_head(uint8_t *out, const head *first)
{
    if (first->len > 0)
        memcpy(out, first->stream + first->skip, first->len);
}

#endif
