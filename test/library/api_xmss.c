#include "xmss_keys.h"

enum { TREE = QK_XMSS_TREE_BYTES(10), SIG = QK_XMSS_BYTES(10) };

TEST(xmss_grows_the_leaves_and_nodes_of_the_definition)
{
    enum { HEIGHT_HERE = 5 };
    uint8_t *tree = random_bytes(QK_XMSS_TREE_BYTES(HEIGHT_HERE)), *seed = random_bytes(96), node[32];
    qk_xmss_grow(tree, HEIGHT_HERE, seed);
    EXPECT(equal(tree, seed + 64, 32));
    for (uint32_t index = 0; index < 32; index += 31) {
        plain_leaf(node, seed, index);
        EXPECT(equal(node, tree + xmss_node_offset(HEIGHT_HERE, 0, index), 32));
    }
    for (unsigned z = 0; z < HEIGHT_HERE; z++) {
        for (uint32_t i = 0; i < 16U >> z; i++) {
            plain_masked_hash(node, seed, (xmss_address){{2, 0, z, i}}, tree + xmss_node_offset(HEIGHT_HERE, z, 2 * i), 2);
            EXPECT(equal(node, tree + xmss_node_offset(HEIGHT_HERE, z + 1, i), 32));
        }
    }
}

TEST(xmss_signs_with_the_last_index_and_no_further)
{
    for (uint32_t type = 1; type <= 2; type++) { /* the vectors have height 20, whose tree is 64 MiB */
        unsigned height = xmss_height(type);
        uint32_t last = (1U << height) - 1;
        size_t len = QK_XMSS_BYTES(height);
        xmss_key key = {.tree = zero_bytes(QK_XMSS_TREE_BYTES(height))};
        uint8_t *sig = zero_bytes(len);
        make_key_for_one_index(&key, type, last);
        EXPECT(qk_xmss_sign(sig, NULL, 0, last + 1, key.tree, key.pub, key.seed) == -1);
        EXPECT(qk_xmss_sign(sig, NULL, 0, UINT32_MAX, key.tree, key.pub, key.seed) == -1 && all_zero(sig, len));
        EXPECT(qk_xmss_sign(sig, NULL, 0, last, key.tree, key.pub, key.seed) == 0);
        EXPECT(qk_xmss_verify(sig, len, NULL, 0, key.pub) == 0);
    }
}

TEST(xmss_rejects_a_change_in_any_part)
{
    static const size_t in_sig[] = {0, 3, SIG_R, SIG_CHAINS, SIG_PATH - 1, SIG_PATH, SIG - 1}, in_pub[] = {0, 3, 4, 67};
    xmss_key key = {.tree = zero_bytes(TREE)};
    uint8_t *m = random_bytes(100), *sig = zero_bytes(SIG);
    make_key_for_one_index(&key, 1, 357);
    EXPECT(qk_xmss_sign(sig, m, 100, 357, key.tree, key.pub, key.seed) == 0);
    EXPECT(qk_xmss_verify(sig, SIG, m, 100, key.pub) == 0 && qk_xmss_verify(sig, SIG, m, 99, key.pub) == -1);
    EXPECT(qk_xmss_verify(sig, SIG - 1, m, 100, key.pub) == -1 && qk_xmss_verify(sig, SIG + 1, m, 100, key.pub) == -1);
    EXPECT(qk_xmss_verify(NULL, 0, m, 100, key.pub) == -1);
    EACH(size_t, at, in_sig) {
        sig[*at] ^= 2;
        EXPECT(qk_xmss_verify(sig, SIG, m, 100, key.pub) == -1);
        sig[*at] ^= 2;
    }
    EACH(size_t, at, in_pub) {
        key.pub[*at] ^= 2;
        EXPECT(qk_xmss_verify(sig, SIG, m, 100, key.pub) == -1);
        key.pub[*at] ^= 2;
    }
}

TEST(xmss_signature_may_overlap_the_message_and_the_keys)
{
    xmss_key key = {.tree = zero_bytes(TREE)};
    uint8_t *area = random_bytes(SIG), *sig = zero_bytes(SIG);
    make_key_for_one_index(&key, 1, 0);
    memcpy(area + 100, key.pub, 68);
    memcpy(area + 200, key.seed, 96);
    EXPECT(qk_xmss_sign(sig, area, 100, 0, key.tree, key.pub, key.seed) == 0);
    EXPECT(qk_xmss_sign(area, area, 100, 0, key.tree, area + 100, area + 200) == 0 && equal(area, sig, SIG));
}

TEST(xmss_refuses_parts_that_do_not_belong_together_and_writes_nothing)
{
    static const unsigned heights[] = {0, 1, 5, 9, 11, 21, 32, 64, ~0U};
    xmss_key key = {.tree = zero_bytes(TREE)};
    uint8_t *sig = zero_bytes(SIG), *parts[] = {key.pub + 3, key.pub + 4, key.pub + 67, key.seed + 95, key.tree, key.tree + 63};
    EACH(unsigned, height, heights)
        EXPECT(qk_xmss_keypair(sig, key.tree, *height, key.seed) == -1);
    EXPECT(qk_xmss_keypair(key.tree + TREE - 68, key.tree, 10, key.seed) == -1 && all_zero(key.tree, TREE));

    make_key_for_one_index(&key, 1, 5);
    for (size_t i = 0; i < COUNT(parts); i++) {
        *parts[i] ^= 0x40;
        EXPECT(qk_xmss_sign(sig, NULL, 0, 5, key.tree, key.pub, key.seed) == -1);
        *parts[i] ^= 0x40;
    }
    const uint8_t *before = copy_of(key.tree, TREE);
    EXPECT(qk_xmss_sign(key.tree + TREE - SIG, NULL, 0, 5, key.tree, key.pub, key.seed) == -1);
    EXPECT(all_zero(sig, SIG) && equal(key.tree, before, TREE));
}
