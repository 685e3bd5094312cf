# Variables for every amd64 register but those of the pointers p, q and trace, and their places in memory.
# The including file defines VECTOR, and LOAD_VECTOR and STORE_VECTOR.
#: uint64_t a, b, c, d, e, i5, i6, i7, i8, i9, i10, i11, q, flag; unsigned __int128 wide;
#: vector r, s, t, u, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, S32, S64, S128, S256;
#: #define WORDS(F) F(a) F(b) F(c) F(d) F(e) F(i5) F(i6) F(i7) F(i8) F(i9) F(i10) F(i11)
#: #define VECTORS(F) F(r) F(s) F(t) F(u) F(v4) F(v5) F(v6) F(v7) F(v8) F(v9) F(v10) F(v11) F(v12) F(v13) F(v14) F(v15)
#: #define LOAD_WORD(x) x = AT(uint64_t, q); q += 32;
#: #define STORE_WORD(x) AT(uint64_t, q) = x; q += 32;
#: #define LOAD_VECTOR(x) x = GET(BYTES, q); q += 32;
#: #define STORE_VECTOR(x) PUT(BYTES, q, x); q += 32;

@define FOUR(F,w,x,y,z) F(w);\
  F(x);\
  F(y);\
  F(z)
@define WORDS(F) FOUR(F,a,b,c,d);\
  FOUR(F,e,i5,i6,i7);\
  FOUR(F,i8,i9,i10,i11)
@define VECTORS(F) FOUR(F,r,s,t,u);\
  FOUR(F,v4,v5,v6,v7);\
  FOUR(F,v8,v9,v10,v11);\
  FOUR(F,v12,v13,v14,v15)

@define DECLARE_WORD(x) int64 x
@define DECLARE_VECTOR(x) VECTOR x
@define LOAD_WORD(x) x = mem64[q + 0];\
  q += 32
@define STORE_WORD(x) mem64[q + 0] = x;\
  q += 32

WORDS(DECLARE_WORD)
VECTORS(DECLARE_VECTOR)
int64 q
stack32 S32
stack64 S64
stack128 S128
stack256 S256
stack64 saved11
stack64 saved12
stack64 saved13
stack64 saved14
stack64 saved15
stack64 savedbx
stack64 savedbp

@define PARK saved11 = caller_r11;\
  saved12 = caller_r12;\
  saved13 = caller_r13;\
  saved14 = caller_r14;\
  saved15 = caller_r15;\
  savedbx = caller_rbx;\
  savedbp = caller_rbp
@define UNPARK caller_r11 = saved11;\
  caller_r12 = saved12;\
  caller_r13 = saved13;\
  caller_r14 = saved14;\
  caller_r15 = saved15;\
  caller_rbx = savedbx;\
  caller_rbp = savedbp
