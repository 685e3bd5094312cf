#include "exercise.h"

#include <stdint.h>
#include <string.h>

enum { ROOM = 3000, MARGIN = 80, CANARY = 0xa5 };

static const size_t lengths[] = {0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 111, 112, 224, 225, 256, 511, 777, 2900};
#define EACH_LENGTH(len, stride)                                                                                       \
    for (size_t i = 0, len; i < sizeof lengths / sizeof *lengths && ((len) = lengths[i], 1); i += (stride))
#define EXPECT(condition) ((condition) ? (void)0 : (void)printf("FAIL line %d: %s\n", __LINE__, #condition))

/* On a 32-bit machine, a length that would pass for a small one if it were cut to size_t. */
#define REFUSES_HUGE(call) EXPECT(!strict || sizeof(size_t) > 4 || (call) == -1)
static const length huge = (1ULL << 32) + 100;

int strict;
static uint64_t seed;
static byte m[ROOM], c[ROOM + MARGIN], t[ROOM + MARGIN], n[24], k[32], pk[32], sk[64];

void draw(byte *out, length len)
{
    for (length i = 0; i < len; i++) {
        seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
        out[i] = (byte)(seed >> 56);
    }
}

void heading(const char *name)
{
    seed = 1;
    printf("= %s\n", name);
}

/* New inputs, with `zeros` bytes of padding, and outputs full of canaries. */
static void refresh(size_t zeros, size_t len)
{
    memset(m, 0, zeros);
    draw(m + zeros, len);
    draw(n, sizeof n);
    draw(k, sizeof k);
    memset(c, CANARY, sizeof c);
    memset(t, CANARY, sizeof t);
}

/* Prints a result and a checksum that also covers the canaries after the output. */
static void show(const char *what, int result, const byte *out, size_t len)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < len + (out == c || out == t ? MARGIN : 0); i++)
        sum = (sum ^ out[i]) * 1099511628211ULL + 1;
    printf("%s %zu: %d %016llx\n", what, len, result, (length)sum);
}

/* t, holding a copy of an input, to be passed as that input and as the output. */
static byte *over(const byte *input, size_t len)
{
    return memcpy(t, input, len);
}

/* Whether a call that wrote to t gave what is in c. */
static int again(int result, size_t len)
{
    return result == 0 && memcmp(t, c, len) == 0;
}

static void flip_a_bit(byte *p, size_t len)
{
    byte choice[3];
    draw(choice, sizeof choice);
    p[(choice[0] * 256U + choice[1]) % len] ^= (byte)(1 << choice[2] % 8);
}

static int hides_message(size_t start, size_t len)
{
    return len < 8 || memcmp(t + start, m + start, len) != 0;
}

void exercise_stream(int (*stream)(byte *, length, const byte *, const byte *), cipher_call *mask, size_t noncelen)
{
    EACH_LENGTH(len, 1) {
        refresh(0, len);
        show("stream", stream(c, len, n, k), c, len);
        EXPECT(!strict || again(stream(t, len, over(n, noncelen), k), len));
        EXPECT(!strict || again(stream(t, len, n, over(k, 32)), len));
        show("xor", mask(c, m, len, n, k), c, len);
        EXPECT(again(mask(t, over(m, len), len, n, k), len));
        EXPECT(!strict || again(mask(t, m, len, over(n, noncelen), k), len));
        EXPECT(!strict || again(mask(t, m, len, n, over(k, 32)), len));
    }
    REFUSES_HUGE(stream(c, huge, n, k));
    REFUSES_HUGE(mask(c, m, huge, n, k));
}

void exercise_secretbox(cipher_call *seal, cipher_call *unseal)
{
    EACH_LENGTH(len, 1) {
        size_t all = 32 + len;
        refresh(32, len);
        show("seal", seal(c, m, all, n, k), c, all);
        draw(c, 16); /* which opening must ignore */
        show("open", unseal(t, c, all, n, k), t, all);
        memset(c, 0, 16);
        EXPECT(again(seal(t, over(m, all), all, n, k), all));
        EXPECT(!strict || again(seal(t, m, all, over(n, 24), k), all));
        EXPECT(!strict || again(seal(t, m, all, n, over(k, 32)), all));
        EXPECT(unseal(t, over(c, all), all, n, k) == 0 && memcmp(t, m, all) == 0);
        EXPECT(!strict || (unseal(t, c, all, over(n, 24), k) == 0 && memcmp(t, m, all) == 0));
        EXPECT(!strict || (unseal(t, c, all, n, over(k, 32)) == 0 && memcmp(t, m, all) == 0));
        flip_a_bit(c + 16, all - 16);
        memset(t, CANARY, all);
        EXPECT(unseal(t, c, all, n, k) == -1 && hides_message(32, len));
    }
    refresh(32, 0);
    for (size_t len = 0; len < 32; len++) {
        show("short seal", seal(c, m, len, n, k), c, len);
        show("short open", unseal(t, m, len, n, k), t, len);
    }
    REFUSES_HUGE(seal(c, m, huge, n, k));
}

void exercise_box(keypair_call *keypair, box_call *seal, box_call *unseal, agree_call *before)
{
    static const byte small_order[32] = {1};
    byte peer_pk[32], peer_sk[32];
    EACH_LENGTH(len, 6) {
        size_t all = 32 + len;
        refresh(32, len);
        show("public key", keypair(pk, sk), pk, 32);
        show("secret key", keypair(peer_pk, peer_sk), peer_sk, 32);
        show("beforenm", before(t, peer_pk, sk), t, 32);
        show("box", seal(c, m, all, n, peer_pk, sk), c, all);
        show("open", unseal(t, c, all, n, pk, peer_sk), t, all);
        EXPECT(!strict || again(seal(t, m, all, n, over(peer_pk, 32), sk), all));
        EXPECT(!strict || again(seal(t, m, all, n, peer_pk, over(sk, 32)), all));
        EXPECT(unseal(t, c, all, n, peer_pk, peer_sk) == -1);
    }
    refresh(32, 10);
    show("small beforenm", before(c, small_order, sk), c, 32);
    show("small box", seal(c, m, 42, n, small_order, sk), c, 42);
    show("small open", unseal(t, c, 42, n, small_order, sk), t, 42);
    show("short box", seal(c, m, 31, n, peer_pk, sk), c, 31);
}

void exercise_onetimeauth(int (*mac)(byte *, const byte *, length, const byte *),
                          int (*verify)(const byte *, const byte *, length, const byte *))
{
    EACH_LENGTH(len, 1) {
        refresh(0, len);
        show("tag", mac(c, m, len, k), c, 16);
        EXPECT(again(mac(t, over(m, len), len, k), 16));
        EXPECT(again(mac(t, m, len, over(k, 32)), 16));
        EXPECT(verify(c, m, len, k) == 0);
        flip_a_bit(c, 16);
        EXPECT(verify(c, m, len, k) == -1);
    }
    REFUSES_HUGE(mac(c, m, huge, k));
}

void exercise_scalarmult(agree_call *multiply, int (*base)(byte *, const byte *))
{
    for (int i = 0; i < 6; i++) {
        refresh(0, 32);
        show("base", base(c, k), c, 32);
        EXPECT(again(base(t, over(k, 32)), 32));
        show("product", multiply(c, k, m), c, 32);
        EXPECT(!strict || again(multiply(t, over(k, 32), m), 32));
        EXPECT(!strict || again(multiply(t, k, over(m, 32)), 32));
    }
    refresh(32, 0);
    EXPECT(multiply(c, k, m) == -1);
}

void exercise_sign(keypair_call *keypair, sign_call *sign, sign_call *unsign)
{
    length got;
    EACH_LENGTH(len, 3) {
        size_t all = 64 + len;
        refresh(0, len);
        show("public key", keypair(pk, sk), pk, 32);
        show("secret key", 0, sk, 64);
        show("sign", sign(c, &got, m, len, sk), c, all);
        EXPECT(got == all);
        show("open", unsign(t, &got, c, all, pk), t, len);
        EXPECT(got == len);
        EXPECT(again(sign(t, NULL, over(m, len), len, sk), all));
        EXPECT(!strict || again(sign(t, &got, m, len, over(sk, 64)), all));
        EXPECT(unsign(t, NULL, over(c, all), all, pk) == 0 && memcmp(t, m, len) == 0);
        EXPECT(unsign(t, &got, c, all, over(pk, 32)) == 0 && memcmp(t, m, len) == 0);
        EXPECT(unsign(NULL, &got, c, all, pk) == 0);
        flip_a_bit(c, all);
        memset(t, CANARY, sizeof t);
        show("forged", unsign(t, &got, c, all, pk), t, len);
        EXPECT(got == 0);
    }
    got = 1;
    show("short", unsign(t, &got, c, 63, pk), t, 0);
    EXPECT(got == 0);
    EXPECT(!strict || sign(c, &got, m, -1ULL, sk) == -1);
    REFUSES_HUGE(sign(c, &got, m, huge, sk));
}

void exercise_hash(int (*hash)(byte *, const byte *, length), size_t size)
{
    EACH_LENGTH(len, 1) {
        refresh(0, len);
        show("hash", hash(c, m, len), c, size);
        EXPECT(again(hash(t, over(m, len), len), size));
    }
    REFUSES_HUGE(hash(c, m, huge));
}

void exercise_verify(int (*verify)(const byte *, const byte *), size_t size)
{
    refresh(0, size + 1);
    for (size_t bit = 0; bit < 8 * (size + 1); bit++) {
        over(m, size + 1)[bit / 8] ^= (byte)(1 << bit % 8);
        printf("bit %zu: %d\n", bit, verify(m, t));
    }
}

void exercise_aead(encrypt_call *encrypt, decrypt_call *decrypt)
{
    byte ad[70];
    length got;
    EACH_LENGTH(len, 1) {
        size_t adlen = len % sizeof ad, all = len + 16;
        refresh(0, len);
        draw(ad, adlen);
        show("encrypt", encrypt(c, &got, m, len, ad, adlen, NULL, n, k), c, all);
        EXPECT(got == all);
        show("decrypt", decrypt(t, &got, NULL, c, all, ad, adlen, n, k), t, len);
        EXPECT(got == len);
        flip_a_bit(c, all);
        memset(t, CANARY, all);
        EXPECT(decrypt(t, &got, NULL, c, all, ad, adlen, n, k) == -1 && hides_message(0, len));
    }
    EXPECT(decrypt(t, &got, NULL, c, 15, ad, 0, n, k) == -1);
    REFUSES_HUGE(encrypt(c, &got, m, huge, ad, 0, NULL, n, k));
    REFUSES_HUGE(encrypt(c, &got, m, 0, ad, huge, NULL, n, k));
}
