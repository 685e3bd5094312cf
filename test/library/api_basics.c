#include "glue/core/backend.h"
#include "harness.h"

TEST(verify_sees_every_bit)
{
    EXPECT(qk_verify(NULL, NULL, 0) == 0);
    for (size_t len = 1; len <= 37; len++) {
        uint8_t *a = random_bytes(len), *b = copy_of(a, len);
        about("qk_verify", len);
        EXPECT(qk_verify(a, b, len) == 0);
        for (size_t bit = 0; bit < 8 * len; bit++) {
            b[bit / 8] ^= 1 << bit % 8;
            EXPECT(qk_verify(a, b, len) == -1);
            b[bit / 8] ^= 1 << bit % 8;
        }
    }
}

TEST(wipe_clears_just_its_bytes)
{
    qk_wipe(NULL, 0);
    for (size_t len = 0; len < 70; len++) {
        uint8_t *area = memset(zero_bytes(len + 2), 7, len + 2);
        qk_wipe(area + 1, len);
        EXPECT(area[0] == 7 && all_zero(area + 1, len) && area[len + 1] == 7);
    }
}

TEST(states_keep_their_sizes)
{
    struct after_a_byte {
        char byte;
        union {
            hs_ctx ctx;
            qk_poly1305_state poly1305;
        } state;
    };
    EXPECT(sizeof(hs_ctx) == 800 && sizeof(qk_poly1305_state) == 1024 && offsetof(struct after_a_byte, state) <= 8);
    EXPECT(hs_ctx_nbytes() == 800 && hs_nonce_nbytes() == 12 && hs_hash_nbytes() == 16);
}

TEST(each_level_has_its_own_features_and_no_other_can_be_forced)
{
    const char *seen[8];
    size_t count = 0;
    for (; qk_level(count) != NULL; count++) {
        EXPECT(count < COUNT(seen) && qk_force_backend(qk_level(count)) == 0);
        seen[count] = qk_features();
        EXPECT(strncmp(seen[count], qk_backend(), strlen(qk_backend())) == 0);
        for (size_t i = 0; i < count; i++)
            EXPECT(strcmp(seen[i], seen[count]) != 0);
    }
    EXPECT(count > 0 && strcmp(qk_level(count - 1), "ref") == 0);
    EXPECT(qk_force_backend("abacus") == -1 && strcmp(qk_features(), "ref") == 0);
    EXPECT(qk_force_backend("avx2") == -1 || qk_force_backend("neon") == -1);
}
