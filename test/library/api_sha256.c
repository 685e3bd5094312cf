#include "glue/sha2/sha256.h"
#include "harness.h"

enum { MOST_ITEMS = 2 * QK_SHA256_MOST_LANES + 1 };

TEST(sha256_in_two_pieces_equals_one_call)
{
    enum { LEN = 200 };
    const uint8_t *m = random_bytes(LEN);
    uint8_t expected[32], digest[32];
    qk_sha256(expected, m, LEN);
    for (size_t cut = 0; cut <= LEN; cut++) {
        qk_sha256_state state, copy;
        about("qk_sha256_update", cut);
        qk_sha256_init(&state);
        qk_sha256_update(&state, copy_of(m, cut), cut);
        copy = state;
        qk_wipe(&state, sizeof state);
        qk_sha256_update(&copy, NULL, 0);
        qk_sha256_update(&copy, copy_of(m + cut, LEN - cut), LEN - cut);
        qk_sha256_final(&copy, digest);
        EXPECT(equal(digest, expected, 32) && all_zero(&copy, sizeof copy) && sizeof copy == 128);
    }
}

TEST(sha256_in_many_pieces_equals_one_call)
{
    for (size_t len = 0; len < 1000; len = next_length(len)) {
        uint8_t *m = random_bytes(len), expected[32], digest[32];
        qk_sha256_state state;
        about("qk_sha256_update", len);
        qk_sha256(expected, len > 0 ? m : NULL, len);
        qk_sha256_init(&state);
        for (size_t done = 0, piece; done < len; done += piece) {
            size_t most = (size_t)2 << random_number() % 9;
            piece = random_number() % most % (len - done + 1);
            qk_sha256_update(&state, m + done, piece);
        }
        qk_sha256_final(&state, digest);
        EXPECT(equal(digest, expected, 32));
    }
}

TEST(sha256_may_overwrite_its_message)
{
    for (size_t offset = 0; offset <= 68; offset++) {
        uint8_t *area = random_bytes(100), expected[32];
        qk_sha256(expected, area, 100);
        qk_sha256(area + offset, area, 100);
        EXPECT(equal(area + offset, expected, 32));
    }
}

static void check_many(size_t len, size_t count)
{
    uint8_t *m = random_bytes(len * count), *digests = random_bytes(32 * count), expected[32];
    about("qk_sha256_many", len);
    EXPECT(qk_sha256_many(digests, len > 0 ? m : NULL, len, count) == 0);
    for (size_t i = 0; i < count; i++) {
        qk_sha256(expected, len > 0 ? m + len * i : NULL, len);
        EXPECT(equal(digests + 32 * i, expected, 32));
    }
    if (len >= 32)
        EXPECT(qk_sha256_many(m, m, len, count) == 0 && equal(m, digests, 32 * count));
    free_buffers();
}

TEST(sha256_many_equals_one_by_one_and_works_in_place)
{
    static const size_t edges[] = {0, 32, 55, 56, 64, 128};
    for (size_t len = 0; len < 1000; len += len < 130 ? 1 : 173)
        check_many(len, 2 * QK_SHA256_MOST_LANES - 3);
    EACH(size_t, len, edges)
        for (size_t count = 0; count <= MOST_ITEMS; count++)
            check_many(*len, count);
}

TEST(sha256_many_refuses_overlap_and_overflow_and_writes_nothing)
{
    uint8_t *area = random_bytes(1024), *before = copy_of(area, 1024);
    EXPECT(qk_sha256_many(NULL, NULL, 0, 0) == 0 && qk_sha256_many(NULL, NULL, SIZE_MAX, 0) == 0);
    EXPECT(qk_sha256_many(area + 1, area, 64, 4) == -1 && qk_sha256_many(area + 255, area, 64, 4) == -1);
    EXPECT(qk_sha256_many(area, area + 127, 64, 4) == -1 && qk_sha256_many(area, area, 31, 4) == -1);
    EXPECT(qk_sha256_many(area, area, SIZE_MAX / 2 + 1, 2) == -1 && qk_sha256_many(area, area, SIZE_MAX, 3) == -1);
    EXPECT(qk_sha256_many(area, NULL, 0, SIZE_MAX / 32 + 1) == -1);
    EXPECT(qk_sha256_many(area, area, 64, SIZE_MAX / 64 + 1) == -1);
    EXPECT(equal(area, before, 1024));
    EXPECT(qk_sha256_many(area + 256, area, 64, 4) == 0 && qk_sha256_many(area, area + 128, 64, 4) == 0);
}

static void words_to_bytes(uint8_t *bytes, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store32(bytes + 4 * i, reverse32(words[i]));
}

TEST(sha256_batches_of_any_size_equal_one_stream)
{
    for (size_t count = 0; count <= MOST_ITEMS; count++) {
        uint32_t states[MOST_ITEMS + 1][8], expected[MOST_ITEMS + 1][8], blocks[MOST_ITEMS + 1][16];
        uint8_t bytes[64];
        randomize((uint8_t *)states, sizeof states);
        randomize((uint8_t *)blocks, sizeof blocks);
        memcpy(expected, states, sizeof states);
        for (size_t i = 0; i < count; i++) {
            words_to_bytes(bytes, blocks[i], 16);
            qk_sha256_blocks(expected[i], bytes, 1);
        }
        qk_sha256_compress(states, blocks, count);
        EXPECT(equal(states, expected, sizeof states));
    }
}

TEST(sha256_chains_are_hashes_of_seed_address_and_value)
{
    uint8_t *m = random_bytes(64 + 22 + 32), *address = m + 64, *value = address + 22, reached[16];
    uint32_t start[8];
    sha256_start(start);
    qk_sha256_blocks(start, m, 1);
    for (size_t count = 0; count <= MOST_ITEMS; count++) {
        qk_sha256_chain chains[MOST_ITEMS + 1], expected[MOST_ITEMS + 1];
        unsigned steps = (unsigned)count % 4;
        randomize((uint8_t *)chains, sizeof chains);
        chains[0].address[5] |= 0xffff0000; /* the count of steps wraps */
        memcpy(expected, chains, sizeof chains);
        qk_sha256_chains(chains, count, start, steps);
        for (size_t i = 0; i < count; i++) {
            words_to_bytes(reached, expected[i].value, 4);
            for (unsigned step = 0; step < steps; step++, expected[i].address[5] += 0x10000) {
                words_to_bytes(address, expected[i].address, 6);
                memcpy(value, reached, 16);
                qk_sha256(value, m, 64 + 22 + 16);
                memcpy(reached, value, 16);
            }
            for (size_t word = 0; word < 4; word++)
                expected[i].value[word] = reverse32(load32(reached + 4 * word));
        }
        EXPECT(equal(chains, expected, sizeof chains));
    }
}
