#include "built_in.h"

#include <string.h>

#include "facts.inc"
#ifdef __arm__
#include "modelled.inc"
#endif

#ifndef MODELLED_FIGURES
#define MODELLED_FIGURES
#define MODELLED_SOURCE ""
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

const char built_arch[] = BUILT_ARCH;
const char built_commit[] = BUILT_COMMIT;
const char built_compiler[] = COMPILER " " BUILT_FLAGS;
const char modelled_source[] = MODELLED_SOURCE;
const struct modelled modelled_figures[] = {MODELLED_FIGURES{NULL, NULL, 0, 0}};

unsigned long modelled_cycles(const char *name, const char *implementation, size_t len)
{
    const struct modelled *row = modelled_figures;

    while (row->name &&
           !(row->len == len && strcmp(row->name, name) == 0 && strcmp(row->implementation, implementation) == 0))
        row++;
    return row->cycles;
}
