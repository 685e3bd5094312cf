/* NaCl's crypto_stream, as names for its default primitive. */
#ifndef QKERN_CRYPTO_STREAM_H
#define QKERN_CRYPTO_STREAM_H

#include "crypto_stream_xsalsa20.h"

#define crypto_stream crypto_stream_xsalsa20
#define crypto_stream_xor crypto_stream_xsalsa20_xor
#define crypto_stream_KEYBYTES crypto_stream_xsalsa20_KEYBYTES
#define crypto_stream_NONCEBYTES crypto_stream_xsalsa20_NONCEBYTES
#define crypto_stream_PRIMITIVE "xsalsa20"
#define crypto_stream_IMPLEMENTATION "crypto_stream/xsalsa20/qkern"
#define crypto_stream_VERSION "-"

#endif
