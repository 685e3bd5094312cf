#include "harness.h"
#include "ref/ref.h"

TEST(sha512_in_two_pieces_equals_one_call)
{
    enum { LEN = 371 };
    const uint8_t *m = random_bytes(LEN);
    uint8_t expected[64], digest[64];
    qk_sha512(expected, m, LEN);
    for (size_t cut = 0; cut <= LEN; cut++) {
        qk_sha512_state state, copy;
        about("qk_sha512_update", cut);
        qk_sha512_init(&state);
        qk_sha512_update(&state, copy_of(m, cut), cut);
        copy = state;
        qk_wipe(&state, sizeof state);
        qk_sha512_update(&copy, NULL, 0);
        qk_sha512_update(&copy, copy_of(m + cut, LEN - cut), LEN - cut);
        qk_sha512_final(&copy, digest);
        EXPECT(equal(digest, expected, 64) && all_zero(&copy, sizeof copy));
    }
}

TEST(sha512_in_many_pieces_equals_one_call)
{
    for (size_t len = 0; len < 2000; len = next_length(len)) {
        uint8_t *m = random_bytes(len), expected[64], digest[64];
        qk_sha512_state state;
        about("qk_sha512_update", len);
        qk_sha512(expected, len > 0 ? m : NULL, len);
        qk_sha512_init(&state);
        for (size_t done = 0, piece; done < len; done += piece) {
            size_t most = (size_t)2 << random_number() % 9;
            piece = random_number() % most % (len - done + 1);
            qk_sha512_update(&state, m + done, piece);
        }
        qk_sha512_final(&state, digest);
        EXPECT(equal(digest, expected, 64));
    }
}

TEST(sha512_may_overwrite_its_message)
{
    for (size_t offset = 0; offset <= 236; offset += 59) {
        uint8_t *area = random_bytes(300), expected[64];
        qk_sha512(expected, area, 300);
        qk_sha512(area + offset, area, 300);
        EXPECT(equal(area + offset, expected, 64));
    }
}

/* No test has the time for such a message, so the state is told that it has seen one. */
TEST(sha512_counts_more_than_2_to_the_64_bits)
{
    uint8_t last[128] = {0x80, [119] = 0x07, 0x09, 0x1a, 0x2b, 0x3c, 0x4d, 0x5e, 0x6c}, digest[64];
    uint64_t words[8];
    qk_sha512_state state;
    qk_sha512_init(&state);
    memcpy(words, state.words, sizeof words);
    state.length = UINT64_C(0xe123456789abcd80);
    qk_sha512_final(&state, digest);
    qk_sha512_blocks_ref(words, last, 1);
    for (size_t i = 0; i < 64; i++)
        EXPECT(digest[i] == (uint8_t)(words[i / 8] >> (56 - i % 8 * 8)));
    EXPECT(sizeof state == 384);
}
