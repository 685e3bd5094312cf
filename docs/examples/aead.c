/* Encrypts a message in place with XChaCha20-Poly1305, and shows that a changed one does not decrypt. */
#include <qkern.h>
#include <stdio.h>

int main(void)
{
    const uint8_t key[32] = {1, 2, 3};   /* a real key is 32 random bytes, as from getrandom() */
    const uint8_t nonce[24] = {4, 5, 6}; /* and a real nonce is new for each message */
    uint8_t text[] = "attack at dawn", tag[16];

    if (qk_xchacha20poly1305_encrypt(text, tag, text, sizeof text, NULL, 0, nonce, key) != 0)
        return 1;

    text[0] ^= 1;
    if (qk_xchacha20poly1305_decrypt(text, text, sizeof text, tag, NULL, 0, nonce, key) == 0)
        return 1;
    puts("changed: rejected");

    text[0] ^= 1;
    if (qk_xchacha20poly1305_decrypt(text, text, sizeof text, tag, NULL, 0, nonce, key) != 0)
        return 1;
    printf("unchanged: %s\n", (const char *)text);
    return 0;
}
