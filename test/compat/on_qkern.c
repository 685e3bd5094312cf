/* The transcript of qkern's NaCl layer. */
#include "include/qkern-nacl/qkern_nacl.h"
#include "nacl_families.h"

void randombytes(unsigned char *out, unsigned long long len)
{
    draw(out, len);
}

int main(void)
{
    strict = 1;
    exercise_nacl();
    return 0;
}
