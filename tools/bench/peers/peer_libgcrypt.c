/* libgcrypt on handles that are already open and keyed. Only Poly1305, whose key serves once, pays for its key. */
#include <string.h>

#include <gcrypt.h>

#include "peer.h"

#if defined(__arm__) || defined(__aarch64__)
/* libgpg-error names these and never calls them here. A static link would warn of glibc's own. */
void *getpwnam(const char *name) { return (void)name, NULL; }
void *getpwuid(unsigned user) { return (void)user, NULL; }
#endif

static gcry_cipher_hd_t chacha20_handle, salsa20_handle, salsa2012_handle, aead_handle;
static gcry_mac_hd_t poly1305_handle;
static uint8_t original_block1[16] = {1}, ietf_block1[16] = {1};

static bool open_cipher(gcry_cipher_hd_t *handle, int cipher, int mode, const uint8_t key[32])
{
    return !gcry_cipher_open(handle, cipher, mode, 0) && !gcry_cipher_setkey(*handle, key, 32);
}

static const char *start(const struct job *job, bool avx512)
{
    if (!avx512) /* versions that do not know the name have no such code, and refuse harmlessly */
        gcry_control(GCRYCTL_DISABLE_HWF, "intel-avx512", NULL);
    const char *version = gcry_check_version(NULL);

    memcpy(original_block1 + 8, job->nonce, 8);
    memcpy(ietf_block1 + 4, job->nonce, 12);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    const bool ready = open_cipher(&chacha20_handle, GCRY_CIPHER_CHACHA20, GCRY_CIPHER_MODE_STREAM, job->key) &&
                       open_cipher(&salsa20_handle, GCRY_CIPHER_SALSA20, GCRY_CIPHER_MODE_STREAM, job->key) &&
                       open_cipher(&salsa2012_handle, GCRY_CIPHER_SALSA20R12, GCRY_CIPHER_MODE_STREAM, job->key) &&
                       open_cipher(&aead_handle, GCRY_CIPHER_CHACHA20, GCRY_CIPHER_MODE_POLY1305, job->key) &&
                       !gcry_mac_open(&poly1305_handle, GCRY_MAC_POLY1305, 0, NULL);
    return ready ? version : NULL;
}

static void encrypt(gcry_cipher_hd_t handle, const uint8_t *nonce, size_t nonce_len, struct job *j)
{
    gcry_cipher_setiv(handle, nonce, nonce_len);
    j->status = gcry_cipher_encrypt(handle, j->out, j->len, j->in, j->len) != 0;
}

static void libgcrypt_chacha20(struct job *j) { encrypt(chacha20_handle, original_block1, 16, j); }
static void libgcrypt_chacha20_ietf(struct job *j) { encrypt(chacha20_handle, ietf_block1, 16, j); }
static void libgcrypt_salsa20(struct job *j) { encrypt(salsa20_handle, j->nonce, 8, j); }
static void libgcrypt_salsa2012(struct job *j) { encrypt(salsa2012_handle, j->nonce, 8, j); }

static void libgcrypt_poly1305(struct job *j)
{
    size_t tag_len = 16;

    gcry_mac_setkey(poly1305_handle, j->key, 32);
    gcry_mac_write(poly1305_handle, j->in, j->len);
    j->status = gcry_mac_read(poly1305_handle, j->tag, &tag_len) != 0;
}

static void libgcrypt_chacha20poly1305(struct job *j)
{
    encrypt(aead_handle, j->nonce, 12, j);
    gcry_cipher_gettag(aead_handle, j->tag, 16);
}

static void libgcrypt_chacha20poly1305_open(struct job *j)
{
    gcry_cipher_setiv(aead_handle, j->nonce, 12);
    gcry_cipher_decrypt(aead_handle, j->out, j->len, j->in, j->len);
    j->status = gcry_cipher_checktag(aead_handle, j->tag, 16) != 0;
}

static void libgcrypt_sha256(struct job *j) { gcry_md_hash_buffer(GCRY_MD_SHA256, wide_result(j, 32), j->in, j->len); }
static void libgcrypt_sha512(struct job *j) { gcry_md_hash_buffer(GCRY_MD_SHA512, wide_result(j, 64), j->in, j->len); }

static const struct route routes[] = {
    ROUTE(libgcrypt, chacha20),
    ROUTE(libgcrypt, chacha20_ietf),
    ROUTE(libgcrypt, salsa20),
    ROUTE(libgcrypt, salsa2012),
    ROUTE(libgcrypt, poly1305),
    ROUTE(libgcrypt, chacha20poly1305),
    ROUTE(libgcrypt, chacha20poly1305_open),
    ROUTE(libgcrypt, sha256),
    ROUTE(libgcrypt, sha512),
    {NULL, NULL},
};

const struct peer libgcrypt_peer = {"libgcrypt", start, routes};
