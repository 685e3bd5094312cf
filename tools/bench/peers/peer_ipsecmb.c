/* intel-ipsec-mb, by single jobs that skip its argument checks. Its ChaCha20 always starts at block 1. */
#include <intel-ipsec-mb.h>

#include "composing.h"
#include "peer.h"

/* Goes on with a stream after any block, and so can reach block 0. Only the static library exports this. */
void chacha20_enc_dec_ks_avx(const void *in, void *out, uint64_t len, const void *key,
                             struct chacha20_poly1305_context_data *stream);

static IMB_MGR *manager;
static struct chacha20_poly1305_context_data tag_stream;
static _Alignas(16) uint8_t original_nonce[12], hash_key[32];

static inline IMB_JOB *new_job(IMB_CIPHER_MODE cipher, IMB_HASH_ALG hash, const uint8_t *in)
{
    IMB_JOB *const job = IMB_GET_NEXT_JOB(manager);

    job->cipher_mode = cipher;
    job->hash_alg = hash;
    job->cipher_direction = IMB_DIR_ENCRYPT;
    job->chain_order = IMB_ORDER_CIPHER_HASH;
    job->src = in;
    return job;
}

static inline void set_cipher(IMB_JOB *job, uint8_t *out, size_t len, const void *key, size_t key_len,
                              const uint8_t *nonce, size_t nonce_len)
{
    job->dst = out;
    job->cipher_start_src_offset_in_bytes = 0;
    job->msg_len_to_cipher_in_bytes = len;
    job->enc_keys = job->dec_keys = key;
    job->key_len_in_bytes = key_len;
    job->iv = nonce;
    job->iv_len_in_bytes = nonce_len;
}

static inline void set_tag(IMB_JOB *job, uint8_t tag[16], size_t len)
{
    job->hash_start_src_offset_in_bytes = 0;
    job->msg_len_to_hash_in_bytes = len;
    job->auth_tag_output = tag;
    job->auth_tag_output_len_in_bytes = 16;
}

static inline void chacha20(uint8_t *out, const uint8_t *in, size_t len, const uint8_t *key, const uint8_t *nonce)
{
    if (len) {
        set_cipher(new_job(IMB_CIPHER_CHACHA20, IMB_AUTH_NULL, in), out, len, key, 32, nonce, 12);
        IMB_SUBMIT_JOB_NOCHECK(manager);
    }
}

static inline void authenticate(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    IMB_JOB *const job = new_job(IMB_CIPHER_NULL, IMB_AUTH_POLY1305, m);

    set_tag(job, tag, len);
    job->u.POLY1305._key = key;
    IMB_SUBMIT_JOB_NOCHECK(manager);
}

static inline void aead(uint8_t tag[16], bool opening, struct job *j)
{
    IMB_JOB *const job = new_job(IMB_CIPHER_CHACHA20_POLY1305, IMB_AUTH_CHACHA20_POLY1305, j->in);

    if (opening) {
        job->cipher_direction = IMB_DIR_DECRYPT;
        job->chain_order = IMB_ORDER_HASH_CIPHER;
    }
    set_cipher(job, j->out, j->len, j->key, 32, j->nonce, 12);
    set_tag(job, tag, j->len);
    job->u.CHACHA20_POLY1305.aad = zeros;
    job->u.CHACHA20_POLY1305.aad_len_in_bytes = 0;
    IMB_SUBMIT_JOB_NOCHECK(manager);
}

static void ipsecmb_chacha20(struct job *j) { chacha20(j->out, j->in, j->len, j->key, original_nonce); }
static void ipsecmb_chacha20_ietf(struct job *j) { chacha20(j->out, j->in, j->len, j->key, j->nonce); }
static void ipsecmb_poly1305(struct job *j) { authenticate(j->tag, j->in, j->len, j->key); }
static void ipsecmb_hs_hash(struct job *j) { authenticate(j->tag, j->in, j->len, hash_key); }
static void ipsecmb_chacha20poly1305(struct job *j) { aead(j->tag, false, j); }

static void ipsecmb_chacha20poly1305_open(struct job *j)
{
    uint8_t tag[16];

    aead(tag, true, j);
    j->status = tags_differ(tag, j->tag);
}

static inline void key_after(uint8_t key[32], const uint8_t *m, size_t len, const struct job *j)
{
    _Alignas(16) uint8_t hash[16];

    authenticate(hash, m, len, hash_key);
    hashed_key(key, j->key, hash);
}

static inline void siv_tag(uint8_t tag[16], const uint8_t *m, const struct job *j)
{
    _Alignas(16) uint8_t key[32];

    key_after(key, m, j->len, j);
    tag_stream.last_block_count = UINT32_MAX;
    tag_stream.remain_ks_bytes = 0;
    chacha20_enc_dec_ks_avx(zeros, tag, 16, key, &tag_stream);
}

static inline void siv_stream(struct job *j)
{
    _Alignas(16) uint8_t key[32];

    key_after(key, j->tag, 16, j);
    chacha20(j->out, j->in, j->len, key, j->nonce);
}

static void ipsecmb_hs_siv_seal(struct job *j)
{
    siv_tag(j->tag, j->in, j);
    siv_stream(j);
}

static void ipsecmb_hs_siv_open(struct job *j)
{
    _Alignas(16) uint8_t tag[16];

    siv_stream(j);
    siv_tag(tag, j->out, j);
    j->status = tags_differ(tag, j->tag);
}

typedef struct {
    uint32_t rd_key[44], for_decryption[44];
} aes_key;
typedef struct gcm_key_data ghash_table;

static void ghash_start(ghash_table *table, const uint8_t key[16]) { IMB_GHASH_PRE(manager, key, table); }

static inline void ctr_blocks(const uint8_t *in, uint8_t *out, size_t blocks, const aes_key *key, const uint8_t *first)
{
    set_cipher(new_job(IMB_CIPHER_CNTR, IMB_AUTH_NULL, in), out, 16 * blocks, key, 16, first, 16);
    IMB_SUBMIT_JOB_NOCHECK(manager);
}

#define SET_KEY(key, bits, schedule) IMB_AES_KEYEXP_128(manager, key, (schedule)->rd_key, (schedule)->for_decryption)
#define CTR_BLOCKS ctr_blocks
#define GHASH_BLOCKS(y, table, in, len) IMB_GHASH(manager, &(table), in, len, y, 16)
#define KEY_WORD(word) (word)
#define GA_ROUTE(primitive) ipsecmb_##primitive
#include "hashstream_ga.h"

static const char *start(const struct job *job, bool avx512)
{
    manager = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("aes") ? alloc_mb_mgr(0) : NULL;
    if (!manager)
        return NULL;
    if (avx512)
        init_mb_mgr_auto(manager, NULL);
    else
        init_mb_mgr_avx2(manager);
    if (imb_get_errno(manager))
        return NULL;
    memcpy(original_nonce + 4, job->nonce, 8);
    memcpy(tag_stream.IV, job->nonce, 12);
    memcpy(hash_key, job->key, 16);
    ga_start(job);
    return imb_get_version_str();
}

static const struct route routes[] = {
    ROUTE(ipsecmb, chacha20),
    ROUTE(ipsecmb, chacha20_ietf),
    ROUTE(ipsecmb, poly1305),
    ROUTE(ipsecmb, hs_hash),
    ROUTE(ipsecmb, hs_siv_seal),
    ROUTE(ipsecmb, hs_siv_open),
    ROUTE(ipsecmb, hsga_hash),
    ROUTE(ipsecmb, hsga_stream),
    ROUTE(ipsecmb, hsga_stream_rekey),
    ROUTE(ipsecmb, hsga_siv_seal),
    ROUTE(ipsecmb, hsga_siv_open),
    ROUTE(ipsecmb, chacha20poly1305),
    ROUTE(ipsecmb, chacha20poly1305_open),
    {NULL, NULL},
};

const struct peer ipsecmb_peer = {"ipsec-mb", start, routes};
