/* Seals and opens a file of any size with Hashstream's SIV, a chunk at a time. docs/sealfile.md has the format. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <hashstream.h>
#include <qkern.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "files.h"

enum { KEY_BYTES = 32, FILE_KEY_BYTES = 48, CHUNK_BYTES = 65536, TAG_BYTES = 16, FORMAT_VERSION = 1 };

const char program_name[] = "sealfile";

static const char magic[7] = "qkseal";

typedef struct {
    char magic[7];
    uint8_t version;
    uint8_t salt[24];
    uint8_t check[16];
} header;

/* All in one place, so that every exit can wipe them. */
static struct {
    uint8_t key[KEY_BYTES + 1]; /* the spare byte shows a key file that is too long */
    uint8_t derived[FILE_KEY_BYTES + 16];
    uint8_t chunk[CHUNK_BYTES + TAG_BYTES];
    hs_ctx ctx;
} secret;

static void wipe_secrets(void)
{
    qk_wipe(&secret, sizeof secret);
}

static void must(int result)
{
    if (result != 0)
        fail("qkern", "a call was refused");
}

static void draw_random(uint8_t *out, size_t len)
{
    if (getentropy(out, len) != 0)
        fail("getentropy", "%s", strerror(errno));
}

static void read_key(const char *path)
{
    if (read_up_to(open_input(path), secret.key, sizeof secret.key) != KEY_BYTES)
        fail(path, "not a key, which has exactly %d bytes; `sealfile keygen` makes one", KEY_BYTES);
}

/* Gives the context a key for this file alone, so that no chunk fits another file. Returns the header's check. */
static const uint8_t *derive_file_key(const header *head)
{
    must(hs_init(&secret.ctx, secret.key, KEY_BYTES));
    must(hs_mac(&secret.ctx, secret.derived, sizeof secret.derived, (const uint8_t *)head, offsetof(header, check),
                head->salt));
    must(hs_init(&secret.ctx, secret.derived, FILE_KEY_BYTES));
    return secret.derived + FILE_KEY_BYTES;
}

/* The nonce ties a chunk to its place, and says whether the file ends there. */
static void set_nonce(uint8_t nonce[12], uint64_t index, int last)
{
    memset(nonce, 0, 4);
    nonce[3] = (uint8_t)last;
    for (int i = 0; i < 8; i++)
        nonce[11 - i] = (uint8_t)(index >> 8 * i);
}

/* The last chunk is the first that is not full, and may be empty. So neither side needs to read ahead. */
static void seal_file(input in)
{
    header head = {.version = FORMAT_VERSION};
    memcpy(head.magic, magic, sizeof magic);
    draw_random(head.salt, sizeof head.salt);
    memcpy(head.check, derive_file_key(&head), sizeof head.check);
    write_output(&head, sizeof head);

    size_t len = CHUNK_BYTES;
    for (uint64_t index = 0; len == CHUNK_BYTES; index++) {
        uint8_t nonce[12];
        len = read_up_to(in, secret.chunk, CHUNK_BYTES);
        set_nonce(nonce, index, len < CHUNK_BYTES);
        must(hs_siv_seal(&secret.ctx, secret.chunk, secret.chunk + len, secret.chunk, len, NULL, 0, nonce));
        write_output(secret.chunk, len + TAG_BYTES);
    }
}

static void open_header(input in)
{
    header head = {0};
    size_t len = read_up_to(in, &head, sizeof head);
    if (len == 0 || memcmp(head.magic, magic, len < sizeof magic ? len : sizeof magic) != 0)
        fail(in.path, "not a sealed file");
    if (len > sizeof magic && head.version != FORMAT_VERSION)
        fail(in.path, "has format version %d, and this program knows only %d", head.version, FORMAT_VERSION);
    if (len < sizeof head)
        fail(in.path, "cut short in its header");
    if (qk_verify(derive_file_key(&head), head.check, sizeof head.check) != 0)
        fail(in.path, "wrong key, or the header was changed");
}

static void open_file(input in)
{
    open_header(in);
    size_t len = CHUNK_BYTES;
    for (uint64_t index = 0; len == CHUNK_BYTES; index++) {
        uint8_t nonce[12];
        unsigned long long start = sizeof(header) + index * sizeof secret.chunk;
        len = read_up_to(in, secret.chunk, sizeof secret.chunk);
        if (len < TAG_BYTES)
            fail(in.path, "cut short or extended: no chunk is complete at byte %llu", start);
        len -= TAG_BYTES;
        set_nonce(nonce, index, len < CHUNK_BYTES);
        if (hs_siv_open(&secret.ctx, secret.chunk, secret.chunk, len, secret.chunk + len, NULL, 0, nonce) != 0)
            fail(in.path, "damaged: the chunk at byte %llu was changed, moved, cut or extended", start);
        write_output(secret.chunk, len);
    }
}

int main(int argc, char **argv)
{
    static const char usage[] = "usage: sealfile keygen KEY\n"
                                "       sealfile seal KEY INPUT OUTPUT\n"
                                "       sealfile open KEY INPUT OUTPUT\n"
                                "INPUT may be - for standard input. No existing file is ever replaced.\n";
    const char *command = argc > 1 ? argv[1] : "";
    void (*convert)(input) = strcmp(command, "seal") == 0 ? seal_file : strcmp(command, "open") == 0 ? open_file : NULL;
    atexit(wipe_secrets);

    if (argc == 3 && strcmp(command, "keygen") == 0 && argv[2][0] != '-') {
        begin_output(argv[2]);
        draw_random(secret.key, KEY_BYTES);
        write_output(secret.key, KEY_BYTES);
    } else if (argc == 5 && convert != NULL) {
        if (strcmp(argv[2], "-") == 0 && strcmp(argv[3], "-") == 0)
            fail("standard input", "cannot be both the key and the input");
        input in = open_input(argv[3]);
        read_key(argv[2]);
        begin_output(argv[4]);
        convert(in);
    } else {
        int asked = argc == 2 && (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0);
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    finish_output();
    return 0;
}
