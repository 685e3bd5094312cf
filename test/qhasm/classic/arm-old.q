# The old dialect on ARM, and the spellings that only its files have. After `#:` stands the same step in C.

@include "arm-state.q"
int32 p
int32 trace
int32 unused2
int32 unused3
stack32 unused4
stack32 unused5
stack32 seventh
int32 result

enter tour
input p
input trace
input unused2
input unused3
input unused4
input unused5
input seventh
output result
q = p                                   #:
WORDS(LOAD_WORD)                        #:
VECTORS(LOAD_VECTOR)                    #:

a = seventh                             #:
q = p + 512                             #:
a = *(uint32 *) (q + 12)                #: a = AT(uint32_t, q + 12)
*(uint32 *) (q + 24) = b                #: AT(uint32_t, q + 24) = b
a = *(uint32 *) q; q += 4               #: a = AT(uint32_t, q); q += 4
*(uint32 *) q = c; q += 4               #: AT(uint32_t, q) = c; q += 4
a = *(uint8 *) q; q += 1                #: a = AT(uint8_t, q); q += 1
*(uint8 *) q = d; q += 7                #: AT(uint8_t, q) = d; q += 7
e = 4                                   #:
rounds:                                 #:
  a = b + c                             #:
  d ^= (a >>> 25)                       #: d ^= ROR32(a, 25)
  b += (d >>> 0)                        #: b += d
  unsigned>? e -= 1                     #: e -= 1
goto rounds if unsigned>                #: if (e > 0) goto rounds

S128 bot = s bot                        #: S128.q[0] = s.q[0]
S128 top = t top                        #: S128.q[1] = t.q[1]
r top = S128 bot                        #: r.q[1] = S128.q[0]
r bot = S128 top                        #: r.q[0] = S128.q[1]
r bot = mem64[q]                        #: r.q[0] = AT(uint64_t, q)
s >=< t                                 #: old = s; s = t; t = old
bigendian
mem4x32[q] = u                          #: old = LANES(w, __builtin_bswap32(u.w[k])); PUT(16, q, old)
littleendian

q = p                                   #:
WORDS(STORE_WORD)                       #:
VECTORS(STORE_VECTOR)                   #:
free trace
result = q - p
leave                                   #: return q - p
