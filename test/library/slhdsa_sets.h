/* The two parameter sets of SLH-DSA behind one face. */
#ifndef SLHDSA_SETS_H
#define SLHDSA_SETS_H

#include "qkern.h"

typedef struct {
    size_t bytes;
    __typeof__(qk_slhdsa128s_keypair) *keypair;
    __typeof__(qk_slhdsa128s_sign) *sign;
    __typeof__(qk_slhdsa128s_verify) *verify;
} slhdsa_set;

static const slhdsa_set slhdsa_sets[] = {
    {QK_SLHDSA128S_BYTES, qk_slhdsa128s_keypair, qk_slhdsa128s_sign, qk_slhdsa128s_verify},
    {QK_SLHDSA128F_BYTES, qk_slhdsa128f_keypair, qk_slhdsa128f_sign, qk_slhdsa128f_verify},
};

#endif
