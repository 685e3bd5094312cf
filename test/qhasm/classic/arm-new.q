# The new dialect on ARM: every family of integer and NEON forms, with all registers in use.
# After `#:` stands the same step in C; if nothing follows, the statement is its own C.

@include "arm-state.q"
@define p input_0
@define trace input_1
stack32 saved4
stack32 saved5
stack32 saved6
stack32 saved7
stack32 saved8
stack32 saved9
stack32 saved10
stack32 saved11
stack32 saved12
stack32 saved14

constant numbers:
const32 7
const128 1 2 3 0x44
#: static const uint32_t numbers[] = {7, 1, 2, 3, 0x44};

qpushenter tour
q = input_6
S32 = q                                 #: S32.w[0] = seventh
saved4 = caller_r4
saved5 = caller_r5
saved6 = caller_r6
saved7 = caller_r7
saved8 = caller_r8
saved9 = caller_r9
saved10 = caller_r10
saved11 = caller_r11
saved12 = caller_r12
saved14 = caller_r14
q = p                                   #:
WORDS(LOAD_WORD)                        #:
VECTORS(LOAD_VECTOR)                    #:

# Moves and shifts
a = S32                                 #: a = S32.w[0]
a = b                                   #:
a = -b                                  #:
a = ~b                                  #:
a = ~(b << 3)                           #:
a = 0x12345678                          #:
a = -5                                  #:
q = numbers                             #: q = (uintptr_t)numbers
a = mem32[q + 16]                       #: a = AT(uint32_t, q + 16)
a = (b unsigned>> 7)                    #: a = b >> 7
a = (b signed>> 7)                      #: a = (int32_t)b >> 7
a = (b >>> 0)                           #: a = b
a = b >>> 9                             #: a = ROR32(b, 9)
e = c & 31                              #:
a = (b << e)                            #:
a >>>= e                                #: a = ROR32(a, e)
a <<= 2                                 #:
a signed>>= 3                           #: a = (int32_t)a >> 3
a unsigned>>= 1                         #: a >>= 1
a = b[3]b[2]b[1]b[0]                    #: a = __builtin_bswap32(b)

# Arithmetic and logic
a = b + c                               #:
a = b - 12                              #:
a = b ^ (c >>> 25)                      #: a = b ^ ROR32(c, 25)
a = b & 0xff00                          #:
a = b | (c << e)                        #:
a += (c unsigned>> 26)                  #: a += c >> 26
a -= d                                  #:
a ^= 1                                  #:
a &= (c signed>> 4)                     #: a &= (int32_t)c >> 4
a |= b                                  #:
a = b & ~c                              #:
a = b & ~(c << 1)                       #:
carry? a = b + c                        #: a = wide = (uint64_t)b + c
carry? a += d + carry                   #: a = wide = (uint64_t)a + d + (wide >> 32)
a = b + (c << 2) + carry                #: a = b + (c << 2) + (wide >> 32)
carry? a = b - c                        #: a = wide = (uint64_t)b - c
carry? a -= d - carry                   #: a = wide = (uint64_t)a - d - (wide >> 63)
a = b - 0 - carry                       #: a = b - (wide >> 63)

# Conditions
=? a = b & 1                            #: a = b & 1; flag = a == 0
a = 9 if =                              #: if (flag) a = 9
signed<? b - c                          #: flag = (int32_t)b < (int32_t)c
a += d if signed<                       #: if (flag) a += d
=? b + 1                                #: flag = b + 1 == 0
a ^= c if =                             #: if (flag) a ^= c
e = 3                                   #:
again:                                  #:
unsigned>? unsigned<? a - b
goto below if unsigned<                 #: if (a < b) goto below
a = (a >>> 5)                           #: a = ROR32(a, 5)
below:                                  #:
a += c                                  #:
=? e -= 1                               #: e -= 1
goto again if !=                        #: if (e) goto again
nop

# Memory
q = p + 512                             #:
e = 8                                   #:
a = mem8[q]                             #: a = AT(uint8_t, q)
a = mem16[q + 6]                        #: a = AT(uint16_t, q + 6)
a = mem32[q - 3]                        #: a = AT(uint32_t, q - 3)
a = mem32[q + e]                        #: a = AT(uint32_t, q + e)
a = mem32[q + (e << 2)]                 #: a = AT(uint32_t, q + 32)
a = mem32[q + (e unsigned>> 1)]         #: a = AT(uint32_t, q + 4)
mem8[q + e] = b                         #: AT(uint8_t, q + e) = b
mem16[q - 2] = c                        #: AT(uint16_t, q - 2) = c
mem32[q + 20] = d                       #: AT(uint32_t, q + 20) = d
a = mem16[q]; q -= 2                    #: a = AT(uint16_t, q); q -= 2
mem8[q] = a; q += 42                    #: AT(uint8_t, q) = a; q += 42
assign r4 r5 to a e = mem64[q + 8]      #: a = AT(uint32_t, q + 8); e = AT(uint32_t, q + 12)
assign r4 r5 to a e; S64 = a e          #: S64 = W(a, e)
assign r4 r5 to a e = mem64[q]; q += 8  #: a = AT(uint32_t, q); e = AT(uint32_t, q + 4); q += 8
assign r4 r5 to a e; mem64[q] = a e; q += 8     #: AT(uint32_t, q) = a; AT(uint32_t, q + 4) = e; q += 8
a = mem32[&S64 + 4]                     #: a = S64.w[1]
mem32[&S64] = b                         #: S64.w[0] = b
assign r4 r5 to a e = S64               #: a = S64.w[0]; e = S64.w[1]
assign r4 r5 r7 to a e d = mem96[q]; q += 12    #: old = GET(12, q); a = old.w[0]; e = old.w[1]; d = old.w[2]; q += 12
mem128[q] = a e d c                     #: old = W(a, e, d, c); PUT(16, q, old)

# NEON: whole registers
r = s                                   #:
r = ~s                                  #: r = LANES(q, ~s.q[k])
r = s ^ t                               #: r = LANES(q, s.q[k] ^ t.q[k])
r = s & ~t                              #: r = LANES(q, s.q[k] & ~t.q[k])
r |= ~u                                 #: r = LANES(q, r.q[k] | ~u.q[k])
r = (r & s) | (~r & t)                  #: r = LANES(q, (r.q[k] & s.q[k]) | (~r.q[k] & t.q[k]))
r = (s & u) | (~s & r)                  #: r = LANES(q, (s.q[k] & u.q[k]) | (~s.q[k] & r.q[k]))
r = (t & r) | (~t & s)                  #: r = LANES(q, (t.q[k] & r.q[k]) | (~t.q[k] & s.q[k]))
4x r &= 0x03ffffff                      #: r = LANES(w, r.w[k] & 0x03ffffff)
4x r |= 0x01000000                      #: r = LANES(w, r.w[k] | 0x01000000)
2x r = s + t                            #: r = LANES(q, s.q[k] + t.q[k])
4x r -= u                               #: r = LANES(w, r.w[k] - u.w[k])
4x r = -s                               #: r = LANES(w, -s.w[k])
2x r = s signed>> 26                    #: r = LANES(q, s.sq[k] >> 26)
4x r <<= 7                              #: r = LANES(w, r.w[k] << 7)
4x r insert= s >> 25                    #: r = LANES(w, (r.w[k] & ~127u) | s.w[k] >> 25)
2x r unsigned>>= 3                      #: r = LANES(q, r.q[k] >> 3)
4x r = s * t                            #: r = LANES(w, s.w[k] * t.w[k])
4x r = t unsigned>> 27                  #: r = LANES(w, t.w[k] >> 27)
r = s[0] << r[0],s[1] << r[1],r[2,3]    #: r = W(s.w[0] << r.w[0], s.w[1] << r.w[1], r.w[2], r.w[3])
4x r = 5                                #: r = LANES(w, 5)
4x r = s << r                           #: r = LANES(w, s.w[k] << 5)
2x r = 0xffffffff                       #: r = LANES(q, 0xffffffff)
4x r = ~0xff                            #: r = LANES(w, ~0xffu)
r = 3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3     #: r = LANES(b, 3)
4x r = b                                #: r = LANES(w, b)
r = c,c,c,c                             #: r = LANES(w, c)
r = b,b,r[2,3]                          #: r.w[0] = r.w[1] = b
r = r[0,1],d,d                          #: r.w[2] = r.w[3] = d
r = r[0,1],1,1                          #: r.w[2] = r.w[3] = 1
r = 0xff,r[1]                           #: r.q[0] = 0xff
r = r[0],0                              #: r.q[1] = 0
r = c,r[1,2,3]                          #: r.w[0] = c

# Widening, narrowing and halves
r[0,1] = s[0] signed* t[2]; r[2,3] = s[1] signed* t[3]          #: r = LANES(q, (int64_t)s.sw[k] * t.sw[k + 2])
r[0,1] += s[2] unsigned* u[0]; r[2,3] += s[3] unsigned* u[1]    #: r = LANES(q, r.q[k] + (uint64_t)s.w[k + 2] * u.w[k])
r[0,1] = s[2] << 6; r[2,3] = s[3] << 6                          #: r = LANES(q, (uint64_t)s.w[k + 2] << 6)
r[2] = t[0,1] unsigned>> 14; r[3] = t[2,3] unsigned>> 14        #: r.w[2] = t.q[0] >> 14; r.w[3] = t.q[1] >> 14
r = s[1] + t[0],r[1]                    #: r.q[0] = s.q[1] + t.q[0]
r = r[0],s[0] - t[1]                    #: r.q[1] = s.q[0] - t.q[1]
r = s[0] signed>> 25,r[1]               #: r.q[0] = s.sq[0] >> 25
r = r[0],s[1] << 26                     #: r.q[1] = s.q[1] << 26
r[0,1] = r[0,1]; r[2] = s[2] * t[2]; r[3] = s[3] * t[3]         #: r.w[2] = s.w[2] * t.w[2]; r.w[3] = s.w[3] * t.w[3]
r[0] = s[0] * t[0]; r[1] = s[1] * t[1]; r[2,3] = r[2,3]         #: r.w[0] = s.w[0] * t.w[0]; r.w[1] = s.w[1] * t.w[1]
2x r[0] = s[1] unsigned>> 3             #: r.w[0] = s.w[2] >> 3; r.w[1] = s.w[3] >> 3
r[1] ^= t[0]                            #: r.q[1] ^= t.q[0]

# Permutations
r = s[2,3]r[2,3]                        #: r.q[0] = s.q[1]
r = r[0]t[0]                            #: r.q[1] = t.q[0]
r = s[1,2,3]t[0]                        #: r = W(s.w[1], s.w[2], s.w[3], t.w[0])
r = s[2,3]t[0,1]                        #: r = Q(s.q[1], t.q[0])
r = s[3]t[0,1,2]                        #: r = W(s.w[3], t.w[0], t.w[1], t.w[2])
r = s[1]t[2]r[2,3]                      #: r.w[0] = s.w[1]; r.w[1] = t.w[2]
r = r[0,1]s[3]t[0]                      #: r.w[2] = s.w[3]; r.w[3] = t.w[0]
r = r[1,0]                              #: r = Q(r.q[1], r.q[0])
r = s[1]s[0]s[3]s[2]                    #: r = LANES(w, s.w[k ^ 1])
r = r[0,1]r[3]r[2]                      #: r = W(r.w[0], r.w[1], r.w[3], r.w[2])
r = s[1]s[0]s[3]s[2]s[5]s[4]s[7]s[6]    #: r = LANES(h, s.h[k ^ 1])
r = s[1,0,3,2,5,4,7,6,9,8,11,10,13,12,15,14]    #: r = LANES(b, s.b[k ^ 1])
r = s[3,2,1,0,7,6,5,4,11,10,9,8,15,14,13,12]    #: r = LANES(b, s.b[k ^ 3])
r = s[7,6,5,4,3,2,1,0,15,14,13,12,11,10,9,8]    #: r = LANES(b, s.b[k ^ 7])
r[0,1,2,3] = r[0]r[2]r[1]r[3]           #: r = W(r.w[0], r.w[2], r.w[1], r.w[3])
r = r[0,4,2,6,1,5,3,7]                  #: r = LANES(h, r.h[(k & 2) | (k & 1) << 2 | (k >> 2 & 1)])
r = r[0,8,2,10,4,12,6,14,1,9,3,11,5,13,7,15]    #: r = LANES(b, r.b[(k & 6) | (k & 1) << 3 | (k >> 3 & 1)])
r = 7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7     #: r = LANES(b, 7)
r &= t                                  #: r = LANES(q, r.q[k] & t.q[k])
r = s[r[0,1,2,3,4,5,6,7]]r[8,9,10,11,12,13,14,15]       #: r = LANES(b, k < 8 ? s.b[r.b[k]] : r.b[k])
r = r[0,1,2,3,4,5,6,7]s[8+r[8,9,10,11,12,13,14,15]]     #: r = LANES(b, k / 8 == 1 ? s.b[8 + r.b[k]] : r.b[k])
s t = s[0]t[0]s[1]t[1]                  #: old = s; s.q[1] = t.q[0]; t.q[0] = old.q[1]
s t = s[0]t[1]t[0]s[1]                  #: old = s; s.q[1] = t.q[1]; t.q[1] = old.q[1]
s t = t[0]s[1]s[0]t[1]                  #: old = s; s.q[0] = t.q[0]; t.q[0] = old.q[0]
#: #define PAIR(...) do { vector z = W(__VA_ARGS__); s = z; t = Q(z.q[2], z.q[3]); } while (0)
s t = s[0]t[0]s[2]t[2]s[1]t[1]s[3]t[3]  #: PAIR(s.w[0], t.w[0], s.w[2], t.w[2], s.w[1], t.w[1], s.w[3], t.w[3])
s t = s[0]t[0]s[2]s[3]s[1]t[1]t[2]t[3]  #: PAIR(s.w[0], t.w[0], s.w[2], s.w[3], s.w[1], t.w[1], t.w[2], t.w[3])
s t = s[0]s[1]s[2]t[2]t[0]t[1]s[3]t[3]  #: PAIR(s.w[0], s.w[1], s.w[2], t.w[2], t.w[0], t.w[1], s.w[3], t.w[3])
s[0,1,2,3] t[0,1,2,3] = s[0]t[0]s[1]t[1] s[2]t[2]s[3]t[3]
#: PAIR(s.w[0], t.w[0], s.w[1], t.w[1], s.w[2], t.w[2], s.w[3], t.w[3])
s[0,1,2,3] t[0,1,2,3] = s[0,2]t[1,3] s[1,3]t[0,2]
#: PAIR(s.w[0], s.w[2], t.w[0], t.w[2], s.w[1], s.w[3], t.w[1], t.w[3])

# NEON and memory
q = p + 1024                            #:
e = 32                                  #:
r aligned= mem128[q]; q += 16           #: r = GET(16, q); q += 16
r = mem128[q]; q += e                   #: r = GET(16, q); q += e
mem128[q] aligned= s                    #: PUT(16, q, s)
r = mem64[q]r[1]; q += 8                #: r.q[0] = AT(uint64_t, q); q += 8
r aligned= r[0]mem64[q]                 #: r.q[1] = AT(uint64_t, q)
mem64[q] = t[1]; q += 8                 #: AT(uint64_t, q) = t.q[1]; q += 8
new S128
S128 = s[0]S128[1]                      #: S128.q[0] = s.q[0]
S128 = S128[0]t[1]                      #: S128.q[1] = t.q[1]
r = S128[0]r[1]                         #: r.q[0] = S128.q[0]
r = r[0]S128[1]                         #: r.q[1] = S128.q[1]
S64 = u[1]                              #: S64.q[0] = u.q[1]
r[0] = S64                              #: r.q[0] = S64.q[0]
q = &S128                               #: q = (uintptr_t)&S128
r aligned= mem128[q]                    #: r = GET(16, q)
push r s t u                            #: vector pushed[] = {r, s, t, u}
pop u t s r                             #: u = pushed[0]; t = pushed[1]; s = pushed[2]; r = pushed[3]

q = p                                   #:
WORDS(STORE_WORD)                       #:
VECTORS(STORE_VECTOR)                   #:
free trace
caller_r4 = saved4
caller_r5 = saved5
caller_r6 = saved6
caller_r7 = saved7
caller_r8 = saved8
caller_r9 = saved9
caller_r10 = saved10
caller_r11 = saved11
caller_r12 = saved12
caller_r14 = saved14
q -= p                                  #:
qpopreturn q                            #: return q
