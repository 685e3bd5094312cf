/* Hashstream/PC. */
#define POLY1305 qk_poly1305
#define CHACHA20_IETF_XOR qk_chacha20_ietf_xor
#include "definitions.h"

enum { NONCE = 12, SHORT_KEY = 32, FULL_KEY = 48, STREAM_BITS = 38 };
#define MAC_IN_THE_MANUAL "\xfc\x9f\x49\x47\xbc\x09\xf8\x8a\x9e\xe6\x83\xc3\x68\x10\x9b\x1e"
#define VARIANT_TEST(name) TEST(hs_##name)

static int same_context(hs_ctx a, hs_ctx b)
{
    return equal(&a, &b, sizeof a);
}

#include "hashstream_tests.h"
