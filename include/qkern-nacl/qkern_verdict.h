/* To drop the result of a check draws a warning, unless it is cast to void. GCC's own attribute would ignore that. */
#ifndef QK_VERDICT
#if defined __clang__
#define QK_VERDICT __attribute__ ((__warn_unused_result__))
#elif defined __GNUC__ && __GNUC__ >= 11 && (!defined __cplusplus || __cplusplus >= 201103L)
#define QK_VERDICT __extension__ [[__nodiscard__]]
#else
#define QK_VERDICT
#endif
#endif
