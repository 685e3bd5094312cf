/* The checks of the vector sets for STHash and the two functions inside it. */
#include "glue/sthash/cshake.h"
#include "vector_sets.h"

static const char *squeezes(qk_sponge *sponge, const field *expected)
{
    uint8_t *out = zero_bytes(expected->len);
    qk_sponge_squeeze(sponge, out, expected->len / 3);
    qk_sponge_squeeze(sponge, out + expected->len / 3, expected->len - expected->len / 3);
    return equal(out, expected->bytes, expected->len) ? NULL : "wrong output";
}

const char *check_cshake(const field *f, int unused)
{
    qk_sponge sponge;
    (void)unused;
    qk_cshake_start(&sponge, f[0].bytes, f[0].len, f[1].bytes, f[1].len);
    qk_sponge_absorb(&sponge, f[2].bytes, f[2].len);
    qk_cshake_end(&sponge);
    return squeezes(&sponge, &f[3]);
}

const char *check_kmac(const field *f, int unused)
{
    qk_sponge sponge;
    (void)unused;
    qk_kmac_start(&sponge, f[0].bytes, f[0].len, f[1].bytes, f[1].len);
    qk_sponge_absorb(&sponge, f[2].bytes, f[2].len);
    qk_kmac_end(&sponge, f[3].len);
    return squeezes(&sponge, &f[3]);
}

/* The field `poly` is an intermediate value, for whoever hunts a fault. */
const char *check_sthash(const field *f, int unused)
{
    const field *pattern = &f[3], *expected = &f[6];
    size_t len = (size_t)f[4].number;
    uint8_t *m = zero_bytes(len), hash[32], in_pieces[32];
    qk_sthash_key key;
    qk_sthash_state state;
    (void)unused;
    if (len > 0 && pattern->len == 0)
        return "malformed: msg is empty, but length is not 0";
    for (size_t i = 0; i < len; i++)
        m[i] = pattern->bytes[i % pattern->len];
    if (qk_sthash_init(&key, f[0].bytes, f[0].len, f[1].bytes, f[1].len, f[2].bytes, f[2].len) != 0)
        return "the key was refused";
    qk_sthash(hash, m, len, &key);
    if (!equal(hash, expected->bytes, 32))
        return "wrong hash";
    qk_sthash_start(&state, &key);
    qk_sthash_update(&state, &key, m, len / 3);
    qk_sthash_update(&state, &key, m + len / 3, len - len / 3);
    qk_sthash_final(&state, &key, in_pieces);
    return equal(in_pieces, hash, 32) ? NULL : "wrong hash for the message in pieces";
}
