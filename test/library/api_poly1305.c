#include "harness.h"

TEST(poly1305_in_two_pieces_equals_one_call)
{
    enum { LEN = 301 };
    const uint8_t *key = random_bytes(32), *m = random_bytes(LEN);
    uint8_t expected[16], tag[16];
    qk_poly1305(expected, m, LEN, key);
    for (size_t cut = 0; cut <= LEN; cut++) {
        qk_poly1305_state state, copy;
        about("qk_poly1305_update", cut);
        qk_poly1305_init(&state, key);
        qk_poly1305_update(&state, copy_of(m, cut), cut);
        copy = state;
        qk_wipe(&state, sizeof state);
        qk_poly1305_update(&copy, NULL, 0);
        qk_poly1305_update(&copy, copy_of(m + cut, LEN - cut), LEN - cut);
        qk_poly1305_final(&copy, tag);
        EXPECT(equal(tag, expected, 16) && all_zero(&copy, sizeof copy));
    }
}

TEST(poly1305_in_many_pieces_equals_one_call)
{
    for (size_t len = 0; len < 5000; len = next_length(len)) {
        uint8_t *key = random_bytes(32), *m = random_bytes(len), expected[16], tag[16];
        qk_poly1305_state state;
        if (len % 3 == 0) { /* the largest limbs */
            memset(key, 0xff, 32);
            memset(m, 0xff, len);
        }
        about("qk_poly1305_update", len);
        qk_poly1305(expected, m, len, key);
        qk_poly1305_init(&state, key);
        for (size_t done = 0, piece; done < len; done += piece) {
            size_t most = (size_t)2 << random_number() % 11;
            piece = random_number() % most % (len - done + 1);
            qk_poly1305_update(&state, m + done, piece);
        }
        qk_poly1305_final(&state, tag);
        EXPECT(equal(tag, expected, 16));
    }
}

TEST(poly1305_of_nothing_is_the_pad)
{
    uint8_t *key = random_bytes(32), tag[16];
    qk_poly1305(tag, NULL, 0, key);
    EXPECT(equal(tag, key + 16, 16) && qk_poly1305_verify(tag, NULL, 0, key) == 0);
}

TEST(poly1305_verify_sees_every_bit)
{
    uint8_t *key = random_bytes(32), *m = random_bytes(50), tag[16];
    qk_poly1305(tag, m, 50, key);
    EXPECT(qk_poly1305_verify(tag, m, 50, key) == 0 && qk_poly1305_verify(tag, m, 49, key) == -1);
    for (size_t bit = 0; bit < 128; bit++) {
        uint8_t *forged = copy_of(tag, 16);
        forged[bit / 8] ^= 1 << bit % 8;
        EXPECT(qk_poly1305_verify(forged, m, 50, key) == -1);
    }
}

TEST(poly1305_may_overwrite_its_key_or_message)
{
    for (size_t len = 48; len < 3000; len *= 3) {
        for (size_t offset = 0; offset <= 32; offset++) {
            uint8_t *area = random_bytes(len), expected[16];
            about("qk_poly1305", len);
            qk_poly1305(expected, area, len, area);
            qk_poly1305(area + offset, area, len, area);
            EXPECT(equal(area + offset, expected, 16));
        }
    }
}
