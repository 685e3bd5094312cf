/* D. J. Bernstein's Salsa20, and HSalsa20. The state is a 4 x 4 matrix with the constant on its diagonal and, between
 * those words, half the key, the nonce and the counter, and the other half. */
#include "keystream.h"
#include "ref.h"

static inline void quarterround(uint32_t x[16], int a, int b, int c, int d)
{
    x[b] ^= rotate32(x[a] + x[d], 7);
    x[c] ^= rotate32(x[b] + x[a], 9);
    x[d] ^= rotate32(x[c] + x[b], 13);
    x[a] ^= rotate32(x[d] + x[c], 18);
}

static void permute(uint32_t x[16], unsigned rounds)
{
    for (unsigned round = 0; round < rounds; round += 2) {
        quarterround(x, 0, 4, 8, 12); /* columns */
        quarterround(x, 5, 9, 13, 1);
        quarterround(x, 10, 14, 2, 6);
        quarterround(x, 15, 3, 7, 11);
        quarterround(x, 0, 1, 2, 3); /* rows */
        quarterround(x, 5, 6, 7, 4);
        quarterround(x, 10, 11, 8, 9);
        quarterround(x, 15, 12, 13, 14);
    }
}

static void fill(uint32_t x[16], const uint8_t key[32], const uint8_t nonce[8], const uint8_t counter[8])
{
    for (size_t i = 0; i < 4; i++) {
        x[5 * i] = load32(sigma + 4 * i);
        x[1 + i] = load32(key + 4 * i);
        x[11 + i] = load32(key + 16 + 4 * i);
    }
    for (size_t i = 0; i < 2; i++) {
        x[6 + i] = load32(nonce + 4 * i);
        x[8 + i] = load32(counter + 4 * i);
    }
}

/* With a place for it, the first half block gives a key for the MAC. */
OWN_FRAME void encipher(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], const uint8_t position[16],
                        unsigned rounds, uint8_t *mac_key)
{
    uint32_t input[16];
    size_t done = 0;
    fill(input, key, position + 8, position);
    if (mac_key != NULL) {
        uint8_t first[64] = {0};
        xor_keystream(first, first, 64, input, 8, permute, rounds);
        memcpy(mac_key, first, 32);
        for (; done < len && done < 32; done++)
            out[done] = in[done] ^ first[32 + done];
    }
    if (len > done)
        xor_keystream(out + done, in + done, len - done, input, 8, permute, rounds);
}

OWN_FRAME void derive(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
{
    uint32_t x[16];
    fill(x, key, in, in + 8);
    permute(x, 20);
    for (size_t i = 0; i < 4; i++) {
        store32(out + 4 * i, x[5 * i]);
        store32(out + 16 + 4 * i, x[6 + i]);
    }
}

void qk_salsa_xor_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], const uint8_t position[16],
                      unsigned rounds)
{
    encipher(out, in, len, key, position, rounds, NULL);
    wipe_frames(CIPHER_FRAMES);
}

void qk_salsa_packet_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                         const uint8_t position[16], uint8_t mac_key[32])
{
    encipher(out, in, len, key, position, 20, mac_key);
    wipe_frames(CIPHER_FRAMES);
}

void qk_salsa_subkey_ref(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
{
    derive(out, in, key);
    wipe_frames(CIPHER_FRAMES);
}
