/* Hashstream/GA, by the names that HASHSTREAM_GA gives it. */
#define HASHSTREAM_GA
#include "definitions.h"

enum { NONCE = 16, SHORT_KEY = 16, FULL_KEY = 32, STREAM_BITS = 36 };
#define MAC_IN_THE_MANUAL "\xbe\x28\xb7\xe3\xd3\xa3\x11\xa7\x51\x09\xee\xd4\xda\xd1\x55\x04"
#define VARIANT_TEST(name) TEST(hsga_##name)

/* Apart from the derived key that each happens to hold. */
static int same_context(hs_ctx a, hs_ctx b)
{
    static const uint8_t nonce[16];
    return hs_decrypt(&a, NULL, NULL, 0, nonce) == 0 && hs_decrypt(&b, NULL, NULL, 0, nonce) == 0 &&
           equal(&a, &b, sizeof a);
}

#include "hashstream_tests.h"

TEST(hsga_keeps_its_sizes)
{
    EXPECT(sizeof(hsga_ctx) == 3904 && hs_ctx_nbytes() == 3904 && hs_nonce_nbytes() == 16 && hs_hash_nbytes() == 16);
}

/* From the zero nonce, which a fresh context must not take for one that it knows. */
TEST(hsga_derives_a_new_key_for_a_change_in_any_byte_but_the_last)
{
    uint8_t *key = random_bytes(32), *nonce = zero_bytes(16), out[20];
    hs_ctx ctx = context(key, 32);
    for (size_t at = 0; at <= 16; at++) {
        about("hsga_decrypt", at);
        EXPECT(hs_decrypt(&ctx, out, zero_bytes(20), 20, nonce) == 0);
        EXPECT(equal(out, defined_output(key, key, 0, nonce, 20), 20));
        nonce[at % 16] ^= 0x80;
    }
}

TEST(hsga_keeps_the_derived_key_while_the_last_byte_counts)
{
    hs_ctx ctx = context(random_bytes(32), 32);
    hs_stream(&ctx, NULL, NULL, 0);
    memset(ctx.derived_key, 0, sizeof ctx.derived_key); /* so that a derivation shows */
    for (int count = 2; count <= 256; count++)
        EXPECT(hs_stream(&ctx, NULL, NULL, 0) && all_zero(ctx.derived_key, sizeof ctx.derived_key) == (count < 256));
}

TEST(hsga_counts_on_while_it_receives_under_other_nonces)
{
    uint8_t *key = random_bytes(32), *nonce = counted(250), out[20];
    hs_ctx ctx = context(key, 32);
    hs_stream(&ctx, nonce, NULL, 0);
    for (int count = 251; count < 262; count++) {
        nonce[14] = (uint8_t)(count >> 8);
        nonce[15] = (uint8_t)count;
        EXPECT(count % 3 || hs_decrypt(&ctx, out, out, 20, random_bytes(16)) == 0);
        EXPECT(hs_random(&ctx, out, 20) == 0 && equal(out, defined_output(key, key, 0, nonce, 20), 20));
    }
}
