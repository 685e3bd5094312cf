/* The public HKDF-SHA-256. */
enum { HASH_BYTES = 32 };
#define HKDF qk_hkdf_sha256
#define MAC qk_hmac_sha256
#define HMAC(step) qk_hmac_sha256_##step
#include "hkdf_call.h"
