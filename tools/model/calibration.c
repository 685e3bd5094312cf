/* Calls of the peers' ARM kernels whose speed has been published. Each leaves its result in `out`. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST 3072

/* Defining these two keeps OpenSSL's CPU probe out. The bits of the first select the code. */
unsigned OPENSSL_armcap_P;
void OPENSSL_cleanse(void *p, size_t len) { memset(p, 0, len); }

/* Internal functions, which the installed headers do not declare. */
void ChaCha20_ctr32(void *out, const void *in, size_t len, const void *key, const void *counter);
void Poly1305_Init(void *state, const void *key);
void Poly1305_Update(void *state, const void *in, size_t len);
void Poly1305_Final(void *state, void *tag);
#ifdef __aarch64__
void _gcry_chacha20_poly1305_aarch64_blocks4(void *state, void *out, const void *in, size_t blocks, void *mac, // NOLINT
                                             const void *authenticated);
#endif
void sha1_block_data_order(void *state, const void *in, size_t blocks);
void sha256_block_data_order(void *state, const void *in, size_t blocks);
void sha512_block_data_order(void *state, const void *in, size_t blocks);
void gcm_init_neon(void *table, const void *h);
void gcm_ghash_neon(void *x, const void *table, const void *in, size_t len);
void gcm_ghash_4bit(void *x, const void *table, const void *in, size_t len);
int AES_set_encrypt_key(const void *key, int bits, void *schedule);
void AES_encrypt(const void *in, void *out, const void *schedule);
void ossl_bsaes_ctr32_encrypt_blocks(const void *in, void *out, size_t blocks, const void *schedule, const void *iv);
size_t SHA3_absorb(void *state, const void *in, size_t len, size_t rate);
size_t SHA3_absorb_neon(void *state, const void *in, size_t len, size_t rate);

_Alignas(64) uint8_t in[LONGEST], out[LONGEST], key[64], state[1024];

void chacha20(size_t len) { ChaCha20_ctr32(out, in, len, key, key + 32); }
void sha1(size_t len) { sha1_block_data_order(out, in, len / 64); }
void sha256(size_t len) { sha256_block_data_order(out, in, len / 64); }
void sha512(size_t len) { sha512_block_data_order(out, in, len / 128); }
void keccak_scalar(size_t len) { SHA3_absorb(out, in, len, 136); }

void poly1305(size_t len)
{
    Poly1305_Init(state, key);
    Poly1305_Update(state, in, len);
    Poly1305_Final(state, out);
}

#ifdef __aarch64__
void chacha20poly1305(size_t len)
{
    memcpy(state, key, sizeof key);
    _gcry_chacha20_poly1305_aarch64_blocks4(state, out, in, len / 64, state + 64, in);
}
#define OWN_CALLS CALL(chacha20poly1305)
#else
void keccak_neon(size_t len) { SHA3_absorb_neon(out, in, len, 136); }

void ghash_neon(size_t len)
{
    gcm_init_neon(state, key);
    gcm_ghash_neon(out, state, in, len);
}

/* The speed does not depend on the table, so the input serves as one. */
void ghash_scalar(size_t len) { gcm_ghash_4bit(out, in, in, len); }

void aes_neon(size_t len)
{
    AES_set_encrypt_key(key, 128, state);
    ossl_bsaes_ctr32_encrypt_blocks(in, out, len / 16, state, key + 32);
}

void aes_scalar(size_t len)
{
    AES_set_encrypt_key(key, 128, state);
    for (size_t i = 0; i < len; i += 16)
        AES_encrypt(in + i, out + i, state);
}
#define OWN_CALLS CALL(ghash_neon), CALL(ghash_scalar), CALL(aes_neon), CALL(aes_scalar), CALL(keccak_neon)
#endif

/* `calibration NAME BITS LEN < in-and-key > out` makes one call outside the model, to check the model's run against. */
int main(int argc, char **argv)
{
#define CALL(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(size_t len);
    } calls[] = {
        CALL(chacha20), CALL(poly1305), CALL(sha1), CALL(sha256), CALL(sha512), CALL(keccak_scalar), OWN_CALLS,
    };
    if (argc != 4 || fread(in, sizeof in, 1, stdin) != 1 || fread(key, sizeof key, 1, stdin) != 1)
        return 2;
    OPENSSL_armcap_P = (unsigned)strtoul(argv[2], NULL, 10);
    size_t len = strtoul(argv[3], NULL, 10);
    for (size_t i = 0; i < sizeof calls / sizeof calls[0] && len <= LONGEST; i++) {
        if (strcmp(calls[i].name, argv[1]) == 0) {
            calls[i].run(len);
            return fwrite(out, sizeof out, 1, stdout) == 1 ? 0 : 1;
        }
    }
    return 2;
}
