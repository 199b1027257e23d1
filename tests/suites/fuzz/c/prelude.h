// The start of every generated program in C or C++, after the definitions of UNIT and WORKGROUP_SIZE.
#include <stdarg.h>
#include <stdbool.h>

#define SCALAR(name, type)                                                                                             \
  typedef type __attribute__((may_alias)) name;                                                                        \
  typedef type __attribute__((may_alias, aligned(1))) any_##name
SCALAR(u8, unsigned char);
SCALAR(i8, signed char);
SCALAR(u16, unsigned short);
SCALAR(i16, short);
SCALAR(u32, unsigned);
SCALAR(i32, int);
SCALAR(u64, unsigned long);
SCALAR(f32, float);
SCALAR(uptr, __UINTPTR_TYPE__);
#define VECTOR(type, lanes) typedef type __attribute__((vector_size(sizeof(type) * lanes), may_alias, aligned(1))) type##x##lanes
VECTOR(u8, 4);
VECTOR(u8, 16);
VECTOR(u16, 2);
VECTOR(u16, 8);
VECTOR(u32, 4);
VECTOR(u64, 2);
typedef UNIT *P;
typedef const UNIT *C;

#define ALIGNED __attribute__((aligned(sizeof(UNIT) > 4 ? 8 : 4)))
#define WORKGROUP static __attribute__((section(".workgroup"), aligned(8)))
#define NOINLINE __attribute__((noinline))
#ifdef __cplusplus
#define EXTERN extern "C"
#else
#define EXTERN
#define thread_local _Thread_local
#endif

EXTERN u32 unpoint_global_id(u32), unpoint_local_id(u32), unpoint_group_id(u32);
EXTERN void unpoint_barrier(void);

struct View { u32 word; P data; };
struct Node { struct Node *next; P data; };
struct Record { u8 byte; u16 half; u32 low : 5; i32 high : 19; struct View inner; u16 grid[2][3]; u64 wide; UNIT cells[24 / sizeof(UNIT)]; };
union Mixed { u8 bytes[24]; u16 halves[12]; u32 words[6]; u64 longs[3]; };
struct __attribute__((packed, may_alias)) Overlay { u8 tag; u32 word; u32 few : 3; i32 many : 14; u32 rest : 7; u64 wide; };

static void synchronize(void) { unpoint_barrier(); }
static u32 fold(u64 x) { return (u32)x ^ (u32)(x >> 32) * 5; }

static float _Complex complex_of(u32 x) {
  float _Complex z;
  __real__ z = x & 255, __imag__ z = x >> 20;
  return z;
}

static P blend(P p, P q, u32 choice) {
  uptr mask = -(uptr)(choice & 1);
  return (P)(((uptr)p & mask) | ((uptr)q & ~mask));
}

static P by_halves(P p) {
  union { P pointer; u32 halves[2]; } from = {p}, to;
  to.halves[1] = from.halves[1], to.halves[0] = from.halves[0];
  return to.pointer;
}

static P by_bytes(P p) {
  P copy;
  for (u32 n = 0; n < sizeof p; n++) ((u8 *)&copy)[n] = ((u8 *)&p)[n];
  return copy;
}

// Each of these returns its argument, an address, which is below 2^48.
static uptr through_double(uptr x) {
  volatile double number = x;
  return number;
}

static uptr through_floats(uptr x) {
  volatile float low = (u32)x & 0xffffff, high = (u32)(x >> 24);
  return (uptr)(u32)high << 24 | (u32)low;
}

static uptr through_text(uptr x) {
  char text[13] = "", *at = text + 12;
  for (; x; x >>= 4) *--at = "0123456789abcdef"[x & 15];
  for (; *at; at++) x = x << 4 | (*at <= '9' ? *at - '0' : *at - 'a' + 10);
  return x;
}

static uptr through_branches(uptr x) {
  volatile uptr copy = 0;
  for (uptr bit = 1; bit <= x; bit <<= 1)
    if (x & bit) copy = copy | bit;
  return copy;
}

static uptr through_counting(uptr x) {
  uptr copy = 0;
  for (u32 shift = 0; x >> shift; shift += 2)
    while ((copy ^ x) >> shift & 3) copy += (uptr)1 << shift;
  return copy;
}

static uptr through_lookup(uptr x) {
  static const u8 inverse[4] = {3, 2, 1, 0};
  uptr copy = 0;
  for (u32 shift = 0; x >> shift; shift += 2) copy |= (uptr)inverse[~x >> shift & 3] << shift;
  return copy;
}

#define FILL(array, count, seed) for (u32 n = 0; n < (count); n++) (array)[n] = ((seed) + n) * 0x9e3779b97f4a7c15u >> 7
#define DIGEST(sum, array, count) for (u32 n = 0; n < (count); n++) (sum) = (sum) * 31 + fold((array)[n])
