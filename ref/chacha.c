/* D. J. Bernstein's ChaCha, and HChaCha20. The state is a 4 x 4 matrix: constant, key, key, position. */
#include "keystream.h"
#include "ref.h"

static inline void quarterround(uint32_t x[16], int a, int b, int c, int d)
{
    x[a] += x[b], x[d] = rotate32(x[d] ^ x[a], 16);
    x[c] += x[d], x[b] = rotate32(x[b] ^ x[c], 12);
    x[a] += x[b], x[d] = rotate32(x[d] ^ x[a], 8);
    x[c] += x[d], x[b] = rotate32(x[b] ^ x[c], 7);
}

static void permute(uint32_t x[16], unsigned rounds)
{
    for (unsigned round = 0; round < rounds; round += 2) {
        quarterround(x, 0, 4, 8, 12); /* columns */
        quarterround(x, 1, 5, 9, 13);
        quarterround(x, 2, 6, 10, 14);
        quarterround(x, 3, 7, 11, 15);
        quarterround(x, 0, 5, 10, 15); /* diagonals */
        quarterround(x, 1, 6, 11, 12);
        quarterround(x, 2, 7, 8, 13);
        quarterround(x, 3, 4, 9, 14);
    }
}

static void fill(uint32_t x[16], const uint8_t key[32], const uint8_t position[16])
{
    for (size_t i = 0; i < 4; i++) {
        x[i] = load32(sigma + 4 * i);
        x[4 + i] = load32(key + 4 * i);
        x[8 + i] = load32(key + 16 + 4 * i);
        x[12 + i] = load32(position + 4 * i);
    }
}

/* With a place for it, the first block gives a key for the MAC. */
OWN_FRAME void encipher(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], const uint8_t position[16],
                        unsigned rounds, uint8_t *mac_key)
{
    uint32_t input[16];
    fill(input, key, position);
    if (mac_key != NULL) {
        memset(mac_key, 0, 32);
        xor_keystream(mac_key, mac_key, 32, input, 12, permute, rounds);
    }
    xor_keystream(out, in, len, input, 12, permute, rounds);
}

OWN_FRAME void derive(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
{
    uint32_t x[16];
    fill(x, key, in);
    permute(x, 20);
    for (size_t i = 0; i < 4; i++) {
        store32(out + 4 * i, x[i]);
        store32(out + 16 + 4 * i, x[12 + i]);
    }
}

void qk_chacha_xor_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], const uint8_t position[16],
                       unsigned rounds)
{
    encipher(out, in, len, key, position, rounds, NULL);
    wipe_frames(CIPHER_FRAMES);
}

void qk_chacha_packet_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                          const uint8_t position[16], uint8_t mac_key[32])
{
    encipher(out, in, len, key, position, 20, mac_key);
    wipe_frames(CIPHER_FRAMES);
}

void qk_chacha_subkey_ref(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
{
    derive(out, in, key);
    wipe_frames(CIPHER_FRAMES);
}
