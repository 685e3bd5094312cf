/* Alice sends Bob a message under a key that they agree on, and signs a notice for everyone. */
#include <qkern.h>
#include <stdio.h>

/* Real secrets, seeds and nonces are random bytes, as from getrandom(). */
static const uint8_t alice_secret[32] = {0, 1}, bob_secret[32] = {0, 2}, seed[32] = {3}, nonce[24] = {4};

static int exchange(void)
{
    uint8_t alice_pub[32], bob_pub[32], key[32], text[] = "attack at dawn", tag[16];
    qk_x25519_base(alice_pub, alice_secret);
    qk_x25519_base(bob_pub, bob_secret);

    /* Each side gets the same key, from its own secret and the other's public key. */
    int failed = qk_box_key(key, alice_secret, bob_pub) || qk_secretbox(text, tag, text, sizeof text, nonce, key) ||
                 qk_box_key(key, bob_secret, alice_pub) || qk_secretbox_open(text, text, sizeof text, tag, nonce, key);
    qk_wipe(key, sizeof key);
    if (!failed)
        printf("Bob reads: %s\n", (const char *)text);
    return failed;
}

static int publish(void)
{
    const uint8_t notice[] = "all is quiet";
    uint8_t pub[32], secret[64], signature[64];
    qk_ed25519_keypair(pub, secret, seed);
    qk_ed25519_sign(signature, notice, sizeof notice, secret);
    qk_wipe(secret, sizeof secret);

    if (qk_ed25519_verify(signature, notice, sizeof notice, pub) != 0)
        return 1;
    printf("Alice has signed: %s\n", (const char *)notice);
    return 0;
}

int main(void)
{
    return exchange() || publish();
}
