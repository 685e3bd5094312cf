/* The tests of both variants of Hashstream. See api_hashstream.c for what the including file defines. */

static hs_ctx context(const uint8_t *key, int keybytes)
{
    hs_ctx ctx;
    memset(&ctx, 0x5a, sizeof ctx);
    hs_ctx_init(&ctx, key, keybytes);
    return ctx;
}

static uint8_t *counted(uint8_t count)
{
    uint8_t *nonce = zero_bytes(NONCE);
    nonce[NONCE - 1] = count;
    return nonce;
}

VARIANT_TEST(keys_are_cut_padded_and_stretched)
{
    static const uint8_t public_key[FULL_KEY] = {0x24, 0x3f, 0x6a, 0x88, 0x85, 0xa3, 0x08, 0xd3,
                                                 0x13, 0x19, 0x8a, 0x2e, 0x03, 0x70, 0x73, 0x44};
    const uint8_t *key = random_bytes(60);
    for (int len = 1; len <= 60; len++) {
        const uint8_t *padded = memcpy(zero_bytes(SHORT_KEY), key, len < SHORT_KEY ? len : SHORT_KEY);
        const uint8_t *full = len >= FULL_KEY ? key : defined_full_key(padded);
        about("hs_ctx_init", len);
        EXPECT(same_context(context(copy_of(key, len), len), context(full, FULL_KEY)));
    }
    EXPECT(same_context(context(NULL, FULL_KEY), context(public_key, FULL_KEY)));
    EXPECT(same_context(context(key, 0), context(public_key, FULL_KEY)));
    EXPECT(same_context(context(key, -1), context(public_key, FULL_KEY)));
}

VARIANT_TEST(init_takes_only_the_recommended_keys)
{
    const uint8_t *key = random_bytes(70);
    const hs_ctx before = context(NULL, 0);
    hs_ctx ctx;
    for (int len = 0; len <= 70; len++) {
        int good = len == SHORT_KEY || len == FULL_KEY;
        ctx = before;
        about("hs_init", len);
        EXPECT(hs_init(&ctx, key, len) == (good ? 0 : -1) && same_context(ctx, good ? context(key, len) : before));
    }
    EXPECT(hs_init(&ctx, NULL, SHORT_KEY) == -1 && hs_init(&ctx, key, SIZE_MAX / 2 + 1 + SHORT_KEY) == -1);
    EXPECT(same_context(ctx, before));
}

VARIANT_TEST(equals_its_definition)
{
    const uint8_t *key = random_bytes(FULL_KEY);
    hs_ctx ctx = context(key, FULL_KEY);
    for (size_t len = 0; len < 5000; len = next_length(len)) {
        size_t outlen = len * 7 % 300;
        uint8_t *in = random_bytes(len), *nonce = random_bytes(NONCE), *out = zero_bytes(outlen);
        about("hs_hashstream", len);
        EXPECT(equal(hs_hashstream(&ctx, nonce, in, (int)len, out, (int)outlen), nonce, NONCE));
        EXPECT(equal(out, defined_output(key, in, len, nonce, outlen), outlen));
        EXPECT(hs_stream(&ctx, nonce, out, (int)outlen) == hs_last_nonce(&ctx) && all_zero(out, outlen));
    }
}

VARIANT_TEST(siv_seal_equals_its_definition)
{
    const uint8_t *key = random_bytes(SHORT_KEY);
    hs_ctx ctx = context(key, SHORT_KEY);
    for (size_t len = 0; len < 2000; len = len < 50 ? len + 1 : len * 3 / 2) {
        for (size_t adlen = 0; adlen < 400; adlen = adlen < 18 ? adlen + 1 : adlen * 4) {
            uint8_t *m = random_bytes(len), *ad = random_bytes(adlen), *nonce = random_bytes(NONCE);
            uint8_t *c = zero_bytes(len), *expected = zero_bytes(len), tag[16], expected_tag[16];
            about("hs_siv_seal", len);
            defined_siv_seal(expected, expected_tag, m, len, ad, adlen, nonce, key);
            EXPECT(hs_siv_seal(&ctx, c, tag, m, len, ad, adlen, nonce) == 0);
            EXPECT(equal(c, expected, len) && equal(tag, expected_tag, 16));
        }
    }
}

VARIANT_TEST(a_null_nonce_counts_in_the_last_eight_bytes)
{
    hs_ctx ctx = context(random_bytes(SHORT_KEY), SHORT_KEY);
    EXPECT(all_zero(hs_last_nonce(&ctx), NONCE) && equal(hs_stream(&ctx, NULL, NULL, 0), counted(1), NONCE));
    for (size_t ones = 0; ones <= NONCE; ones++) {
        uint8_t *nonce = zero_bytes(NONCE), *expected = zero_bytes(NONCE);
        memset(nonce + NONCE - ones, 0xff, ones);
        if (ones < 8)
            expected[NONCE - 1 - ones] = 1;
        else
            memcpy(expected, nonce, NONCE - 8);
        hs_stream(&ctx, nonce, NULL, 0);
        EXPECT(equal(hs_stream(&ctx, NULL, NULL, 0), expected, NONCE));
    }
}

VARIANT_TEST(the_papers_calls_take_back_what_they_return)
{
    uint8_t *key = random_bytes(FULL_KEY), *area = random_bytes(200), out[40] = {0};
    hs_ctx ctx = context(key, FULL_KEY);
    EXPECT(all_zero(hs_hash(&ctx, NULL, 0), 16));

    const uint8_t *hash = hs_hash(&ctx, area, 200), *first_hash = copy_of(hash, 16);
    const uint8_t *nonce = hs_stream(&ctx, area, NULL, 0);
    hs_hashstream(&ctx, nonce, hash, 16, out, 40);
    EXPECT(equal(out, defined_output(key, first_hash, 16, area, 40), 40));

    uint8_t *expected = defined_output(key, area, 150, area + 60, 190);
    for (size_t i = 0; i < 190; i++)
        expected[i] ^= area[10 + i];
    hs_hashstream(&ctx, area + 60, area, 150, area + 10, 190);
    EXPECT(equal(area + 10, expected, 190));
}

VARIANT_TEST(encrypt_ignores_the_hash)
{
    uint8_t *key = random_bytes(FULL_KEY), *m = random_bytes(300), *c = zero_bytes(300);
    uint8_t *expected = defined_output(key, m, 0, counted(1), 300);
    hs_ctx ctx = context(key, FULL_KEY);
    hs_hash(&ctx, m, 10);
    for (size_t i = 0; i < 300; i++)
        expected[i] ^= m[i];
    EXPECT(hs_encrypt(&ctx, c, m, 300, NULL) == 0 && equal(c, expected, 300));
    EXPECT(hs_decrypt(&ctx, c, c, 300, hs_last_nonce(&ctx)) == 0 && equal(c, m, 300));
    EXPECT(hs_encrypt(&ctx, NULL, NULL, 0, m) == 0 && hs_decrypt(&ctx, NULL, NULL, 0, m) == 0);
}

VARIANT_TEST(mac_gives_and_checks_tags_of_any_length)
{
    uint8_t *key = random_bytes(FULL_KEY), *m = random_bytes(200), *nonce = random_bytes(NONCE);
    const uint8_t *expected = defined_output(key, m, 200, nonce, 200);
    hs_ctx ctx = context(key, FULL_KEY);
    for (size_t taglen = 8; taglen <= 200; taglen++) {
        uint8_t *tag = random_bytes(taglen), *in_place = copy_of(m, 200);
        about("hs_mac", taglen);
        EXPECT(hs_mac(&ctx, tag, taglen, m, 200, nonce) == 0 && equal(tag, expected, taglen));
        EXPECT(hs_mac(&ctx, in_place, taglen, in_place, 200, nonce) == 0 && equal(in_place, expected, taglen));
        EXPECT(hs_mac_verify(&ctx, tag, taglen, m, 200, nonce) == 0);
        EXPECT(hs_mac_verify(&ctx, tag, taglen, m, 199, nonce) == -1);
        tag[taglen - 1] ^= 0x80;
        EXPECT(hs_mac_verify(&ctx, tag, taglen, m, 200, nonce) == -1);
        tag[taglen - 1] ^= 0x80;
        tag[0] ^= 1;
        EXPECT(hs_mac_verify(&ctx, tag, taglen, m, 200, nonce) == -1);
    }
    EXPECT(hs_mac_verify(&ctx, defined_output(key, m, 0, nonce, 16), 16, NULL, 0, nonce) == 0);
}

VARIANT_TEST(mac_gives_the_tag_in_the_manual)
{
    uint8_t key[SHORT_KEY], nonce[NONCE], tag[16];
    for (int i = 0; i < SHORT_KEY; i++)
        key[i] = (uint8_t)i;
    for (int i = 0; i < NONCE; i++)
        nonce[i] = (uint8_t)(0xa0 + i);
    hs_ctx ctx = context(key, SHORT_KEY);
    EXPECT(hs_mac(&ctx, tag, 16, (const uint8_t *)"abc", 3, nonce) == 0);
    EXPECT(equal(tag, MAC_IN_THE_MANUAL, 16));
}

VARIANT_TEST(random_counts_requests_and_follows_the_hash)
{
    uint8_t *key = random_bytes(FULL_KEY), *out = random_bytes(100), *label = random_bytes(5);
    hs_ctx ctx = context(key, FULL_KEY);
    EXPECT(hs_random(&ctx, out, 100) == 0 && equal(out, defined_output(key, label, 0, counted(1), 100), 100));
    EXPECT(hs_random(&ctx, NULL, 0) == 0 && hs_hash(&ctx, label, 5) != NULL);
    EXPECT(hs_random(&ctx, out, 100) == 0 && equal(out, defined_output(key, label, 5, counted(3), 100), 100));
}

VARIANT_TEST(senders_change_only_the_nonce_and_receivers_nothing)
{
    uint8_t *m = random_bytes(50), *nonce = random_bytes(NONCE), c[50], out[50], mac[16], tag[16];
    hs_ctx ctx = context(random_bytes(SHORT_KEY), SHORT_KEY);
    hs_hash(&ctx, m, 50);
    hs_ctx twin = ctx;
    for (int turn = 0; turn < 2; turn++) {
        const uint8_t *given = turn == 0 ? NULL : nonce;
        EXPECT(hs_encrypt(&ctx, c, m, 50, given) == 0 && hs_stream(&twin, given, NULL, 0) && same_context(ctx, twin));
        EXPECT(hs_mac(&ctx, mac, 16, m, 50, given) == 0 && hs_stream(&twin, given, NULL, 0) && same_context(ctx, twin));
        EXPECT(hs_random(&ctx, out, 50) == 0 && hs_stream(&twin, NULL, NULL, 0) && same_context(ctx, twin));
        EXPECT(hs_siv_seal(&ctx, c, tag, m, 50, m, 7, given) == 0 && hs_stream(&twin, given, NULL, 0));
        EXPECT(same_context(ctx, twin) && hs_siv_open(&ctx, out, c, 50, tag, m, 7, hs_last_nonce(&ctx)) == 0);
    }
    hs_stream(&ctx, NULL, NULL, 0);
    twin = ctx;
    EXPECT(hs_decrypt(&ctx, out, c, 50, nonce) == 0);
    EXPECT(hs_mac_verify(&ctx, mac, 16, m, 50, nonce) == 0 && hs_mac_verify(&ctx, tag, 16, m, 50, nonce) == -1);
    EXPECT(hs_siv_open(&ctx, out, c, 50, tag, m, 7, nonce) == 0 && hs_siv_open(&ctx, out, c, 50, mac, m, 7, nonce) < 0);
    EXPECT(same_context(ctx, twin));
}

VARIANT_TEST(a_refusal_changes_nothing)
{
    uint8_t *tag = random_bytes(66), *out = tag + 16, *nonce = random_bytes(NONCE), *in = random_bytes(50), good[16];
    hs_ctx ctx = context(random_bytes(SHORT_KEY), SHORT_KEY);
    hs_mac(&ctx, good, 16, in, 50, nonce);
    hs_stream(&ctx, NULL, NULL, 0);
    const hs_ctx before = ctx;
    const uint8_t *area_before = copy_of(tag, 66);

    EXPECT(hs_hash(&ctx, in, -1) == NULL && hs_stream(&ctx, nonce, out, -1) == NULL);
    EXPECT(hs_hashstream(&ctx, nonce, in, -1, out, 50) == NULL && hs_hashstream(&ctx, NULL, in, 50, out, -1) == NULL);
    EXPECT(hs_decrypt(&ctx, out, in, 50, NULL) == -1 && hs_mac_verify(&ctx, good, 16, in, 50, NULL) == -1);
    EXPECT(hs_siv_open(&ctx, out, in, 50, tag, NULL, 0, NULL) == -1);
    for (size_t taglen = 0; taglen < 8; taglen++)
        EXPECT(hs_mac(&ctx, tag, taglen, in, 50, nonce) == -1 && hs_mac_verify(&ctx, good, taglen, in, 50, nonce) < 0);
    EXPECT(hs_encrypt(&ctx, out + 1, out, 49, NULL) == -1 && hs_decrypt(&ctx, out, out + 1, 49, nonce) == -1);
    EXPECT(hs_mac(&ctx, out + 1, 16, out, 50, NULL) == -1);
    EXPECT(hs_siv_seal(&ctx, out + 1, tag, out, 49, NULL, 0, NULL) == -1);
#if SIZE_MAX > UINT32_MAX
    size_t too_long = ((size_t)1 << STREAM_BITS) + 1;
    EXPECT(hs_encrypt(&ctx, out, out, too_long, NULL) == -1 && hs_decrypt(&ctx, out, out, too_long, nonce) == -1);
    EXPECT(hs_mac(&ctx, out, too_long, NULL, 0, NULL) == -1 && hs_random(&ctx, out, too_long) == -1);
    EXPECT(hs_mac_verify(&ctx, out, too_long, NULL, 0, nonce) == -1);
    EXPECT(hs_siv_seal(&ctx, out, tag, out, too_long - 64, NULL, 0, NULL) == -1);
#endif
    EXPECT(equal(&ctx, &before, sizeof ctx) && equal(tag, area_before, 66));
}
