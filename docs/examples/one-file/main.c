#include <stdint.h>
#include <stdio.h>
void qk_chacha_xor_avx2(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                        const uint8_t position[16], unsigned rounds); /* pasted from the top of the .s file */
int main(void)
{
    uint8_t key[32] = {0}, position[16] = {0}, text[4] = {0};
    qk_chacha_xor_avx2(text, text, sizeof text, key, position, 20);
    printf("%02x%02x%02x%02x\n", text[0], text[1], text[2], text[3]);
}
