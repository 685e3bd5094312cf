/* XMSS stays within 32 KiB of stack, and leaves nothing there that depends on the secret key. */
#define _GNU_SOURCE
#include <stdio.h>

#include "stacks.h"
#include "xmss_keys.h"

enum { LIMIT = 32768, SMALL_HEIGHT = 5 };

static uint8_t tree[QK_XMSS_TREE_BYTES(10)], sig[QK_XMSS_BYTES(10)];
static xmss_key key = {.tree = tree};
static int refused;

static void grow(void) { qk_xmss_grow(tree, SMALL_HEIGHT, key.seed); }
static void sign(void) { refused |= qk_xmss_sign(sig, tree, 32, 7, tree, key.pub, key.seed); }
static void verify(void) { refused |= qk_xmss_verify(sig, sizeof sig, tree, 32, key.pub); }

static int fails(const char *name, void (*run)(void), const char *backend)
{
    size_t differing = 0;
    if (run != verify)
        make_key_for_one_index(&key, 1, 7);
    size_t depth = run_on_stack(run);
    if (run != verify) {
        const uint8_t *first = copy_of(stack, sizeof stack);
        make_key_for_one_index(&key, 1, 7);
        run_on_stack(run);
        differing = bytes_that_differ_from(first);
    }
    int bad = refused || differing > SPILLS || depth > LIMIT;
    printf("%s %s, %s: %zu of %zu bytes differ\n", bad ? "FAIL" : "ok", name, backend, differing, depth);
    return bad;
}

int main(void)
{
    int failed = 0;
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        failed |= fails("qk_xmss_keypair", grow, backend);
        failed |= fails("qk_xmss_sign", sign, backend);
        failed |= fails("qk_xmss_verify", verify, backend);
    }
    return failed;
}
