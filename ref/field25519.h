/* Arithmetic modulo p = 2^255 - 19 for the reference code of both curves. Not part of the public interface.
 *
 * An element is five limbs of 51 bits, or ten of 26 and 25 bits by turns. Every function takes and leaves limbs that
 * exceed their width by at most 2^17. An output may be one of the inputs. Nothing here branches on an element.
 */
#ifndef QK_FIELD25519_H
#define QK_FIELD25519_H

#include <stdint.h>

/* On the small 64-bit ARM cores, the time of a 64-bit multiplication depends on the factors. */
#if defined(__SIZEOF_INT128__) && !defined(__aarch64__)
enum { LIMBS = 5 };
typedef uint64_t limb_word;
__extension__ typedef unsigned __int128 limb_product;
#else
enum { LIMBS = 10 };
typedef uint32_t limb_word;
typedef uint64_t limb_product;
#endif

typedef struct {
    limb_word limb[LIMBS];
} element;

/* `load` ignores bit 255; `store` gives the value below p. */
void qk_field_load(element *h, const uint8_t bytes[32]);
void qk_field_store(uint8_t bytes[32], const element *f);

void qk_field_add(element *h, const element *f, const element *g);
void qk_field_subtract(element *h, const element *f, const element *g);
void qk_field_multiply(element *h, const element *f, const element *g);
void qk_field_square(element *h, const element *f);
void qk_field_scale(element *h, const element *f, uint32_t factor); /* below 2^25 */

/* f^(p - 2), which is 1 / f, or 0 for 0; and f^((p - 5) / 8), from which square roots are made. */
void qk_field_invert(element *h, const element *f);
void qk_field_power_for_root(element *h, const element *f);

/* Exchanges f and g if bit is 1, and leaves them if it is 0. */
void qk_field_swap(element *f, element *g, uint32_t bit);

#endif
