/* SLH-DSA: contexts, hedging, altered signatures and overlap. The two sets share their code, so 128f stands for both
 * wherever a test must sign. */
#include "harness.h"

enum { BYTES = QK_SLHDSA128F_BYTES, LEN = 40 };

typedef struct {
    uint8_t *pub, *secret, *m, *context, *sig;
} signer;

static signer new_signature(size_t contextlen)
{
    signer s = {zero_bytes(32), zero_bytes(64), random_bytes(LEN), random_bytes(256), zero_bytes(BYTES)};
    qk_slhdsa128f_keypair(s.pub, s.secret, random_bytes(48));
    EXPECT(qk_slhdsa128f_sign(s.sig, s.m, LEN, s.context, contextlen, NULL, s.secret) == 0);
    return s;
}

static int verify(const signer *s, size_t contextlen)
{
    return qk_slhdsa128f_verify(s->sig, s->m, LEN, s->context, contextlen, s->pub);
}

static int fails_with_a_bit_flipped(const signer *s, uint8_t *bytes, size_t len)
{
    size_t bit = (size_t)(random_number() % (8 * len));
    bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    int result = verify(s, 255);
    bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    return result == -1;
}

TEST(slhdsa_rejects_whatever_was_altered)
{
    signer s = new_signature(255);
    EXPECT(verify(&s, 255) == 0);
    EXPECT(verify(&s, 254) == -1 && verify(&s, 0) == -1 && verify(&s, 256) == -1);
    EXPECT(fails_with_a_bit_flipped(&s, s.pub, 16) && fails_with_a_bit_flipped(&s, s.pub + 16, 16));
    EXPECT(fails_with_a_bit_flipped(&s, s.m, LEN) && fails_with_a_bit_flipped(&s, s.context, 255));
    EXPECT(fails_with_a_bit_flipped(&s, s.sig, 16) && fails_with_a_bit_flipped(&s, s.sig + BYTES - 16, 16));
    for (size_t at = 0; at < BYTES; at += BYTES / 24) {
        about("qk_slhdsa128f_verify", at);
        EXPECT(fails_with_a_bit_flipped(&s, s.sig + at, BYTES / 24));
    }
    EXPECT(qk_slhdsa128s_verify(s.sig, s.m, LEN, s.context, 255, s.pub) == -1);
}

TEST(slhdsa_refuses_a_long_context_and_writes_nothing)
{
    uint8_t *sig = zero_bytes(BYTES), *context = random_bytes(256), *secret = random_bytes(64);
    EXPECT(qk_slhdsa128f_sign(sig, NULL, 0, context, 256, NULL, secret) == -1);
    EXPECT(qk_slhdsa128s_sign(sig, NULL, 0, context, 256, NULL, secret) == -1);
    EXPECT(qk_slhdsa128s_sign(sig, NULL, 0, context, SIZE_MAX, NULL, secret) == -1);
    EXPECT(all_zero(sig, BYTES));
}

/* A context of 256 bytes would be framed as an empty one, with its bytes at the start of the message. */
TEST(slhdsa_does_not_take_a_long_context_for_part_of_the_message)
{
    uint8_t pub[32], secret[64], *m = random_bytes(256), *sig = zero_bytes(BYTES);
    qk_slhdsa128f_keypair(pub, secret, random_bytes(48));
    EXPECT(qk_slhdsa128f_sign(sig, m, 256, NULL, 0, random_bytes(16), secret) == 0);
    EXPECT(qk_slhdsa128f_verify(sig, m, 256, NULL, 0, pub) == 0);
    EXPECT(qk_slhdsa128f_verify(sig, NULL, 0, m, 256, pub) == -1);
    EXPECT(qk_slhdsa128f_verify(sig, m + 1, 255, m, 1, pub) == -1);
}

TEST(slhdsa_outputs_may_overlap_inputs)
{
    signer s = new_signature(7);
    uint8_t *all = zero_bytes(BYTES);
    memcpy(all, s.secret, 32);
    memcpy(all + 32, s.pub, 16);
    qk_slhdsa128f_keypair(all + 65, all + 1, all);
    EXPECT(equal(all + 1, s.secret, 64) && equal(all + 65, s.pub, 32));

    /* Deterministic signing is hedged signing with the public seed. */
    memcpy(all + 100, s.m, LEN);
    memcpy(all + 200, s.context, 7);
    EXPECT(qk_slhdsa128f_sign(all, all + 100, LEN, all + 200, 7, all + 65, all + 1) == 0);
    EXPECT(equal(all, s.sig, BYTES));
}
