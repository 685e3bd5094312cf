/* Whether cipher and MAC run in one fused kernel, or take turns. The includer defines FUSED and PACKET as the names of
 * the two kernels. PASSES(seal, ...) then calls its seal_fused or its seal_in_turns. */
#include "glue/core/kernels.h"

/* What the cipher's first pass makes, when the two take turns to open: the MAC key and the head of the message. */
#ifdef QK_AMD64
enum { HEAD_BLOCKS = 32 };
#else
enum { HEAD_BLOCKS = 4 };
#endif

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
