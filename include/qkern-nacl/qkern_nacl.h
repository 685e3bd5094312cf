/* NaCl's C interface, over qkern. Link with -lqkern-nacl -lqkern, and see docs/nacl.md.
 *
 * NaCl's names are macros for functions named qk_nacl_*, so another file of the same program may use libsodium.
 * A result is 0, or -1 for a failed check or a refusal. A message and its output are the same buffer or do not overlap.
 * Each of these headers brings in all the others, unless QK_NACL_STRICT is defined.
 */
#ifndef QKERN_NACL_H
#define QKERN_NACL_H

#include "crypto_box.h"
#include "crypto_hash.h"
#include "crypto_hash_sha256.h"
#include "crypto_onetimeauth.h"
#include "crypto_scalarmult.h"
#include "crypto_secretbox.h"
#include "crypto_sign.h"
#include "crypto_stream.h"
#include "crypto_stream_chacha20.h"
#include "crypto_stream_salsa20.h"
#include "crypto_stream_salsa2012.h"
#include "crypto_stream_salsa208.h"
#include "crypto_verify_16.h"
#include "crypto_verify_32.h"
#include "randombytes.h"

#endif
