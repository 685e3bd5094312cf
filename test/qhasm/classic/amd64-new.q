# The new dialect on amd64: every family of AVX forms, with all registers in use.
# After `#:` stands the same step in C; if nothing follows, the statement is its own C.

#: enum { BYTES = 32 };
@define VECTOR reg256
@define LOAD_VECTOR(x) x = mem256[q + 0];\
  q += 32
@define STORE_VECTOR(x) mem256[q + 0] = x;\
  q += 32
@define p input_0
@define trace input_1
@include "amd64-state.q"
stack1024 buffer

constant eight:
const128 1 2 3 4
const128 5 6 7 8
#: static const vector eight = {.w = {1, 2, 3, 4, 5, 6, 7, 8}}; vector buffer[4];

enter tour
q = input_6
S64 = q                                 #: S64.q[0] = seventh
PARK
q = p                                   #:
WORDS(LOAD_WORD)                        #:
VECTORS(LOAD_VECTOR)                    #:
assign 7 to a
assign ymm9 to u

# Memory
q = p + 1024                            #:
e = 64                                  #:
a = S64                                 #: a = S64.q[0]
a += mem64[q + 8]                       #: a += AT(uint64_t, q + 8)
r = s                                   #:
S256 = t                                #:
r = S256                                #:
r = mem256[q - 7]                       #: r = GET(32, q - 7)
r = mem256[eight]                       #: r = eight
r aligned= mem256[q + 32 + e]           #: r = GET(32, q + 96)
mem256[q + 201] = s                     #: PUT(32, q + 201, s)
new buffer
mem256[&buffer + 32] = u                #: buffer[1] = u
r = mem128[&buffer + 48],0              #: r = Q(buffer[1].q[2], buffer[1].q[3])
mem128[q + 240] = t                     #: PUT(16, q + 240, t)
r = S64,S64,S64,S64                     #: r = LANES(q, S64.q[0])
r = mem64[q + 8],mem64[q + 8],mem64[q + 8],mem64[q + 8]         #: r = LANES(q, AT(uint64_t, q + 8))
r = 8x mem32[q + 4]                     #: r = LANES(w, AT(uint32_t, q + 4))
r = mem128[q + 16] x2                   #: r = LANES(q, GET(16, q + 16).q[k % 2])
r[1] = mem128[q + 48]                   #: r.q[2] = AT(uint64_t, q + 48); r.q[3] = AT(uint64_t, q + 56)

# Integers
r = s ^ t                               #: r = LANES(q, s.q[k] ^ t.q[k])
r &= mem256[&buffer + 32]               #: r = LANES(q, r.q[k] & buffer[1].q[k])
r = s | S256                            #: r = LANES(q, s.q[k] | S256.q[k])
4x r = s + t                            #: r = LANES(q, s.q[k] + t.q[k])
8x r += mem256[eight]                   #: r = LANES(w, r.w[k] + eight.w[k])
8x r = s << 7                           #: r = LANES(w, s.w[k] << 7)
4x r unsigned>>= 9                      #: r = LANES(q, r.q[k] >> 9)
16x r = t unsigned>> 3                  #: r = LANES(h, t.h[k] >> 3)
2x,0 r = s << 4                         #: r = Q(s.q[0] << 4, s.q[1] << 4)
1x,0 r = s ^ t                          #: r = Q(s.q[0] ^ t.q[0], s.q[1] ^ t.q[1])
1x,0 r ^= u                             #: r = Q(r.q[0] ^ u.q[0], r.q[1] ^ u.q[1])

# Permutations
r = shuffle bytes of s by t             #: r = LANES(b, t.b[k] & 128 ? 0 : s.b[(k & 16) | (t.b[k] & 15)])
2x 16x r = t[s]                         #: r = LANES(b, s.b[k] & 128 ? 0 : t.b[(k & 16) | (s.b[k] & 15)])
r = unpack high dwords of s and t       #: r = W(s.w[2], t.w[2], s.w[3], t.w[3], s.w[6], t.w[6], s.w[7], t.w[7])
r[0,1,2,3] = s[1,0,2,2]                 #: r = Q(s.q[1], s.q[0], s.q[2], s.q[2])
r = s[3,0,1,1]                          #: r = Q(s.q[3], s.q[0], s.q[1], s.q[1])
r[0,1,2,3] = s[2,3],t[0,1]              #: r = Q(s.q[2], s.q[3], t.q[0], t.q[1])
r[0,1,2,3] = s[1]t[0]s[2]t[3]           #: r = Q(s.q[1], t.q[0], s.q[2], t.q[3])
4x r = s if u<0 else t                  #: r = LANES(q, u.sq[k] < 0 ? s.q[k] : t.q[k])

# Floating point
s = (4x double)(4x int32)mem128[q + 0]  #: s = LANES(d, AT(int32_t, q + 4 * k))
t = (4x double)(4x int32)mem128[q + 16] #: t = LANES(d, AT(int32_t, q + 16 + 4 * k))
r = (4x int32)(4x double)s,0,0,0,0      #: r = GET(16, q)
u = 8x mem32[eight]                     #: u = LANES(w, 1)
8x u <<= 30                             #: u = LANES(w, 1u << 30)
4x r = approx s * u                     #: r = LANES(d, s.d[k] * u.d[k])
4x t approx+= r                         #: t = LANES(d, t.d[k] + r.d[k])
4x r = approx t - s                     #: r = LANES(d, t.d[k] - s.d[k])
4x r approx+= s * t                     #: r = LANES(d, fma(s.d[k], t.d[k], r.d[k]))
4x r approx-= t * u                     #: r = LANES(d, fma(-t.d[k], u.d[k], r.d[k]))
4x r = round(t)                         #: r = LANES(d, nearbyint(t.d[k]))
4x r = floor(t)                         #: r = LANES(d, floor(t.d[k]))
4x r = ceil(t)                          #: r = LANES(d, ceil(t.d[k]))
4x r = trunc(t)                         #: r = LANES(d, trunc(t.d[k]))
r[0,1,2,3] approx= s[0]-t[0],s[1]+t[1],s[2]-t[2],s[3]+t[3]
#: r = LANES(d, k % 2 ? s.d[k] + t.d[k] : s.d[k] - t.d[k])
r[0,1,2,3] = s[0]approx+s[1],t[0]approx+t[1],s[2]approx+s[3],t[2]approx+t[3]
#: r = D(s.d[0] + s.d[1], t.d[0] + t.d[1], s.d[2] + s.d[3], t.d[2] + t.d[3])

q = p                                   #:
WORDS(STORE_WORD)                       #:
VECTORS(STORE_VECTOR)                   #:
vzeroupper
free trace
q -= p                                  #:
UNPARK
return q                                #: return q
