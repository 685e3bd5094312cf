/* STHash: refusals, pieces, overlap and wiping. */
#include "harness.h"

static qk_sthash_key *new_key(void)
{
    qk_sthash_key *key = (qk_sthash_key *)zero_bytes(sizeof *key);
    EXPECT(qk_sthash_init(key, random_bytes(32), 32, NULL, 0, NULL, 0) == 0);
    return key;
}

TEST(sthash_refuses_a_short_seed_or_a_long_label_and_writes_nothing)
{
    qk_sthash_key *key = (qk_sthash_key *)zero_bytes(sizeof *key);
    uint8_t *seed = random_bytes(16), *label = random_bytes(151);
    EXPECT(qk_sthash_init(key, NULL, 0, NULL, 0, NULL, 0) == -1);
    EXPECT(qk_sthash_init(key, seed, 15, NULL, 0, NULL, 0) == -1);
    EXPECT(qk_sthash_init(key, seed, 16, label, 151, NULL, 0) == -1);
    EXPECT(qk_sthash_init(key, seed, 16, NULL, 0, label, 151) == -1);
    EXPECT(all_zero(key, sizeof *key));
    EXPECT(qk_sthash_init(key, seed, 16, label, 150, label, 150) == 0);
}

TEST(sthash_in_pieces_equals_one_call)
{
    const qk_sthash_key *key = new_key();
    for (size_t len = 0; len < 140000; len += len < 40 ? 1 : len / 3) {
        uint8_t *m = random_bytes(len), whole[32], pieces[32];
        size_t longest = (size_t)3 << random_number() % 12;
        qk_sthash_state state;
        about("qk_sthash_update", len);
        qk_sthash(whole, m, len, key);
        qk_sthash_start(&state, key);
        qk_sthash_update(&state, key, NULL, 0);
        for (size_t done = 0, piece; done < len; done += piece) {
            piece = (size_t)(random_number() % longest);
            piece = piece < len - done ? piece : len - done;
            qk_sthash_update(&state, key, m + done, piece);
        }
        qk_sthash_final(&state, key, pieces);
        EXPECT(equal(whole, pieces, 32) && all_zero(&state, sizeof state));
    }
}

TEST(sthash_takes_a_cut_at_any_side_of_a_chunk)
{
    const qk_sthash_key *key = new_key();
    static const size_t cuts[] = {0, 1, 1023, 1024, 1025, 2047, 2048, 2049, 3072};
    uint8_t *m = random_bytes(3072), whole[32], pieces[32];
    EACH(size_t, end, cuts) {
        qk_sthash(whole, m, *end, key);
        for (const size_t *cut = cuts; cut <= end; cut++) {
            qk_sthash_state state, copy;
            qk_sthash_start(&state, key);
            qk_sthash_update(&state, key, m, *cut);
            copy = state;
            qk_wipe(&state, sizeof state);
            qk_sthash_update(&copy, key, m + *cut, *end - *cut);
            qk_sthash_final(&copy, key, pieces);
            EXPECT(equal(whole, pieces, 32));
        }
    }
}

TEST(sthash_tells_padding_from_zeros_and_may_overwrite_its_message)
{
    const qk_sthash_key *key = new_key();
    uint8_t *m = zero_bytes(48), empty[32], shorter[32], longer[32];
    qk_sthash(empty, NULL, 0, key);
    qk_sthash(shorter, m, 47, key);
    qk_sthash(longer, m, 48, key);
    EXPECT(!equal(shorter, longer, 32) && !equal(shorter, empty, 32));
    qk_sthash(m + 3, m, 48, key);
    EXPECT(equal(m + 3, longer, 32));
}
