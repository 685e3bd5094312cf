/* The public HMAC-SHA-256. */
enum { HASH_BYTES = 32, BLOCK_BYTES = 64 };
#define WHOLE qk_sha256
#define HASH(step) qk_sha256_##step
#define MAC qk_hmac_sha256
#define HMAC(step) qk_hmac_sha256_##step
#include "hmac_calls.h"
