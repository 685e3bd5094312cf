/* Every name of the NaCl layer. Include it after either library's headers. */
#include "exercise.h"

static void exercise_nacl(void)
{
    heading("primitives");
    puts(crypto_box_PRIMITIVE " " crypto_secretbox_PRIMITIVE " " crypto_stream_PRIMITIVE " " crypto_hash_PRIMITIVE);
    puts(crypto_onetimeauth_PRIMITIVE " " crypto_scalarmult_PRIMITIVE " " crypto_sign_PRIMITIVE);
    EXERCISE_box(crypto_box);
    EXERCISE_box(crypto_box_curve25519xsalsa20poly1305);
    EXERCISE_secretbox(crypto_secretbox);
    EXERCISE_secretbox(crypto_secretbox_xsalsa20poly1305);
    EXERCISE_stream(crypto_stream);
    EXERCISE_stream(crypto_stream_xsalsa20);
    EXERCISE_stream(crypto_stream_salsa20);
    EXERCISE_stream(crypto_stream_salsa2012);
    EXERCISE_stream(crypto_stream_salsa208);
    EXERCISE_stream(crypto_stream_chacha20);
    EXERCISE_onetimeauth(crypto_onetimeauth);
    EXERCISE_onetimeauth(crypto_onetimeauth_poly1305);
    EXERCISE_scalarmult(crypto_scalarmult);
    EXERCISE_scalarmult(crypto_scalarmult_curve25519);
    EXERCISE_sign(crypto_sign);
    EXERCISE_sign(crypto_sign_ed25519);
    EXERCISE_hash(crypto_hash);
    EXERCISE_hash(crypto_hash_sha512);
    EXERCISE_hash(crypto_hash_sha256);
    EXERCISE_verify(crypto_verify_16);
    EXERCISE_verify(crypto_verify_32);
}
