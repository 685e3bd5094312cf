/* STHash: NH shrinks each chunk of 1024 bytes to 32, Poly1305 takes those to 16, and KMAC128 hides the result. */
#include "cshake.h"
#include "glue/core/kernels.h"
#include "qkern.h"

enum { SHORTEST_SEED = 16, LONGEST_LABEL = 150, CHUNKS_AT_ONCE = 96 };

int qk_sthash_init(qk_sthash_key *key, const uint8_t *seed, size_t seedlen, const uint8_t *application,
                   size_t applicationlen, const uint8_t *context, size_t contextlen)
{
    static const uint8_t name[] = "sthash key";
    struct {
        uint8_t kmac[32], poly1305[16], nh[4 * NH_KEY_WORDS];
    } drawn;
    qk_sponge sponge;
    if (seedlen < SHORTEST_SEED || applicationlen > LONGEST_LABEL || contextlen > LONGEST_LABEL)
        return -1;
    qk_cshake_start(&sponge, name, sizeof name - 1, application, applicationlen);
    qk_sponge_absorb(&sponge, seed, seedlen);
    qk_cshake_end(&sponge);
    qk_sponge_squeeze(&sponge, (uint8_t *)&drawn, sizeof drawn);

    qk_kmac_start(&sponge, drawn.kmac, sizeof drawn.kmac, context, contextlen);
    memcpy(key->kmac, sponge.lanes, sizeof key->kmac);
    KERNEL(qk_poly1305_expand, key->powers, drawn.poly1305);
    for (size_t i = 0; i < NH_KEY_WORDS; i++)
        key->nh[i] = load32(drawn.nh + 4 * i);
    wipe(&drawn, sizeof drawn);
    wipe(&sponge, sizeof sponge);
    return 0;
}

static void absorb_chunks(uint32_t sum[5], const uint8_t *m, size_t chunks, const qk_sthash_key *key)
{
    uint8_t sums[NH_SUMS * CHUNKS_AT_ONCE];
    size_t batch = chunks < CHUNKS_AT_ONCE ? chunks : CHUNKS_AT_ONCE, used = NH_SUMS * batch;
    for (; chunks > 0; chunks -= batch, m += NH_CHUNK * batch) {
        if (batch > chunks)
            batch = chunks;
        KERNEL(qk_nh_chunks, sums, m, batch, key->nh);
        KERNEL(qk_poly1305_absorb, sum, sums, NH_SUMS * batch, key->powers);
    }
    wipe(sums, used);
    wipe_frames(256); /* what the reference kernels spill */
}

/* The last chunk is padded with zeros to whole blocks. */
static void absorb_short_chunk(uint32_t sum[5], const uint8_t *m, size_t len, const qk_sthash_key *key)
{
    uint8_t padded[NH_CHUNK], sums[NH_SUMS];
    size_t blocks = (len + 15) / 16;
    if (len % 16 > 0) {
        memset(padded + 16 * (blocks - 1), 0, 16);
        m = memcpy(padded, m, len);
    }
    KERNEL(qk_nh_blocks, sums, m, blocks, key->nh);
    KERNEL(qk_poly1305_absorb, sum, sums, sizeof sums, key->powers);
    wipe(sums, sizeof sums);
    wipe_frames(256);
    if (len % 16 > 0)
        wipe(padded, len);
}

/* The Rust crate that defines STHash takes bits 0, 44 and 88 from sum + 5. That only permutes the values. */
static void store_twisted(uint8_t out[16], const uint32_t sum[5])
{
    static const uint32_t twisted[4] = {1, 1U << (44 - 32), 1U << (88 - 64), 0};
    uint64_t plus_five = 5;
    for (size_t i = 0; i < 4; i++, plus_five >>= 32) {
        plus_five += sum[i];
        store32(out + 4 * i, (sum[i] & ~twisted[i]) | ((uint32_t)plus_five & twisted[i]));
    }
}

/* Ends a message of `length` bytes, whose short chunk is at `rest`, and wipes the sum. */
static void finish(uint8_t hash[32], uint32_t sum[5], const uint8_t *rest, uint64_t length, const qk_sthash_key *key)
{
    uint8_t summary[24];
    qk_sponge sponge;
    if (length % NH_CHUNK > 0)
        absorb_short_chunk(sum, rest, length % NH_CHUNK, key);
    store64(summary, length);
    store_twisted(summary + 8, sum);

    memcpy(sponge.lanes, key->kmac, sizeof sponge.lanes);
    sponge.at = 0;
    sponge.suffix = CSHAKE_SUFFIX;
    qk_sponge_absorb(&sponge, summary, sizeof summary);
    qk_kmac_end(&sponge, 32);
    qk_sponge_squeeze(&sponge, hash, 32);
    wipe(&sponge, sizeof sponge);
    wipe(summary, sizeof summary);
    wipe(sum, 5 * sizeof *sum);
}

void qk_sthash(uint8_t hash[32], const uint8_t *m, size_t len, const qk_sthash_key *key)
{
    uint32_t sum[5] = {0};
    if (len >= NH_CHUNK) {
        absorb_chunks(sum, m, len / NH_CHUNK, key);
        m += len - len % NH_CHUNK;
    }
    finish(hash, sum, m, len, key);
}

void qk_sthash_start(qk_sthash_state *state, const qk_sthash_key *key)
{
    (void)key; /* nothing of it is needed before the first chunk */
    state->length = 0;
    memset(state->sum, 0, sizeof state->sum);
}

void qk_sthash_update(qk_sthash_state *state, const qk_sthash_key *key, const uint8_t *m, size_t len)
{
    size_t waiting = state->length % NH_CHUNK, room = NH_CHUNK - waiting;
    state->length += len;
    if (waiting > 0 && len >= room) {
        memcpy(state->buffer + waiting, m, room);
        absorb_chunks(state->sum, state->buffer, 1, key);
        m += room;
        len -= room;
        waiting = 0;
    }
    if (len >= NH_CHUNK) {
        absorb_chunks(state->sum, m, len / NH_CHUNK, key);
        m += len - len % NH_CHUNK;
    }
    if (len % NH_CHUNK > 0)
        memcpy(state->buffer + waiting, m, len % NH_CHUNK);
}

void qk_sthash_final(qk_sthash_state *state, const qk_sthash_key *key, uint8_t hash[32])
{
    finish(hash, state->sum, state->buffer, state->length, key);
    wipe(state, sizeof *state);
}
