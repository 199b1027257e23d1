// TIMES_8(F, 1) is F(10) to F(17). TIMES_32 adds two digits.
#define TIMES_8(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define TIMES_32(F, n) TIMES_8(F, n##0) TIMES_8(F, n##1) TIMES_8(F, n##2) TIMES_8(F, n##3)
