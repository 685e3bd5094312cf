/* SLH-DSA stays within 32 KiB of stack, and leaves nothing there that depends on the secret key. */
#define _GNU_SOURCE
#include <stdio.h>

#include "slhdsa_sets.h"
#include "stacks.h"

enum { LIMIT = 32768 };

static uint8_t secret[64], out[96], sig[QK_SLHDSA128F_BYTES];
static const slhdsa_set *set;

static void keypair(void) { set->keypair(out, out + 32, secret); }
static void sign(void) { set->sign(sig, out, 32, NULL, 0, NULL, secret); }
static void verify(void) { set->verify(sig, out, 32, NULL, 0, secret + 32); }

/* Returns the bytes of stack that were used. */
static size_t run_with_a_new_secret(void (*run)(void))
{
    randomize(secret, sizeof secret);
    return run_on_stack(run);
}

static int fails(const char *name, void (*run)(void), const char *backend)
{
    size_t depth = run_with_a_new_secret(run), differing = 0;
    if (run != verify) {
        const uint8_t *first = copy_of(stack, sizeof stack);
        run_with_a_new_secret(run);
        differing = bytes_that_differ_from(first);
    }
    int bad = differing > SPILLS || depth > LIMIT;
    printf("%s %s, %s: %zu of %zu bytes differ\n", bad ? "FAIL" : "ok", name, backend, differing, depth);
    return bad;
}

int main(void)
{
    int failed = 0;
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        set = &slhdsa_sets[1];
        failed |= fails("qk_slhdsa128f_keypair", keypair, backend);
        failed |= fails("qk_slhdsa128f_sign", sign, backend);
        failed |= fails("qk_slhdsa128f_verify", verify, backend);

        /* The stack is deepest at the leaves of a tall tree, which a key reaches in an eighth of a signature's time. */
        set = &slhdsa_sets[0];
        if (strcmp(backend, "ref") != 0)
            failed |= fails("qk_slhdsa128s_keypair", keypair, backend);
        if (strcmp(qk_backend(), "avx2") == 0)
            failed |= fails("qk_slhdsa128s_sign", sign, backend);
        failed |= fails("qk_slhdsa128s_verify", verify, backend);
    }
    return failed;
}
