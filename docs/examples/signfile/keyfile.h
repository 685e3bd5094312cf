/* An XMSS key in a file, with the count of its signatures. docs/xmss.md has the format. Any failure ends the program. */
#ifndef KEYFILE_H
#define KEYFILE_H

#include <stdint.h>

#include "../sealfile/files.h"

typedef struct {
    char magic[7];
    uint8_t version;
    uint8_t seed[96], pub[68];
    uint8_t check[32];
} key_header;

typedef struct {
    key_header head;
    input file;
    unsigned height;
    uint32_t next_index;
    int weaker_copy; /* of the two that hold the index */
} key_file;

/* Makes a new key, and writes it to the output of files.h. */
void write_new_key(key_file *key, unsigned height);

/* Waits for the file's lock, which lasts until the program ends. */
void open_key(key_file *key, const char *path, int for_signing);

/* What the file has of the tree, which nothing has checked. The caller frees it. */
uint8_t *read_tree(const key_file *key);

/* Returns only when the disk holds the following index. */
void spend_index(key_file *key);

#endif
