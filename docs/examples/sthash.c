/* STHash of a message in two pieces. A real seed is secret and random. */
#include <qkern.h>
#include <stdio.h>

int main(void)
{
    uint8_t seed[32], hash[32];
    qk_sthash_key key;
    qk_sthash_state state;
    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)i;
    if (qk_sthash_init(&key, seed, sizeof seed, (const uint8_t *)"test suite", 10, NULL, 0) != 0)
        return 1;

    qk_sthash_start(&state, &key);
    qk_sthash_update(&state, &key, (const uint8_t *)"test ", 5);
    qk_sthash_update(&state, &key, (const uint8_t *)"data 1", 6);
    qk_sthash_final(&state, &key, hash);
    qk_wipe(&key, sizeof key);

    for (size_t i = 0; i < sizeof hash; i++)
        printf("%02x", hash[i]);
    putchar('\n');
    return 0;
}
