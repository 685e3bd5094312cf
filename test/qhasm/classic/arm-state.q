# Variables for every ARM register but those of the pointers p, q and trace, and their places in memory.
#: uint32_t a, b, c, d, e, i5, i6, i7, i8, i9, i10, q, flag; uint64_t wide;
#: vector r, s, t, u, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, old, S32, S64, S128;
#: #define WORDS(F) F(a) F(b) F(c) F(d) F(e) F(i5) F(i6) F(i7) F(i8) F(i9) F(i10)
#: #define VECTORS(F) F(r) F(s) F(t) F(u) F(v4) F(v5) F(v6) F(v7) F(v8) F(v9) F(v10) F(v11) F(v12) F(v13) F(v14) F(v15)
#: #define LOAD_WORD(x) x = AT(uint32_t, q); q += 4;
#: #define LOAD_VECTOR(x) x = GET(16, q); q += 16;
#: #define STORE_WORD(x) AT(uint32_t, q) = x; q += 4;
#: #define STORE_VECTOR(x) PUT(16, q, x); q += 16;

@define WORDS(F) F(a);\
  F(b);\
  F(c);\
  F(d);\
  F(e);\
  F(i5);\
  F(i6);\
  F(i7);\
  F(i8);\
  F(i9);\
  F(i10)
@define FOUR(F,w,x,y,z) F(w);\
  F(x);\
  F(y);\
  F(z)
@define VECTORS(F) FOUR(F,r,s,t,u);\
  FOUR(F,v4,v5,v6,v7);\
  FOUR(F,v8,v9,v10,v11);\
  FOUR(F,v12,v13,v14,v15)

@define DECLARE_WORD(x) int32 x
@define DECLARE_VECTOR(x) reg128 x
@define LOAD_WORD(x) x = mem32[q]; q += 4
@define LOAD_VECTOR(x) x = mem128[q]; q += 16
@define STORE_WORD(x) mem32[q] = x; q += 4
@define STORE_VECTOR(x) mem128[q] = x; q += 16

WORDS(DECLARE_WORD)
VECTORS(DECLARE_VECTOR)
int32 q
stack32 S32
stack64 S64
stack128 S128
