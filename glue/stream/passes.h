/* Whether cipher and MAC run in one fused kernel, or take turns. The includer defines FUSED and PACKET as the names of
 * the two kernels. PASSES(seal, ...) then calls its seal_fused or its seal_in_turns. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"

/* What the cipher's first pass makes, when the two take turns to open: the MAC key and the head of the message. */
#ifdef QK_AMD64
enum { HEAD_BLOCKS = 32 };
#else
enum { HEAD_BLOCKS = 4 };
#endif

/* Hands over the head of a message, and wipes it. For a short one, two calls of the C library take longer than this. */
INLINE void hand_over(uint8_t *m, uint8_t *head, size_t len)
{
    if (HEAD_BLOCKS > 4 || len > 128 || len % 16 != 0 || (uintptr_t)m % 4 != 0) {
        if (len > 0)
            memcpy(m, head, len);
        wipe(head, len);
        return;
    }
    for (const uint8_t *end = head + len; head < end; head += 16, m += 16) {
        store64(m, load64(head));
        store64(m + 8, load64(head + 8));
        wipe(head, 16);
    }
}

#define EXPANDED(macro, name) macro(name)

#if !EXPANDED(HAS_KERNEL, FUSED)
#define PASSES(job, ...) job##_in_turns(__VA_ARGS__)
#elif !EXPANDED(HAS_KERNEL, PACKET)
#define PASSES(job, ...) job##_fused(__VA_ARGS__)
#else
/* Two passes in wider vectors beat one in narrower ones. */
#define PASSES(job, ...) \
    (EXPANDED(RANK, FUSED) >= EXPANDED(RANK, PACKET) ? job##_fused(__VA_ARGS__) : job##_in_turns(__VA_ARGS__))
#endif
