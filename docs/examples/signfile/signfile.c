/* Signs and verifies files with XMSS, and sees to it that no index signs twice. docs/xmss.md explains it. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <qkern.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "keyfile.h"

enum { PUB_BYTES = 68, LONGEST_SIGNATURE = QK_XMSS_BYTES(20) };

const char program_name[] = "signfile";

static key_file key; /* here, so that every exit can wipe it */

static struct {
    uint8_t *bytes;
    size_t len;
} message;

static void wipe_secrets(void)
{
    qk_wipe(&key, sizeof key);
}

/* Whole, so that a file which changes meanwhile cannot be one message for signing and another for the check. */
static void read_message(const char *path)
{
    input in = open_input(path);
    for (size_t room = 65536;; room *= 2) {
        uint8_t *larger = room > message.len ? realloc(message.bytes, room) : NULL;
        if (larger == NULL)
            fail(in.path, "too large for this machine's memory");
        message.bytes = larger;
        message.len += read_up_to(in, message.bytes + message.len, room - message.len);
        if (message.len < room)
            return;
    }
}

static unsigned long signatures_left(void)
{
    return key.next_index >> key.height == 0 ? (1UL << key.height) - key.next_index : 0;
}

static int signs_rightly(uint8_t *sig, const uint8_t *tree)
{
    return qk_xmss_sign(sig, message.bytes, message.len, key.next_index, tree, key.head.pub, key.head.seed) == 0 &&
           qk_xmss_verify(sig, QK_XMSS_BYTES(key.height), message.bytes, message.len, key.head.pub) == 0;
}

static void make_signature(uint8_t *sig)
{
    uint8_t *tree = read_tree(&key), pub[PUB_BYTES];
    if (!signs_rightly(sig, tree)) {
        fprintf(stderr, "%s: %s: its tree is damaged, and is computed again\n", program_name, key.file.path);
        if (qk_xmss_keypair(pub, tree, key.height, key.head.seed) != 0 || !signs_rightly(sig, tree))
            fail(key.file.path, "makes no valid signature");
    }
    free(tree);
}

/* All that can be refused comes first, and costs no index. */
static void sign(char **paths)
{
    uint8_t sig[LONGEST_SIGNATURE];
    read_message(paths[1]);
    open_key(&key, paths[0], 1);
    if (signatures_left() == 0)
        fail(paths[0], "spent: it has made all its %lu signatures", 1UL << key.height);
    begin_output(paths[2]);
    make_signature(sig);
    spend_index(&key);
    write_output(sig, QK_XMSS_BYTES(key.height));
    finish_output();
}

static void verify(char **paths)
{
    uint8_t pub[PUB_BYTES + 1], sig[LONGEST_SIGNATURE + 1]; /* a spare byte shows a file that is too long */
    if (read_up_to(open_input(paths[0]), pub, sizeof pub) != PUB_BYTES)
        fail(paths[0], "not a public key, which has exactly %d bytes; `signfile public` writes one", PUB_BYTES);
    size_t len = read_up_to(open_input(paths[2]), sig, sizeof sig);
    read_message(paths[1]);
    if (qk_xmss_verify(sig, len, message.bytes, message.len, pub) != 0)
        fail(paths[2], "not a signature of %s under %s", paths[1], paths[0]);
}

static void make_key(char **arguments)
{
    const char *height = arguments[0];
    if (strcmp(height, "10") != 0 && strcmp(height, "16") != 0 && strcmp(height, "20") != 0)
        fail(height, "not a height; 10, 16 and 20 give 1024, 65536 and 1048576 signatures");
    begin_output(arguments[1]);
    write_new_key(&key, (unsigned)strtoul(height, NULL, 10));
    finish_output();
}

static void write_public_key(char **paths)
{
    open_key(&key, paths[0], 0);
    begin_output(paths[1]);
    write_output(key.head.pub, PUB_BYTES);
    finish_output();
}

static void print_signatures_left(char **paths)
{
    open_key(&key, paths[0], 0);
    if (printf("%lu\n", signatures_left()) < 0 || fflush(stdout) != 0)
        fail("standard output", "%s", strerror(errno));
}

int main(int argc, char **argv)
{
    static const char usage[] = "usage: signfile keygen HEIGHT KEY\n"
                                "       signfile public KEY PUBLIC\n"
                                "       signfile left KEY\n"
                                "       signfile sign KEY INPUT SIGNATURE\n"
                                "       signfile verify PUBLIC INPUT SIGNATURE\n"
                                "A key signs 2^HEIGHT times; HEIGHT is 10, 16 or 20. INPUT may be - for standard input.\n"
                                "Never copy a key or restore it from a backup: two copies that sign give it away.\n";
    static const struct {
        const char *name;
        int arguments;
        void (*run)(char **arguments);
    } commands[] = {
        {"keygen", 2, make_key}, {"public", 2, write_public_key}, {"left", 1, print_signatures_left},
        {"sign", 3, sign},       {"verify", 3, verify},
    };
    /* With standard output or error closed, the key would get that number, and a message would overwrite it. */
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            fail("standard output or error", "is closed");
    atexit(wipe_secrets);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (argc == 2 + commands[i].arguments && strcmp(argv[1], commands[i].name) == 0) {
            commands[i].run(argv + 2);
            return 0;
        }
    }
    int asked = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
    fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : 2;
}
