/* The root of a Merkle tree over 16 records, with one call for each level. */
#include <qkern.h>
#include <stdio.h>

enum { RECORDS = 16, RECORD_BYTES = 100 }; /* RECORDS is a power of two */

int main(void)
{
    uint8_t records[RECORDS * RECORD_BYTES], nodes[RECORDS * 32];
    for (size_t i = 0; i < sizeof records; i++)
        records[i] = (uint8_t)i;

    if (qk_sha256_many(nodes, records, RECORD_BYTES, RECORDS) != 0)
        return 1;

    /* Two neighbours are one message of 64 bytes, and their parents take their place. */
    for (size_t parents = RECORDS / 2; parents > 0; parents /= 2)
        if (qk_sha256_many(nodes, nodes, 64, parents) != 0)
            return 1;

    for (size_t i = 0; i < 32; i++)
        printf("%02x", nodes[i]);
    putchar('\n');
    return 0;
}
