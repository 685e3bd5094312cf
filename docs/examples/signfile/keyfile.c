#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64
#include "keyfile.h"

#include <errno.h>
#include <fcntl.h>
#include <qkern.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* The header and each copy of the index have a block of the disk to themselves, so a torn write harms only one. */
enum { FORMAT_VERSION = 1, BLOCK = 4096, FIRST_COPY = BLOCK, TREE = 3 * BLOCK };

static const char magic[7] = "qkxmss";

typedef struct {
    uint8_t index[4], check[32];
} index_copy;

static index_copy copy_of_index(const key_header *head, uint32_t index)
{
    index_copy copy;
    qk_sha256_state hash;
    for (int i = 0; i < 4; i++)
        copy.index[3 - i] = (uint8_t)(index >> 8 * i);
    qk_sha256_init(&hash);
    qk_sha256_update(&hash, head->pub, sizeof head->pub);
    qk_sha256_update(&hash, copy.index, sizeof copy.index);
    qk_sha256_final(&hash, copy.check);
    return copy;
}

static uint8_t *new_tree(unsigned height)
{
    uint8_t *tree = calloc(1, QK_XMSS_TREE_BYTES(height));
    if (tree == NULL)
        fail("the key's tree", "%s", strerror(errno));
    return tree;
}

static void write_block(const void *start, size_t len)
{
    static const uint8_t zeros[BLOCK];
    write_output(start, len);
    write_output(zeros, BLOCK - len);
}

void write_new_key(key_file *key, unsigned height)
{
    key_header *head = &key->head;
    uint8_t *tree = new_tree(height);
    memcpy(head->magic, magic, sizeof magic);
    head->version = FORMAT_VERSION;
    if (getentropy(head->seed, sizeof head->seed) != 0)
        fail("getentropy", "%s", strerror(errno));
    if (qk_xmss_keypair(head->pub, tree, height, head->seed) != 0)
        fail("qkern", "a call was refused");
    qk_sha256(head->check, (const uint8_t *)head, offsetof(key_header, check));

    index_copy first = copy_of_index(head, 0);
    write_block(head, sizeof *head);
    write_block(&first, sizeof first);
    write_block(&first, sizeof first);
    write_output(tree, QK_XMSS_TREE_BYTES(height));
    free(tree);
}

static void seek(const key_file *key, off_t offset)
{
    if (lseek(key->file.fd, offset, SEEK_SET) < 0)
        fail(key->file.path, "%s", strerror(errno));
}

static void read_header(key_file *key)
{
    static const unsigned heights[4] = {0, 10, 16, 20};
    const key_header *head = &key->head;
    uint8_t check[32];
    size_t len = read_up_to(key->file, &key->head, sizeof *head);
    if (len <= sizeof magic || memcmp(head->magic, magic, sizeof magic) != 0)
        fail(key->file.path, "not a secret key; `signfile keygen` makes one");
    if (head->version != FORMAT_VERSION)
        fail(key->file.path, "has format version %d, and this program knows only %d", head->version, FORMAT_VERSION);
    qk_sha256(check, (const uint8_t *)head, offsetof(key_header, check));
    key->height = head->pub[3] < 4 ? heights[head->pub[3]] : 0;
    if (len < sizeof *head || qk_verify(check, head->check, sizeof check) != 0 || key->height == 0)
        fail(key->file.path, "damaged: its header was changed or cut");
}

/* -1 if the copy is damaged. */
static int64_t read_index(const key_file *key, int copy)
{
    index_copy found = {0};
    uint32_t index = 0;
    seek(key, FIRST_COPY + (off_t)BLOCK * copy);
    read_up_to(key->file, &found, sizeof found);
    for (int i = 0; i < 4; i++)
        index = index << 8 | found.index[i];
    index_copy right = copy_of_index(&key->head, index);
    return memcmp(&found, &right, sizeof right) == 0 ? (int64_t)index : -1;
}

void open_key(key_file *key, const char *path, int for_signing)
{
    struct stat status;
    key->file = (input){open(path, (for_signing ? O_RDWR : O_RDONLY) | O_NONBLOCK), path};
    if (key->file.fd < 0 || fstat(key->file.fd, &status) != 0)
        fail(path, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        fail(path, "not a regular file, so it cannot keep the count of its signatures");
    if (flock(key->file.fd, for_signing ? LOCK_EX : LOCK_SH) != 0)
        fail(path, "cannot be locked: %s", strerror(errno));
    read_header(key);

    /* No signature leaves before both copies have passed its index, so either one is safe to go on from. */
    int64_t copies[2] = {read_index(key, 0), read_index(key, 1)};
    key->weaker_copy = copies[1] < copies[0];
    if (copies[!key->weaker_copy] < 0)
        fail(path, "damaged: the count of its signatures is lost, so it must never sign again");
    key->next_index = (uint32_t)copies[!key->weaker_copy];
}

uint8_t *read_tree(const key_file *key)
{
    uint8_t *tree = new_tree(key->height);
    seek(key, TREE);
    read_up_to(key->file, tree, QK_XMSS_TREE_BYTES(key->height));
    return tree;
}

static int reach_disk(int fd)
{
#ifdef F_FULLFSYNC /* macOS, whose fsync stops at the drive's cache */
    return fcntl(fd, F_FULLFSYNC);
#else
    return fsync(fd);
#endif
}

static void store_index(const key_file *key, int copy)
{
    index_copy next = copy_of_index(&key->head, key->next_index);
    seek(key, FIRST_COPY + (off_t)BLOCK * copy);
    errno = EIO; /* for a short write */
    if (write(key->file.fd, &next, sizeof next) != (ssize_t)sizeof next || reach_disk(key->file.fd) != 0)
        fail(key->file.path, "cannot store the next index, so nothing was signed: %s", strerror(errno));
}

/* The better copy is overwritten only when the other is whole again. */
void spend_index(key_file *key)
{
    key->next_index++;
    store_index(key, key->weaker_copy);
    store_index(key, !key->weaker_copy);
}
