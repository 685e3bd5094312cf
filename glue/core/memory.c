#include "guard.h"
#include "qkern.h"

void qk_wipe(void *p, size_t len)
{
    if (len > 0)
        wipe(p, len);
}

int qk_verify(const uint8_t *a, const uint8_t *b, size_t len)
{
    return verdict(difference(a, b, len));
}
