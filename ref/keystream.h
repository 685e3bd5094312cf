/* What Salsa20 and ChaCha share: the constant, and the walk over a message. */
#ifndef QK_KEYSTREAM_H
#define QK_KEYSTREAM_H

#include "bytes.h"

static const uint8_t sigma[] = "expand 32-byte k";

enum { CIPHER_FRAMES = 768 }; /* bytes of stack, with room for all that a compiler spills */

/* XORs a message with blocks permute(input) + input. The block counter is the words `counter` and `counter + 1`. */
static inline void xor_keystream(uint8_t *out, const uint8_t *in, size_t len, uint32_t input[16], int counter,
                                 void (*permute)(uint32_t x[16], unsigned rounds), unsigned rounds)
{
    while (len > 0) {
        uint32_t x[16];
        memcpy(x, input, sizeof x);
        permute(x, rounds);

        size_t piece = len < 64 ? len : 64, done = 0;
        for (; done + 4 <= piece; done += 4)
            store32(out + done, load32(in + done) ^ (x[done / 4] + input[done / 4]));
        for (; done < piece; done++)
            out[done] = in[done] ^ (uint8_t)((x[done / 4] + input[done / 4]) >> 8 * (done % 4));
        out += piece;
        in += piece;
        len -= piece;

        input[counter]++;
        input[counter + 1] += input[counter] == 0;
    }
}

#endif
