# The old dialect on amd64: every family of integer and SSE forms, with all registers in use.
# After `#:` stands the same step in C; if nothing follows, the statement is its own C.

#: enum { BYTES = 16 };
@define VECTOR int6464
@define LOAD_VECTOR(x) x = *(int128 *) (q + 0);\
  q += 32
@define STORE_VECTOR(x) *(int128 *) (q + 0) = x;\
  q += 32
@define BIND(x) int64 x;\
  caller x
@define caller_r11 r11_caller
@define caller_r12 r12_caller
@define caller_r13 r13_caller
@define caller_r14 r14_caller
@define caller_r15 r15_caller
@define caller_rbx rbx_caller
@define caller_rbp rbp_caller
@include "amd64-state.q"
FOUR(BIND,caller_r11,caller_r12,caller_r13,caller_r14)
BIND(caller_r15)
BIND(caller_rbx)
BIND(caller_rbp)
int64 first
int64 second
stack64 seventh
input first
input second
input seventh
int64 p
int64 trace

const64 big = 0x123456789abcdef1
constant order:
const128 0x00010203 0x80808080 0x0f0f0e0e 0x07060504
#: static const uint64_t big = 0x123456789abcdef1;
#: static const vector order = {.w = {0x00010203, 0x80808080, 0x0f0f0e0e, 0x07060504}};

enter CRYPTO_NAMESPACE(tour_without_setup)
goto start

enter CRYPTO_NAMESPACE(tour)
nop
nop2
nop9
start:
PARK
p = first
trace = second
q = p                                   #:
WORDS(LOAD_WORD)                        #:
VECTORS(LOAD_VECTOR)                    #:

# Moves, loads and stores
a = seventh                             #:
a = b                                   #:
a = 0x1122334455                        #:
a = -7                                  #:
(uint32) a = 0x80000001                 #: a = 0x80000001
a = *(uint64 *) &big                    #: a = big
q = &big                                #: q = (uintptr_t)&big
a = *(uint64 *) (q + 0)                 #: a = AT(uint64_t, q)
q = CRYPTO_NAMESPACE(elsewhere)         #: extern uint64_t elsewhere; q = (uintptr_t)&elsewhere
a = mem64[CRYPTO_NAMESPACE(elsewhere)]  #: a = AT(uint64_t, q)
q = p + 1024                            #:
e = 3                                   #:
a = *(uint8 *) (q + e)                  #: a = AT(uint8_t, q + e)
a = *(uint16 *) (q + 2 + e)             #: a = AT(uint16_t, q + 2 + e)
a = *(uint32 *) (q + 4 + e * 4)         #: a = AT(uint32_t, q + 4 + e * 4)
a = *(int8 *) (q + 1)                   #: a = AT(int8_t, q + 1)
a = *(int16 *) (q + 1)                  #: a = AT(int16_t, q + 1)
a = *(int32 *) (q + 8 + e * 8)          #: a = AT(int32_t, q + 8 + e * 8)
a = *(int64 *) (q + e * 8)              #: a = AT(int64_t, q + e * 8)
*(uint8 *) (q + 40) = b                 #: AT(uint8_t, q + 40) = b
*(uint16 *) (q + 40 + e) = c            #: AT(uint16_t, q + 43) = c
*(uint64 *) (q + 48) = d                #: AT(uint64_t, q + 48) = d
*(uint32 *) (q + 56) = 5                #: AT(uint32_t, q + 56) = 5
mem32[q + 60] = b                       #: AT(uint32_t, q + 60) = b

# The stack
S64 = b                                 #: S64.q[0] = b
a = top S64                             #: a = S64.w[1]
inplace S64 bottom = c                  #: S64.w[0] = c
a = bottom S64                          #: a = S64.w[0]
S64 top = 9                             #: S64.w[1] = 9
a = S64                                 #: a = S64.q[0]
S32 = d                                 #: S32.w[0] = d
a = S32                                 #: a = S32.w[0]
((uint32 *) &S128)[0] = b               #: S128.w[0] = b
((uint32 *) &S128)[1] = 0               #: S128.w[1] = 0
((uint32 *) &S128)[2] = c               #: S128.w[2] = c
((uint32 *) &S128)[3] = d               #: S128.w[3] = d
a = ((uint32 *) &S128)[2]               #: a = S128.w[2]
a = ((uint64 *) &S128)[1]               #: a = S128.q[1]
new S256
inplace S256[3] = c                     #: S256.q[3] = c
a = S256[3]                             #: a = S256.q[3]
a += S256[3]                            #: a += S256.q[3]

# Arithmetic
a += b                                  #:
a -= 100                                #:
a ^= S64                                #: a ^= S64.q[0]
a &= *(uint64 *) (q + 8)                #: a &= AT(uint64_t, q + 8)
a |= mem64[big]                         #: a |= big
(uint32) a += *(uint32 *) (q + 4)       #: a = (uint32_t)(a + AT(uint32_t, q + 4))
(uint32) a ^= S64                       #: a = (uint32_t)a ^ S64.w[0]
carry? a += b                           #: a = wide = (unsigned __int128)a + b
carry? a += S64 + carry                 #: a = wide = (unsigned __int128)a + S64.q[0] + (wide >> 64)
a += 0 + carry                          #: a += wide >> 64
carry? a -= c                           #: a = wide = (unsigned __int128)a - c
a -= d - carry                          #: a -= d + (wide >> 127)
a = -a                                  #:
a = ~a                                  #:
a++                                     #:
a = b + c                               #:
a = b - 9                               #:
a = b + c + 5                           #:
a += d + 7                              #:
a *= b                                  #:
a *= 19                                 #:
a = c * 38                              #:
(uint128) e a = a * b                   #: a = wide = (unsigned __int128)a * b; e = wide >> 64
(int128) e a = a * S64                  #: a = wide = (__int128)(int64_t)a * S64.sq[0]; e = wide >> 64

# Shifts and bits
a <<= 3                                 #:
a <<<= 13                               #: a = ROR64(a, 51)
(uint32) a >>>= 7                       #: a = ROR32(a, 7)
a = b >>> 41                            #: a = ROR64(b, 41)
(int64) a >>= 5                         #: a = (int64_t)a >> 5
(int32) a >>= 2                         #: a = (uint32_t)((int32_t)a >> 2)
(uint64) a >>= d                        #: a >>= d % 64
a = (a.b) << 13                         #: a = a << 13 | b >> 51
a = (c a) >> 9                          #: a = a >> 9 | c << 55
(uint64) bswap a                        #: a = __builtin_bswap64(a)
(uint32) bswap a                        #: a = __builtin_bswap32(a)
a = b & 255                             #:
a = (d >> 8) & 255                      #:
a = count(c)                            #: a = __builtin_popcountll(c)

# Conditions and strings
signed<? b - c                          #: flag = (int64_t)b < (int64_t)c
a = d if !signed<                       #: if (!flag) a = d
=? b + 1                                #: flag = b + 1 == 0
a = c if =                              #: if (flag) a = c
unsigned>? a - 1000
goto large if unsigned>                 #: if (a > 1000) goto large
a += c                                  #:
large:                                  #:
q = p + 1200                            #:
i5 = p + 1300
d = 21
while (d) { *q++ = *i5++; --d }         #: memcpy((void *)q, (void *)(p + 1300), 21); q += 21; i5 = p + 1321; d = 0
d = 5
while (d) { *q++ = a; --d }             #: memset((void *)q, (uint8_t)a, 5); q += 5

# SSE
q = p + 1024                            #:
r = s                                   #:
r = S128                                #:
S128 = t                                #:
r = order                               #:
r = mem128[order]                       #: r = order
r = mem128[q + 3]                       #: r = GET(16, q + 3)
mem128[q + 101] = s                     #: PUT(16, q + 101, s)
r aligned= mem128[q + 16]               #: r = GET(16, q + 16)
r = *(unaligned int128 *) (q + 5)       #: r = GET(16, q + 5)
*(unaligned int128 *) (q + 131) = t     #: PUT(16, q + 131, t)
r = 0                                   #: r = Q(0)
r |= s                                  #: r = s
r ^= *(int128 *) (q + 16)               #: r = LANES(q, r.q[k] ^ GET(16, q + 16).q[k])
r = t & S128                            #: r = LANES(q, t.q[k] & S128.q[k])
r = u ^ order                           #: r = LANES(q, u.q[k] ^ order.q[k])
uint32323232 r += s                     #: r = LANES(w, r.w[k] + s.w[k])
uint32323232 r <<= 7                    #: r = LANES(w, r.w[k] << 7)
uint32323232 r ^= t                     #: r = LANES(q, r.q[k] ^ t.q[k])
uint32323232 r >>= 3                    #: r = LANES(w, r.w[k] >> 3)
uint32323232 r = s << 9                 #: r = LANES(w, s.w[k] << 9)
uint6464 r >>= 11                       #: r = LANES(q, r.q[k] >> 11)
2x r -= t                               #: r = LANES(q, r.q[k] - t.q[k])
2x r = s + mem128[q + 32]               #: r = LANES(q, s.q[k] + GET(16, q + 32).q[k])
2x r *= mem128[order]                   #: r = LANES(q, (uint64_t)r.w[2 * k] * order.w[2 * k])
2x r = s * t                            #: r = LANES(q, (uint64_t)s.w[2 * k] * t.w[2 * k])
8x r unsigned>>= 2                      #: r = LANES(h, r.h[k] >> 2)
4x r = s unsigned>> 5                   #: r = LANES(w, s.w[k] >> 5)
2x r = t unsigned>>= 26                 #: r = LANES(q, t.q[k] >> 26)
r <<= 24                                #: r = LANES(b, k < 3 ? 0 : r.b[k - 3])
r unsigned>>= 8                         #: r = LANES(b, k < 15 ? r.b[k + 1] : 0)
r = s <<< 32                            #: r = W(s.w[3], s.w[0], s.w[1], s.w[2])
r <<<= 96                               #: r = W(r.w[1], r.w[2], r.w[3], r.w[0])
r[0,1,2,3] = s[2,2,0,1]                 #: r = W(s.w[2], s.w[2], s.w[0], s.w[1])
r = shuffle dwords of t by 0x1b         #: r = W(t.w[3], t.w[2], t.w[1], t.w[0])
shuffle bytes of r by order             #: r = LANES(b, order.b[k] & 128 ? 0 : r.b[order.b[k]])
unpack low bytes of r and s             #: r = LANES(b, (k % 2 ? s : r).b[k / 2])
unpack high dwords of r and t           #: r = W(r.w[2], t.w[2], r.w[3], t.w[3])
r = unpack_high(s, t)                   #: r = Q(s.q[1], t.q[1])
r = s[0]t[0]                            #: r = Q(s.q[0], t.q[0])
r = blend dwords of r u by 6            #: r = W(r.w[0], u.w[1], u.w[2], r.w[3])
a = s                                   #: a = s.q[0]
a = t[0]                                #: a = t.q[0]
r[1] = mem64[q + 8]                     #: r.q[1] = AT(uint64_t, q + 8)
r = mem64[q + 16] x2                    #: r = LANES(q, AT(uint64_t, q + 16))
r = mem32[q + 4] x4                     #: r = LANES(w, AT(uint32_t, q + 4))
emms

q = p                                   #:
WORDS(STORE_WORD)                       #:
VECTORS(STORE_VECTOR)                   #:
free trace
q -= p                                  #:
UNPARK
assign outputreg 0 to q
leave                                   #: return q
