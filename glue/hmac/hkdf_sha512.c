/* The public HKDF-SHA-512. */
enum { HASH_BYTES = 64 };
#define HKDF qk_hkdf_sha512
#define MAC qk_hmac_sha512
#define HMAC(step) qk_hmac_sha512_##step
#include "hkdf_call.h"
