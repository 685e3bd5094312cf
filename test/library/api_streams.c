#include "families.h"

TEST(a_stream_is_its_blocks_in_a_row)
{
    enum { BLOCKS = 21, LONGEST = 64 * BLOCKS };
    EACH(stream, s, streams) {
        const uint8_t *key = random_bytes(32), *nonce = random_bytes(s->nonce_bytes), *m = random_bytes(LONGEST);
        uint64_t counter = s->last_block == UINT32_MAX ? 7 : UINT32_MAX - 2;
        uint8_t *expected = zero_bytes(LONGEST);
        for (size_t i = 0; i < BLOCKS; i++)
            EXPECT(s->xor(expected + 64 * i, m + 64 * i, 64, nonce, counter + i, key) == 0);
        for (size_t len = 0; len <= LONGEST; len += 1 + len / 8) {
            uint8_t *out = zero_bytes(len), *in_place = copy_of(m, len);
            about(s->name, len);
            EXPECT(s->xor(out, in_place, len, nonce, counter, key) == 0 && equal(out, expected, len));
            EXPECT(s->xor(in_place, in_place, len, nonce, counter, key) == 0 && equal(in_place, expected, len));
        }
    }
}

/* A kernel that added a lane's offset to the finished block in 64 bits would err only where the counter's word comes
 * out near zero, in about one block of 2^31. These blocks, under the zero key and nonce, were found by search. */
TEST(no_carry_leaves_the_counters_word_of_a_finished_block)
{
    static const struct {
        int which;
        uint64_t block;
        size_t word;
    } rare[] = {{CHACHA20, 3538133194, 12}, {SALSA20, 3830189631, 8}};
    static const uint8_t zeros[20 * 64];
    for (size_t i = 0; i < COUNT(rare); i++) {
        const stream *s = &streams[rare[i].which];
        uint8_t expected[64], out[sizeof zeros];
        EXPECT(s->xor(expected, zeros, 64, zeros, rare[i].block, zeros) == 0);
        EXPECT(all_zero(expected + 4 * rare[i].word, 4));
        for (size_t len = 64; len <= sizeof zeros; len += 64) {
            about(s->name, len);
            for (size_t lane = 0; lane < len / 64; lane++) {
                EXPECT(s->xor(out, zeros, len, zeros, rare[i].block - lane, zeros) == 0);
                EXPECT(equal(out + 64 * lane, expected, 64));
            }
        }
    }
}

TEST(a_stream_reaches_its_last_block_and_refuses_to_wrap)
{
    EACH(stream, s, streams) {
        const uint8_t *key = random_bytes(32), *nonce = random_bytes(s->nonce_bytes);
        uint8_t last[64] = {0};
        EXPECT(s->xor(last, last, 64, nonce, s->last_block, key) == 0 && !all_zero(last, 64));
        for (size_t len = 64; len <= 1216; len += 64) {
            uint8_t *out = zero_bytes(len + 1);
            uint64_t counter = s->last_block - (len / 64 - 1);
            about(s->name, len);
            EXPECT(s->xor(out, out, len + 1, nonce, counter, key) == -1 && all_zero(out, len + 1));
            EXPECT(s->xor(out, out, len, nonce, counter, key) == 0 && equal(out + len - 64, last, 64));
        }
        EXPECT(s->xor(last, last, SIZE_MAX, nonce, s->last_block - 1000, key) == -1);
    }
}

TEST(an_empty_stream_needs_no_buffers)
{
    EACH(stream, s, streams) {
        about(s->name, 0);
        EXPECT(s->xor(NULL, NULL, 0, random_bytes(s->nonce_bytes), 0, random_bytes(32)) == 0);
        EXPECT(s->xor(NULL, NULL, 0, random_bytes(s->nonce_bytes), s->last_block, random_bytes(32)) == 0);
    }
}

TEST(a_stream_refuses_partial_overlap_and_nothing_else)
{
    EACH(stream, s, streams) {
        const uint8_t *key = random_bytes(32), *nonce = random_bytes(s->nonce_bytes);
        about(s->name, 70);
        for (int shift = -70; shift <= 70; shift++) {
            uint8_t *area = zero_bytes(210);
            int result = s->xor(area + 70 + shift, area + 70, 70, nonce, 0, key);
            EXPECT(result == (shift % 70 == 0 ? 0 : -1) && all_zero(area, 210) == (result != 0));
        }
    }
}

TEST(a_stream_may_overwrite_its_key_and_nonce)
{
    EACH(stream, s, streams) {
        for (size_t len = 32; len < 1300; len += 29) {
            for (size_t at = 0; at + 32 <= len; at = 3 * at + 20) {
                uint8_t *area = random_bytes(len), *expected = zero_bytes(len), *key = area + at;
                about(s->name, len);
                EXPECT(s->xor(expected, area, len, key + 8, 0, key) == 0);
                EXPECT(s->xor(area, area, len, key + 8, 0, key) == 0 && equal(area, expected, len));
            }
        }
    }
}

TEST(a_bare_stream_is_the_encryption_of_zeros)
{
    EACH(stream, s, streams) {
        for (size_t len = 32; len < 1300; len += 97) {
            uint8_t *area = random_bytes(len), *expected = zero_bytes(len), *key = area + len - 32;
            const uint8_t *before = copy_of(area, len);
            about(s->name, len);
            EXPECT(s->xor(expected, expected, len, key + 8, 3, key) == 0);
            EXPECT(len <= 64 || (s->bare(area, len, key + 8, s->last_block, key) == -1 && equal(area, before, len)));
            EXPECT(s->bare(area, len, key + 8, 3, key) == 0 && equal(area, expected, len));
        }
        EXPECT(s->bare(NULL, 0, random_bytes(s->nonce_bytes), s->last_block, random_bytes(32)) == 0);
    }
}

TEST(a_subkey_may_overwrite_its_inputs)
{
    void (*const cores[])(uint8_t *, const uint8_t *, const uint8_t *) = {qk_hsalsa20, qk_hchacha20};
    for (size_t at = 0; at < 2 * (size_t)17; at++) {
        uint8_t *area = random_bytes(48), expected[32];
        cores[at % 2](expected, area, area + 16);
        cores[at % 2](area + at / 2, area, area + 16);
        EXPECT(equal(area + at / 2, expected, 32));
    }
}
