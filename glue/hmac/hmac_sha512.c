/* The public HMAC-SHA-512. */
enum { HASH_BYTES = 64, BLOCK_BYTES = 128 };
#define WHOLE qk_sha512
#define HASH(step) qk_sha512_##step
#define MAC qk_hmac_sha512
#define HMAC(step) qk_hmac_sha512_##step
#include "hmac_calls.h"
