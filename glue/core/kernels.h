/* Calls a kernel, as variants.h ranks them. Its twin in ref/ has the contract. */
#ifndef QK_KERNELS_H
#define QK_KERNELS_H

#include "backend.h"
#include "ref/aes_ghash.h"
#include "ref/nh.h"
#include "ref/ref.h"
#include "ref/sha256.h"

#ifdef __GNUC__
/* Whoever links a caller of kernels links binding.c too. */
#pragma GCC visibility push(hidden)
void qk_bind_early(void);
#pragma GCC visibility pop
__attribute__((used)) static void (*const links_binding)(void) = qk_bind_early;
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): a row expands to a piece of an expression */

#ifdef QK_VECTOR_NAME
#define DECLARE_ROW(f, a, target, suffix, needs, lanes, when) QK_ON_##target(__typeof__(f##_ref) f##_##suffix;)
#define DECLARE_ROWS(name) VARIANTS_##name(DECLARE_ROW, name, ())
#pragma GCC visibility push(hidden)
EACH_KERNEL(DECLARE_ROWS)
#pragma GCC visibility pop
#endif

/* KERNEL(qk_chacha_xor, out, in, ...) is a load and a test for each row, and a direct call. With no table of
 * functions, a program links only the kernels that it uses. An argument may be evaluated more than once. */
#define TRY_ROW(f, a, target, suffix, needs, lanes, when) QK_ON_##target(when a && cpu_has(needs) ? f##_##suffix a :)
#define KERNEL(name, ...) (VARIANTS_##name(TRY_ROW, name, (__VA_ARGS__)) name##_ref(__VA_ARGS__))

/* The same in two steps, for a caller who must know the lanes first. A variant is a number: its needs, then its lanes. */
#define VARIANT_NUMBER(needs, lanes) ((unsigned)((needs) & ~QK_BASE) << 8 | (lanes))
#define LANES(variant) ((variant) & 0xff)
#define PICK_ROW(f, a, target, suffix, needs, lanes, when) \
    QK_ON_##target(when a && cpu_has(needs) ? VARIANT_NUMBER(needs, lanes) :)
#define VARIANT_FOR(name, count) (VARIANTS_##name(PICK_ROW, name, (count)) 1U)
#define VARIANT_IN(variant, ...) (variant)
#define ARGUMENTS_IN(variant, ...) (__VA_ARGS__)
#define MATCH_ROW(f, a, target, suffix, needs, lanes, when) \
    QK_ON_##target(VARIANT_IN a == VARIANT_NUMBER(needs, lanes) ? f##_##suffix ARGUMENTS_IN a :)
#define KERNEL_OF(variant, name, ...) \
    ((void)(variant), VARIANTS_##name(MATCH_ROW, name, (variant, __VA_ARGS__)) name##_ref(__VA_ARGS__))

/* Whether this build has any kernel for the function. It may stand in an #if. */
#define COUNT_ROW(f, a, target, suffix, needs, lanes, when) QK_ON_##target(1 ||)
#define HAS_KERNEL(name) (VARIANTS_##name(COUNT_ROW, name, ()) 0)

/* What the best kernel that can run here needs, or 0. A newer feature is a greater number. */
#define RANK_ROW(f, a, target, suffix, needs, lanes, when) QK_ON_##target(cpu_has(needs) ? (needs) :)
#define RANK(name) (VARIANTS_##name(RANK_ROW, name, ()) 0)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
