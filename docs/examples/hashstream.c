/* Seals two packets with Hashstream's SIV and opens them. */
#include <hashstream.h>
#include <qkern.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const uint8_t key[32] = {1, 2, 3}; /* a real key is 32 random bytes, as from getrandom() */
    const uint8_t header[] = "to: Bob";
    const char *messages[] = {"attack at dawn", "attack at dusk"};
    hs_ctx sender, receiver;
    if (hs_init(&sender, key, sizeof key) != 0 || hs_init(&receiver, key, sizeof key) != 0)
        return 1;

    for (int i = 0; i < 2; i++) {
        uint8_t nonce[12], text[64], tag[16]; /* these three travel, with the header */
        size_t len = strlen(messages[i]);
        if (hs_siv_seal(&sender, text, tag, (const uint8_t *)messages[i], len, header, sizeof header, NULL) != 0)
            return 1;
        memcpy(nonce, hs_last_nonce(&sender), sizeof nonce); /* NULL above made the context count */

        if (hs_siv_open(&receiver, text, text, len, tag, header, sizeof header, nonce) != 0)
            return 1; /* a forgery */
        printf("packet %d: %.*s\n", nonce[11], (int)len, (const char *)text);
    }

    qk_wipe(&sender, sizeof sender);
    qk_wipe(&receiver, sizeof receiver);
    return 0;
}
