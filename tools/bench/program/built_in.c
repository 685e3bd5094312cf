#include "built_in.h"

#include <string.h>

#include "facts.inc"
#ifdef WITH_MODELLED
#include "modelled.inc"
#endif

#ifndef MODELS
#define MODELLED_FIGURES
#define MODELS
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

const char built_arch[] = BUILT_ARCH;
const char built_commit[] = BUILT_COMMIT;
const char built_compiler[] = COMPILER " " BUILT_FLAGS;
const struct modelled modelled_figures[] = {MODELLED_FIGURES{NULL, NULL, NULL, 0, 0}};
static const struct model models[] = {MODELS{NULL, NULL}};

const struct model *model_find(const char *core)
{
    for (const struct model *model = models; model->core; model++)
        if (strcmp(model->core, core) == 0)
            return model;
    return models->core ? models : NULL;
}

unsigned long modelled_cycles(const struct model *model, const char *name, const char *implementation, size_t len)
{
    for (const struct modelled *row = modelled_figures; model && row->name; row++)
        if (row->len == len && strcmp(row->core, model->core) == 0 && strcmp(row->name, name) == 0 &&
            strcmp(row->implementation, implementation) == 0)
            return row->cycles;
    return 0;
}
