/* The checks of the vector sets for HMAC and HKDF. The variant is a place in keyed_hashes. */
#include "families.h"
#include "vector_sets.h"

/* The tag may be cut short, as in NIST's files. */
const char *check_hmac(const field *f, int which)
{
    const keyed_hash *h = &keyed_hashes[which];
    const field *key = &f[0], *m = &f[1], *expected = &f[2];
    uint8_t tag[64];
    if (expected->len == 0 || expected->len > h->bytes)
        return "malformed: tag is empty, or longer than the digest";
    h->mac(tag, m->bytes, m->len, key->bytes, key->len);
    if (!holds(expected, tag) || h->verify(tag, m->bytes, m->len, key->bytes, key->len) != 0)
        return "wrong tag";
    h->in_two_pieces(tag, m->bytes, m->len / 3, m->len, key->bytes, key->len);
    return holds(expected, tag) ? NULL : "wrong tag for the message in pieces";
}

const char *check_hkdf(const field *f, int which)
{
    const field *secret = &f[0], *salt = &f[1], *info = &f[2], *expected = &f[3];
    uint8_t *out = zero_bytes(expected->len);
    if (keyed_hashes[which].derive(out, expected->len, secret->bytes, secret->len, salt->bytes, salt->len, info->bytes,
                                   info->len) != 0)
        return "the call was refused";
    return holds(expected, out) ? NULL : "wrong output";
}
