/* secretbox, the two AEADs and Hashstream's SIV. */
#include "families.h"
#include "ref/ref.h"

typedef struct {
    const box *box;
    size_t len, adlen;
    uint8_t *key, *nonce, *ad, *m, *c, *tag;
} packet;

static packet sealed(const box *b, size_t len, size_t adlen)
{
    packet p = {b, len, adlen, .c = zero_bytes(len), .tag = zero_bytes(16)};
    p.key = random_bytes(32);
    p.nonce = random_bytes(b->nonce_bytes);
    p.ad = random_bytes(adlen);
    p.m = random_bytes(len);
    about(b->name, len);
    EXPECT(b->seal(p.c, p.tag, p.m, len, p.ad, adlen, p.nonce, p.key) == 0);
    return p;
}

static int open_into(uint8_t *out, const uint8_t *c, const packet *p)
{
    return p->box->open(out, c, p->len, p->tag, p->ad, p->adlen, p->nonce, p->key);
}

static void expect_rejection(const packet *p)
{
    uint8_t *before = random_bytes(p->len), *out = copy_of(before, p->len), *in_place = copy_of(p->c, p->len);
    EXPECT(open_into(out, p->c, p) == -1);
    EXPECT(all_zero(out, p->len) || (p->box < &boxes[HASHSTREAM_SIV] && equal(out, before, p->len)));
    EXPECT(open_into(in_place, in_place, p) == -1 && equal(in_place, p->c, p->len));
}

static void expect_rejection_with_flip(const packet *p, uint8_t *field, size_t bit)
{
    field[bit / 8] ^= 1 << bit % 8;
    expect_rejection(p);
    field[bit / 8] ^= 1 << bit % 8;
}

TEST(secretbox_and_the_aead_equal_the_reference_code)
{
    for (size_t len = 0; len < 3000; len = next_length(len)) {
        uint8_t *c = zero_bytes(len), tag[16], subkey[32];
        packet p = sealed(&boxes[CHACHA20POLY1305], len, len % 37);
        qk_chacha20poly1305_seal_ref(c, tag, p.m, len, p.ad, p.adlen, p.nonce, p.key);
        EXPECT(equal(c, p.c, len) && equal(tag, p.tag, 16));
        qk_chacha20poly1305_open_ref(c, tag, c, len, p.ad, p.adlen, p.nonce, p.key);
        EXPECT(equal(c, p.m, len) && equal(tag, p.tag, 16));

        p = sealed(&boxes[SECRETBOX], len, 0);
        qk_salsa_subkey_ref(subkey, p.nonce, p.key);
        qk_secretbox_seal_ref(c, tag, p.m, len, p.nonce + 16, subkey);
        EXPECT(equal(c, p.c, len) && equal(tag, p.tag, 16));
        qk_secretbox_open_ref(c, tag, c, len, p.nonce + 16, subkey);
        EXPECT(equal(c, p.m, len) && equal(tag, p.tag, 16));
    }
}

TEST(the_aead_takes_long_associated_data)
{
    for (size_t adlen = 100; adlen < 6000; adlen += 311) {
        for (size_t len = 0; len < 1500; len = 9 * len + 1) {
            packet p = sealed(&boxes[CHACHA20POLY1305], len, adlen);
            uint8_t *c = zero_bytes(len), tag[16];
            qk_chacha20poly1305_seal_ref(c, tag, p.m, len, p.ad, adlen, p.nonce, p.key);
            EXPECT(equal(c, p.c, len) && equal(tag, p.tag, 16));
            EXPECT(open_into(c, c, &p) == 0 && equal(c, p.m, len));
            expect_rejection_with_flip(&p, p.ad, 8 * adlen - 1);
        }
    }
}

TEST(a_box_opens_in_place_and_apart)
{
    EACH(box, b, boxes) {
        for (size_t len = 0; len < 3000; len = next_length(len)) {
            packet p = sealed(b, len, len % 5 * 8);
            uint8_t *area = zero_bytes(len), tag[16];
            EXPECT(open_into(area, p.c, &p) == 0 && equal(area, p.m, len));
            EXPECT(b->seal(area, tag, area, len, p.ad, p.adlen, p.nonce, p.key) == 0);
            EXPECT(equal(area, p.c, len) && equal(tag, p.tag, 16));
            EXPECT(open_into(area, area, &p) == 0 && equal(area, p.m, len));
        }
    }
}

TEST(a_box_rejects_any_flipped_bit)
{
    EACH(box, b, boxes) {
        packet p = sealed(b, 17, b->has_ad ? 3 : 0);
        for (size_t bit = 0; bit < 128; bit++)
            expect_rejection_with_flip(&p, p.tag, bit);
        for (size_t bit = 0; bit < 8 * p.len; bit++)
            expect_rejection_with_flip(&p, p.c, bit);
        for (size_t bit = 0; bit < 8 * p.adlen; bit++)
            expect_rejection_with_flip(&p, p.ad, bit);
        for (size_t bit = 0; bit < 8 * b->nonce_bytes; bit++)
            expect_rejection_with_flip(&p, p.nonce, bit);
    }
}

TEST(a_forgery_of_any_length_leaves_no_plaintext)
{
    EACH(box, b, boxes) {
        for (size_t len = 1; len < 3000; len += 1 + len / 10) {
            packet p = sealed(b, len, len % 2 * 13);
            expect_rejection_with_flip(&p, p.c, 8 * len - 1);
            p.len--;
            expect_rejection(&p);
        }
    }
}

TEST(associated_data_cannot_be_padded_or_dropped)
{
    EACH(box, b, boxes) {
        if (!b->has_ad)
            continue;
        packet p = sealed(b, 40, 5);
        p.ad = memcpy(zero_bytes(16), p.ad, 5);
        for (p.adlen = 0; p.adlen <= 16; p.adlen++)
            if (p.adlen != 5)
                expect_rejection(&p);
    }
}

TEST(an_empty_box_needs_no_buffers)
{
    EACH(box, b, boxes) {
        packet p = sealed(b, 0, 0);
        uint8_t tag[16];
        EXPECT(b->seal(NULL, tag, NULL, 0, NULL, 0, p.nonce, p.key) == 0 && equal(tag, p.tag, 16));
        EXPECT(b->open(NULL, NULL, 0, tag, NULL, 0, p.nonce, p.key) == 0);
        tag[0] ^= 1;
        EXPECT(b->open(NULL, NULL, 0, tag, NULL, 0, p.nonce, p.key) == -1);
    }
}

TEST(a_box_refuses_partial_overlap)
{
    EACH(box, b, boxes) {
        packet p = sealed(b, 40, 0);
        for (int shift = -40; shift <= 40; shift++) {
            uint8_t *area = zero_bytes(120), *in = area + 40, *tag = zero_bytes(16);
            const uint8_t *before = copy_of(memcpy(in, p.c, 40), 40);
            if (shift % 40 == 0) {
                EXPECT(open_into(in + shift, in, &p) == 0 && equal(in + shift, p.m, 40));
                EXPECT(b->seal(in, tag, in + shift, 40, NULL, 0, p.nonce, p.key) == 0 && equal(in, p.c, 40));
            } else {
                EXPECT(open_into(in + shift, in, &p) == -1);
                EXPECT(b->seal(in + shift, tag, in, 40, NULL, 0, p.nonce, p.key) == -1 && all_zero(tag, 16));
                EXPECT(all_zero(area, 40) && equal(in, before, 40) && all_zero(in + 40, 40));
            }
        }
    }
}

TEST(a_box_refuses_to_overwrite_its_tag_or_associated_data)
{
    EACH(box, b, boxes) {
        for (int shift = -16; shift <= 40; shift++) {
            int expected = shift == -16 || shift == 40 ? 0 : -1;
            packet p = sealed(b, 40, 16);
            uint8_t *area = zero_bytes(72), *out = area + 16;
            EXPECT(b->seal(out, out + shift, p.m, 40, NULL, 0, p.nonce, p.key) == expected);
            EXPECT(all_zero(area, 72) == (expected != 0));
            if (!b->has_ad)
                continue;
            memset(area, 0, 72);
            p.ad = memcpy(out + shift, p.ad, 16);
            const uint8_t *before = copy_of(area, 72);
            EXPECT(open_into(out, p.c, &p) == expected);
            EXPECT(b->seal(out, p.tag, p.m, 40, p.ad, 16, p.nonce, p.key) == expected);
            EXPECT(equal(area, before, 72) == (expected != 0));
            EXPECT(b->seal(out, p.tag, p.m, 40, p.ad, 0, p.nonce, p.key) == 0); /* nothing overlaps what is empty */
        }
    }
}

static void expect_overwriting_to_work(const box *b, size_t len, size_t adlen, size_t at)
{
    packet p = sealed(b, len, adlen);
    uint8_t *out = zero_bytes(len), tag[16];
    p.key = memcpy(out + at, p.key, 32);
    p.nonce = memcpy(out + at + 32, p.nonce, b->nonce_bytes);
    p.tag = memcpy(out + at + 56, p.tag, 16);
    const uint8_t *before = copy_of(out, len);
    EXPECT(open_into(out, p.c, &p) == 0 && equal(out, p.m, len));
    memcpy(out, before, len);
    EXPECT(b->seal(out, tag, p.m, len, p.ad, adlen, p.nonce, p.key) == 0);
    EXPECT(equal(out, p.c, len) && equal(tag, before + at + 56, 16));
    memcpy(out, before, len);
    EXPECT(open_into(out, out, &p) == -1 && equal(out, before, len));
}

TEST(a_box_may_overwrite_its_key_its_nonce_and_a_received_tag)
{
    EACH(box, b, boxes) {
        for (size_t len = 72; len < 1800; len += 53) {
            expect_overwriting_to_work(b, len, 0, 0);
            expect_overwriting_to_work(b, len, len % 20, (len - 72) / 2);
        }
        expect_overwriting_to_work(b, 100, 3000, 0);
    }
}

TEST(without_an_output_a_box_only_has_its_tag_checked)
{
    for (const box *b = boxes; b < &boxes[HASHSTREAM_SIV]; b++) {
        for (size_t len = 0; len < 3000; len += 1 + len / 2) {
            packet p = sealed(b, len, len % 3 * 900);
            const uint8_t *before = copy_of(p.c, len);
            EXPECT(open_into(NULL, p.c, &p) == 0);
            p.tag[len % 16] ^= 1;
            EXPECT(open_into(NULL, p.c, &p) == -1 && equal(p.c, before, len));
        }
    }
}

static void expect_combined_form(const packet *p, int shift)
{
    size_t len = p->len, size = len + 96;
    uint8_t *area = random_bytes(size), *combined = area + 40, *m = combined + shift;
    EXPECT(qk_secretbox_easy(combined, memcpy(m, p->m, len), len, p->nonce, p->key) == 0);
    EXPECT(equal(combined, p->tag, 16) && equal(combined + 16, p->c, len));
    EXPECT(qk_secretbox_open_easy(NULL, combined, len + 16, p->nonce, p->key) == 0);
    combined[15] ^= 1;
    const uint8_t *before = copy_of(combined, len + 16);
    EXPECT(qk_secretbox_open_easy(m, combined, len + 16, p->nonce, p->key) == -1 && equal(combined, before, len + 16));
    combined[15] ^= 1;
    EXPECT(qk_secretbox_open_easy(m, combined, len + 16, p->nonce, p->key) == 0 && equal(m, p->m, len));
}

TEST(a_combined_secretbox_may_overlap_its_message_in_any_way)
{
    for (size_t len = 0; len < 700; len = 3 * len + 1) {
        packet p = sealed(&boxes[SECRETBOX], len, 0);
        for (int shift = -40; shift <= 56; shift++)
            expect_combined_form(&p, shift);
    }
}

TEST(a_combined_secretbox_may_overwrite_its_key_and_refuses_lengths_that_cannot_be)
{
    uint8_t *area = random_bytes(176), *key = copy_of(area + 60, 32), *nonce = copy_of(area + 92, 24);
    const uint8_t *m = copy_of(area, 100);
    EXPECT(qk_secretbox_easy(area, area, 100, area + 92, area + 60) == 0);
    memcpy(area + 116, key, 32);
    memcpy(area + 148, nonce, 24);
    EXPECT(qk_secretbox_open_easy(area + 70, area, 116, area + 148, area + 116) == 0 && equal(area + 70, m, 100));
    EXPECT(qk_secretbox_open_easy(area, area, 15, nonce, key) == -1);
    EXPECT(qk_secretbox_open_easy(NULL, NULL, 0, nonce, key) == -1);
    EXPECT(qk_secretbox_easy(area, area, SIZE_MAX - 15, nonce, key) == -1);
}

#if SIZE_MAX > UINT32_MAX
TEST(a_box_refuses_a_length_that_would_wrap_the_counter)
{
    EACH(box, b, boxes) {
        if (b->longest == UINT64_MAX)
            continue;
        uint8_t *tag = zero_bytes(32), *m = tag + 16; /* in this order, so that overlap is not the reason */
        const uint8_t *key = random_bytes(32), *nonce = random_bytes(b->nonce_bytes);
        about(b->name, b->longest + 1);
        EXPECT(b->seal(m, tag, m, b->longest + 1, NULL, 0, nonce, key) == -1);
        EXPECT(b->open(m, m, b->longest + 1, tag, NULL, 0, nonce, key) == -1);
        EXPECT(b->seal(m, tag, m, SIZE_MAX, NULL, 0, nonce, key) == -1 && all_zero(tag, 32));
    }
}
#endif
