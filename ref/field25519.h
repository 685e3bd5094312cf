/* Arithmetic modulo p = 2^255 - 19 for the reference code of both curves. Not part of the public interface.
 *
 * An element is ten limbs, of 26 and 25 bits by turns: limb i has the weight 2^ceil(25.5 i). Every function takes and
 * leaves limbs that fit their width, except that limb 1 may reach 2^25 + 2^17. An output may be one of the inputs.
 * Nothing here branches on an element.
 */
#ifndef QK_FIELD25519_H
#define QK_FIELD25519_H

#include <stdint.h>

typedef struct {
    uint32_t limb[10];
} element;

/* `load` ignores bit 255; `store` gives the value below p. */
void qk_field_load(element *h, const uint8_t bytes[32]);
void qk_field_store(uint8_t bytes[32], const element *f);

void qk_field_add(element *h, const element *f, const element *g);
void qk_field_subtract(element *h, const element *f, const element *g);
void qk_field_multiply(element *h, const element *f, const element *g);

/* f^(p - 2), which is 1 / f, or 0 for 0; and f^((p - 5) / 8), from which square roots are made. */
void qk_field_invert(element *h, const element *f);
void qk_field_power_for_root(element *h, const element *f);

/* Exchanges f and g if bit is 1, and leaves them if it is 0. */
void qk_field_swap(element *f, element *g, uint32_t bit);

#endif
