/* first_call NUMBER makes one call, the program's first, and looks for the key on the stack that it used. It stands
 * alone, since any other code might bind the C library's functions first. Ends with 2 past the last number. */
#define _GNU_SOURCE
#include <stdio.h>
#include <ucontext.h>

#include "qkern.h"

static uint8_t stack[1 << 16], key[64], out[64], text[300], nonce[24];
static int number, result;

static void call(void)
{
    if (number == 0)
        qk_ed25519_keypair(text, out, key);
    else if (number == 1)
        qk_ed25519_sign(out, text, sizeof text, key);
    else if (number == 2)
        qk_x25519_base(out, key);
    else if (number == 3)
        qk_sha512(out, key, 32);
    else if (number == 4)
        result = qk_secretbox(text, out, text, sizeof text, nonce, key);
    else if (number == 5)
        result = qk_chacha20poly1305_decrypt(text, text, sizeof text, out, NULL, 0, nonce, key);
    else
        result = 2;
}

static int key_is_at(size_t at, size_t part)
{
    size_t same = 0;
    while (same < 16 && stack[at + same] == key[part + same])
        same++;
    return same == 16;
}

int main(int count, char **words)
{
    static ucontext_t caller, callee;
    number = words[count - 1][0] - '0';
    for (size_t i = 0; i < sizeof key; i++)
        ((volatile uint8_t *)key)[i] = (uint8_t)(29 * i + 131);
    getcontext(&callee);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = sizeof stack;
    callee.uc_link = &caller;
    makecontext(&callee, call, 0);
    swapcontext(&caller, &callee);
    for (size_t at = 0; at + 16 <= sizeof stack; at++)
        if (key_is_at(at, 0) || key_is_at(at, 16))
            return printf("FAIL call %d leaves the key\n", number) > 0;
    return result == 2 ? 2 : 0;
}
