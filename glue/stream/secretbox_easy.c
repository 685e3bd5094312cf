/* libsodium's combined form of secretbox: the tag, then the ciphertext, and a message that may overlap them anyhow. */
#include "glue/core/guard.h"
#include "qkern.h"

/* Moving the message may overwrite the caller's. */
typedef struct {
    uint8_t key[32], nonce[24];
} kept_keys;

static void keep_both(kept_keys *kept, const uint8_t nonce[24], const uint8_t key[32])
{
    keep(kept->key, key, 32);
    memcpy(kept->nonce, nonce, 24);
}

int qk_secretbox_easy(uint8_t *box, const uint8_t *m, size_t len, const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t *c = box + 16;
    kept_keys kept;
    if (len > SIZE_MAX - 16)
        return -1;
    if (!partial_overlap(c, m, len))
        return qk_secretbox(c, box, m, len, nonce, key);
    keep_both(&kept, nonce, key);
    memmove(c, m, len);
    int result = qk_secretbox(c, box, c, len, kept.nonce, kept.key);
    wipe(&kept, sizeof kept);
    return result;
}

/* The message meets the stream from the middle of its first block on. */
static void decrypt_in_place(uint8_t *m, size_t len, const kept_keys *kept)
{
    uint8_t first[64] = {0};
    size_t head = len < 32 ? len : 32;
    memcpy(first + 32, m, head);
    qk_xsalsa20_xor(first, first, 64, kept->nonce, 0, kept->key);
    memcpy(m, first + 32, head);
    qk_xsalsa20_xor(m + head, m + head, len - head, kept->nonce, 1, kept->key);
    wipe(first, sizeof first);
}

int qk_secretbox_open_easy(uint8_t *m, const uint8_t *box, size_t boxlen, const uint8_t nonce[24],
                           const uint8_t key[32])
{
    kept_keys kept;
    if (boxlen < 16)
        return -1;
    const uint8_t *c = box + 16;
    size_t len = boxlen - 16;
    if (m == NULL || m == c || !overlap(m, len, box, boxlen))
        return qk_secretbox_open(m, c, len, box, nonce, key);

    /* Nothing moves until the tag is known to be right, so that a forgery leaves the box whole. */
    if (qk_secretbox_open(NULL, c, len, box, nonce, key) != 0)
        return -1;
    keep_both(&kept, nonce, key);
    memmove(m, c, len);
    decrypt_in_place(m, len, &kept);
    wipe(&kept, sizeof kept);
    return 0;
}
