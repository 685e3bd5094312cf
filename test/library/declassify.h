/* Included before every file of a build for valgrind. */
#include <valgrind/memcheck.h>

#define DECLASSIFY(variable) ((void)VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable)))
