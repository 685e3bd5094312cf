/* HMAC and HKDF. */
#include "families.h"

TEST(hmac_in_pieces_equals_one_call)
{
    EACH(keyed_hash, h, keyed_hashes) {
        for (size_t len = 0; len < 300; len += 7) {
            uint8_t *m = random_bytes(len), *key = random_bytes(len), expected[64], tag[64];
            about(h->name, len);
            h->mac(expected, len > 0 ? m : NULL, len, len > 0 ? key : NULL, len);
            h->in_two_pieces(tag, m, random_number() % (len + 1), len, key, len);
            EXPECT(equal(tag, expected, h->bytes));
        }
    }
}

TEST(hmac_rejects_any_flipped_bit_of_the_tag)
{
    EACH(keyed_hash, h, keyed_hashes) {
        uint8_t *m = random_bytes(9), *key = random_bytes(20), *tag = zero_bytes(h->bytes);
        h->mac(tag, m, 9, key, 20);
        for (size_t bit = 0; bit < 8 * h->bytes; bit += 3) {
            tag[bit / 8] ^= 1 << bit % 8;
            EXPECT(h->verify(tag, m, 9, key, 20) == -1);
            tag[bit / 8] ^= 1 << bit % 8;
        }
        EXPECT(h->verify(tag, m, 9, key, 20) == 0);
    }
}

TEST(hmac_wipes_its_states_which_keep_their_sizes)
{
    uint8_t tag[64];
    qk_hmac_sha256_state narrow;
    qk_hmac_sha512_state wide;
    qk_hmac_sha256_init(&narrow, random_bytes(32), 32);
    qk_hmac_sha256_final(&narrow, tag);
    qk_hmac_sha512_init(&wide, random_bytes(32), 32);
    qk_hmac_sha512_final(&wide, tag);
    EXPECT(sizeof narrow == 256 && all_zero(&narrow, 256) && sizeof wide == 768 && all_zero(&wide, 768));
}

TEST(hmac_and_hkdf_may_overwrite_their_secrets)
{
    EACH(keyed_hash, h, keyed_hashes) {
        uint8_t *area = random_bytes(200), *info = random_bytes(5), expected[200];
        h->mac(expected, area, 200, area + 3, 40);
        h->mac(area, area, 200, area + 3, 40);
        EXPECT(equal(area, expected, h->bytes));
        EXPECT(h->derive(expected, 200, area, 32, area + 9, 70, info, 5) == 0);
        EXPECT(h->derive(area, 200, area, 32, area + 9, 70, info, 5) == 0 && equal(area, expected, 200));
    }
}

TEST(hkdf_gives_up_to_255_blocks_and_refuses_to_overwrite_its_info)
{
    EACH(keyed_hash, h, keyed_hashes) {
        size_t most = 255 * h->bytes;
        uint8_t *secret = random_bytes(32), *all = zero_bytes(most + 1), key[64], text[65], last[64];
        EXPECT(h->derive(all, most + 1, secret, 32, NULL, 0, NULL, 0) == -1);
        EXPECT(h->derive(all, 70, secret, 32, NULL, 0, all + 69, 2) == -1 && all_zero(all, most + 1));
        EXPECT(h->derive(NULL, 0, NULL, 0, NULL, 0, NULL, 0) == 0);
        EXPECT(h->derive(all, most, secret, 32, NULL, 0, NULL, 0) == 0 && all[most] == 0);
        h->mac(key, secret, 32, zero_bytes(h->bytes), h->bytes);
        memcpy(text, all + most - 2 * h->bytes, h->bytes);
        text[h->bytes] = 255;
        h->mac(last, text, h->bytes + 1, key, h->bytes);
        EXPECT(equal(last, all + most - h->bytes, h->bytes));
    }
}
