/* What Salsa20 and ChaCha share: the constant, and the walk over a message. */
#ifndef QK_KEYSTREAM_H
#define QK_KEYSTREAM_H

#include "bytes.h"

static const uint8_t sigma[] = "expand 32-byte k";

/* XORs a message with blocks permute(input) + input. The block counter is the words `counter` and `counter + 1`. */
static inline void xor_keystream(uint8_t *out, const uint8_t *in, size_t len, uint32_t input[16], int counter,
                                 void (*permute)(uint32_t x[16], unsigned rounds), unsigned rounds)
{
    uint32_t x[16];
    uint8_t block[64];
    while (len > 0) {
        memcpy(x, input, sizeof x);
        permute(x, rounds);
        for (size_t i = 0; i < 16; i++)
            store32(block + 4 * i, x[i] + input[i]);

        size_t piece = len < 64 ? len : 64, done = 0;
        for (; done + 4 <= piece; done += 4)
            store32(out + done, load32(in + done) ^ load32(block + done));
        for (; done < piece; done++)
            out[done] = in[done] ^ block[done];
        out += piece;
        in += piece;
        len -= piece;

        input[counter]++;
        input[counter + 1] += input[counter] == 0;
    }
    wipe(x, sizeof x);
    wipe(block, sizeof block);
}

#endif
