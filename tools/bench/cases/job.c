#include "job.h"

#include <string.h>

/* Half a page apart, so that a load from one buffer never looks to the CPU like a recent store to the other. */
#define OUTPUT_DISTANCE (LONGEST_MESSAGE + 2048)

static _Alignas(4096) uint8_t arena[HEADROOM + OUTPUT_DISTANCE + LONGEST_MESSAGE + 64];

static void fill(uint8_t *bytes, size_t len, uint32_t state)
{
    for (size_t i = 0; i < len; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (uint8_t)(state >> 24);
    }
}

void job_prepare(struct job *job, size_t len, size_t offset, bool in_place)
{
    job->in = arena + HEADROOM + offset;
    job->out = in_place ? job->in : job->in + OUTPUT_DISTANCE;
    job->len = len;
    job->result = job->tag;
    job->result_len = sizeof job->tag;
    job->status = 0;
    memset(job->wide, 0, sizeof job->wide);
    memset(job->tag, 0, sizeof job->tag);
    memset(job->out, 0, len);
    fill(job->key, sizeof job->key, 1);
    fill(job->nonce, sizeof job->nonce, 2);
    fill(job->in, len, 3 + (uint32_t)len);
}

uint8_t *long_result(struct job *job, size_t len)
{
    static uint8_t room[QK_SLHDSA128F_BYTES];

    job->result = room;
    job->result_len = len;
    return room;
}

/* FNV-1a */
static uint64_t fold(uint64_t digest, const uint8_t *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++)
        digest = (digest ^ bytes[i]) * 0x100000001b3;
    return digest;
}

uint64_t job_digest(const struct job *job, uint64_t digest)
{
    const uint8_t refused = job->status != 0 || !job->result;

    digest = fold(digest, &refused, 1);
    return refused ? digest : fold(fold(digest, job->result, job->result_len), job->out, job->len);
}
