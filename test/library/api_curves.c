/* X25519 and Ed25519. The special points and each rule of verification have their cases among the vectors. */
#include "harness.h"

TEST(x25519_gives_both_sides_one_secret_and_one_box)
{
    uint8_t *alice = random_bytes(32), *bob = random_bytes(32), *nonce = random_bytes(24), *m = random_bytes(40);
    uint8_t alice_pub[32], bob_pub[32], hers[32], his[32], c[40], tag[16];
    qk_x25519_base(alice_pub, alice);
    qk_x25519_base(bob_pub, bob);
    EXPECT(qk_x25519(hers, alice, bob_pub) == 0 && qk_x25519(his, bob, alice_pub) == 0 && equal(hers, his, 32));
    EXPECT(qk_box_key(hers, alice, bob_pub) == 0 && !equal(hers, his, 32) && qk_box_key(his, bob, alice_pub) == 0);
    EXPECT(qk_secretbox(c, tag, m, 40, nonce, hers) == 0);
    EXPECT(qk_secretbox_open(c, c, 40, tag, nonce, his) == 0 && equal(c, m, 40));
}

TEST(x25519_clamps_a_copy_of_the_secret)
{
    uint8_t *secret = random_bytes(32), *other = copy_of(secret, 32), *nine = zero_bytes(32), expected[32], pub[32];
    nine[0] = 9;
    other[0] ^= 0x07;
    other[31] ^= 0xc0;
    const uint8_t *before = copy_of(other, 32);
    qk_x25519_base(expected, secret);
    qk_x25519_base(pub, other);
    EXPECT(equal(pub, expected, 32));
    EXPECT(qk_x25519(memset(pub, 0, 32), other, nine) == 0 && equal(pub, expected, 32) && equal(other, before, 32));
}

TEST(a_point_of_small_order_gives_zeros_and_no_box_key)
{
    uint8_t *secret = random_bytes(32), *peer = zero_bytes(32), *out = random_bytes(32), *before = copy_of(out, 32);
    peer[0] = 1;
    EXPECT(qk_box_key(out, secret, peer) == -1 && equal(out, before, 32));
    EXPECT(qk_x25519(out, secret, peer) == -1 && all_zero(out, 32));
}

TEST(x25519_may_overwrite_its_inputs)
{
    const uint8_t *inputs = random_bytes(64);
    uint8_t shared[32], key[32], pub[32];
    EXPECT(qk_x25519(shared, inputs, inputs + 32) == 0 && qk_box_key(key, inputs, inputs + 32) == 0);
    qk_x25519_base(pub, inputs);
    for (size_t offset = 0; offset <= 32; offset += offset == 0 ? 13 : 19) {
        uint8_t *area = copy_of(inputs, 64);
        EXPECT(qk_x25519(area + offset, area, area + 32) == 0 && equal(area + offset, shared, 32));
        memcpy(area, inputs, 64);
        EXPECT(qk_box_key(area + offset, area, area + 32) == 0 && equal(area + offset, key, 32));
        memcpy(area, inputs, 64);
        qk_x25519_base(area + offset, area);
        EXPECT(equal(area + offset, pub, 32));
    }
}

TEST(x25519_many_equals_single_exchanges)
{
    enum { MOST = 19 };
    const uint8_t *secrets = random_bytes(32 * (size_t)MOST), *peers = random_bytes(32 * (size_t)MOST);
    const size_t counts[] = {1, 2, 3, 7, 8, 9, MOST};
    uint8_t expected[32 * MOST];
    for (size_t i = 0; i < MOST; i++)
        EXPECT(qk_x25519(expected + 32 * i, secrets + 32 * i, peers + 32 * i) == 0);
    EXPECT(qk_x25519_many(NULL, NULL, NULL, 0) == 0);
    EACH(size_t, n, counts) {
        size_t len = 32 * *n;
        uint8_t *mine = copy_of(secrets, len), *theirs = copy_of(peers, len), *apart = random_bytes(len);
        uint8_t *shared = *n % 3 == 0 ? mine : *n % 3 == 1 ? theirs : apart;
        about("qk_x25519_many", *n);
        EXPECT(qk_x25519_many(shared, mine, theirs, *n) == 0 && equal(shared, expected, len));
    }
}

TEST(a_point_of_small_order_spoils_no_other_exchange)
{
    enum { COUNT = 9, LEN = 32 * COUNT };
    const uint8_t *secrets = random_bytes(LEN), *good = random_bytes(LEN);
    const size_t sets[] = {0x001, 0x080, 0x100, 0x05a, 0x1ff};
    uint8_t expected[LEN], shared[LEN];
    EXPECT(qk_x25519_many(expected, secrets, good, COUNT) == 0);
    EACH(size_t, bad, sets) {
        uint8_t *peers = copy_of(good, LEN), *right = copy_of(expected, LEN);
        for (size_t i = 0; i < COUNT; i++) {
            if (*bad >> i & 1) {
                memset(peers + 32 * i, 0, 32);
                peers[32 * i] = i % 2;
                memset(right + 32 * i, 0, 32);
            }
        }
        about("qk_x25519_many, set of bad peers", *bad);
        EXPECT(qk_x25519_many(shared, secrets, peers, COUNT) == -1 && equal(shared, right, LEN));
    }
}

TEST(x25519_many_refuses_overlap_and_impossible_counts)
{
    uint8_t *area = random_bytes(256), *before = copy_of(area, 256), *other = random_bytes(64);
    EXPECT(qk_x25519_many(area + 32, area, other, 2) == -1 && qk_x25519_many(area, area + 63, other, 2) == -1);
    EXPECT(qk_x25519_many(area + 63, other, area, 2) == -1 && qk_x25519_many(area, other, area + 1, 2) == -1);
    EXPECT(qk_x25519_many(area, area, area, SIZE_MAX / 32 + 1) == -1 && equal(area, before, 256));
    EXPECT(qk_x25519_many(area + 64, area, area + 1, 1) == 0 && qk_x25519_many(area + 64, area, area + 128, 2) == 0);
}

TEST(ed25519_keys_may_overwrite_their_seed)
{
    const uint8_t *seed = random_bytes(32);
    uint8_t pub[32], secret[64];
    qk_ed25519_keypair(pub, secret, seed);
    for (size_t offset = 0; offset <= 64; offset += 16) {
        uint8_t *area = zero_bytes(96);
        qk_ed25519_keypair(area, area + 32, memcpy(area + offset, seed, 32));
        EXPECT(equal(area, pub, 32) && equal(area + 32, secret, 64));
    }
}

TEST(ed25519_signature_may_overwrite_message_and_key)
{
    uint8_t *inputs = random_bytes(64 + 70), pub[32], sig[64];
    qk_ed25519_keypair(pub, inputs, random_bytes(32));
    qk_ed25519_sign(sig, inputs + 64, 70, inputs);
    for (size_t offset = 0; offset <= 64; offset += offset == 0 ? 33 : 31) {
        uint8_t *area = copy_of(inputs, 64 + 70);
        qk_ed25519_sign(area + offset, area + 64, 70, area);
        EXPECT(equal(area + offset, sig, 64));
    }
}

TEST(ed25519_signs_an_empty_message)
{
    uint8_t pub[32], secret[64], sig[64];
    qk_ed25519_keypair(pub, secret, zero_bytes(32));
    qk_ed25519_sign(sig, NULL, 0, secret);
    EXPECT(qk_ed25519_verify(sig, NULL, 0, pub) == 0 && qk_ed25519_verify(sig, zero_bytes(1), 1, pub) == -1);
}

TEST(ed25519_verify_sees_a_change_anywhere)
{
    enum { SIG = 0, PUB = 64, MESSAGE = 96, LEN = 32 };
    uint8_t *area = random_bytes(MESSAGE + LEN), secret[64];
    qk_ed25519_keypair(area + PUB, secret, random_bytes(32));
    qk_ed25519_sign(area + SIG, area + MESSAGE, LEN, secret);
    EXPECT(qk_ed25519_verify(area + SIG, area + MESSAGE, LEN, area + PUB) == 0);
    for (size_t part = 0; part < MESSAGE + LEN; part += 32) {
        const size_t bits[] = {0, 1 + random_number() % 252, 253, 255};
        EACH(size_t, bit, bits) {
            uint8_t *forged = copy_of(area, MESSAGE + LEN);
            about("qk_ed25519_verify, changed bit", 8 * part + *bit);
            forged[part + *bit / 8] ^= 1 << *bit % 8;
            EXPECT(qk_ed25519_verify(forged + SIG, forged + MESSAGE, LEN, forged + PUB) == -1);
        }
    }
}
