// Every kind of type has the size, alignment and offsets that it has on the host.
#include "../case.h"

#include <atomic>
#include <cfenv>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <csetjmp>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <cwchar>
#include <fcntl.h>
#include <limits>
#include <mutex>
#include <new>
#include <optional>
#include <pthread.h>
#include <sys/stat.h>
#include <tuple>
#include <variant>

template <int N> struct Bytes { char c[N]; };
template <class T, int N> using Lanes = T __attribute__((ext_vector_type(N)));
template <class T> struct After { char c; T member; };
struct Bits { char a; int b : 3; int : 0; long c : 40; short d : 9; };
struct WideBits { char a; __int128 b : 100; unsigned _BitInt(70) c : 66; char d : 200; };
struct Unnamed { char a; long : 5; char b; };
struct [[gnu::packed]] Packed { char a; long b; int c : 17; };
struct [[gnu::ms_struct]] Microsoft { char a : 2; int b : 3; char c; };
#pragma pack(push, 2)
struct PackedByTwo { char a; double b; int c : 20, d : 20; };
#pragma pack(pop)
struct [[gnu::aligned]] Largest { char c; };
struct Empty {};
struct OnEmpty : Empty { int n; };
struct TwiceEmpty : Empty { Empty again; int n; };
struct Overlapping { [[no_unique_address]] Empty none; int n; };
struct Tailed { Tailed(); long n; char c; };
struct InTail : Tailed { char d; };
struct Virtual { virtual void f(); char c; };
struct Diamond : virtual Virtual, virtual OnEmpty { char d; };
enum Small { small };
enum Large { large = 1L << 40 };
enum [[gnu::packed]] Tight { tight = 300 };

#define OF(...) sizeof(__VA_ARGS__) << 16 | alignof(__VA_ARGS__) << 8 | (sizeof(After<__VA_ARGS__>) - sizeof(__VA_ARGS__))
#define ATOMIC(N) OF(_Atomic(Bytes<N>)), OF(std::atomic<Bytes<N>>), __atomic_always_lock_free(N, 0)
static const uint32_t facts[] = {
    OF(bool), OF(short), OF(long), OF(long long), OF(__int128), OF(wchar_t), OF(wint_t), OF(char16_t), OF(char32_t),
    OF(_Float16), OF(__bf16), OF(double), OF(long double), OF(void *), OF(std::nullptr_t), OF(std::max_align_t),
    OF(_BitInt(7)), OF(_BitInt(24)), OF(_BitInt(33)), OF(_BitInt(65)), OF(_BitInt(128)), OF(_BitInt(129)), OF(_BitInt(600)),
    OF(_Complex char), OF(_Complex float), OF(_Complex long double), OF(std::complex<double>),
    OF(Lanes<char, 3>), OF(Lanes<float, 3>), OF(Lanes<short, 5>), OF(Lanes<double, 16>), OF(Lanes<bool, 9>),
    ATOMIC(1), ATOMIC(3), ATOMIC(5), ATOMIC(8), ATOMIC(9), ATOMIC(12), ATOMIC(16), ATOMIC(17),
    OF(_Atomic(long double)), OF(_Atomic(_Complex float)), OF(_Atomic(_Complex double)),
    OF(Bits), OF(WideBits), OF(Unnamed), OF(Packed), OF(Microsoft), OF(PackedByTwo), OF(Largest),
    OF(Empty), OF(OnEmpty), OF(TwiceEmpty), OF(Overlapping), OF(InTail), OF(Virtual), OF(Diamond),
    offsetof(Unnamed, b), offsetof(Microsoft, c), offsetof(TwiceEmpty, again), offsetof(InTail, d),
    OF(Small), OF(Large), OF(Tight), OF(int Virtual::*), OF(void (Virtual::*)()),
    OF(int_fast16_t), OF(int_fast32_t), OF(intmax_t), OF(uintptr_t), OF(float_t), OF(double_t), OF(sig_atomic_t),
    OF(time_t), OF(timespec), OF(tm), OF(off_t), OF(nlink_t), OF(mbstate_t), OF(fpos_t), OF(struct stat), OF(struct flock),
    OF(fenv_t), OF(jmp_buf), OF(siginfo_t), OF(ucontext_t), OF(pthread_attr_t), OF(pthread_rwlock_t), OF(pthread_barrier_t),
    OF(std::mutex), OF(std::optional<long double>), OF(std::variant<char, __int128>), OF(std::tuple<char, Empty, long>),
    __BIGGEST_ALIGNMENT__, __STDCPP_DEFAULT_NEW_ALIGNMENT__, __GCC_DESTRUCTIVE_SIZE, __BYTE_ORDER__, __WORDSIZE,
    CHAR_MAX, WCHAR_MAX, WINT_MAX, LDBL_MANT_DIG, LDBL_MAX_EXP, FLT_EVAL_METHOD, ATOMIC_LLONG_LOCK_FREE,
    std::is_signed_v<std::underlying_type_t<Small>>, std::is_same_v<int64_t, long>, std::is_same_v<intmax_t, long>};

/// Where the code generator, rather than the parser, puts a member and the next element.
template <class T> static uint32_t placed() {
  After<T> pair[2];
  return reinterpret_cast<char *>(&pair[1].member) - reinterpret_cast<char *>(pair);
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  static_assert(std::size(facts) <= 256);
  out[0] = facts[unpoint_global_id(0) % std::size(facts)];
  out[1] = placed<_BitInt(128)>(), out[2] = placed<_BitInt(129)>(), out[3] = placed<long double>();
  out[4] = placed<Lanes<char, 3>>(), out[5] = placed<Lanes<double, 16>>(), out[6] = placed<_Atomic(Bytes<12>)>();
  out[7] = placed<__int128>(), out[8] = placed<WideBits>(), out[9] = placed<Lanes<bool, 9>>();

  // The bits of bit-fields.
  static_assert(sizeof(Bits) == 16);
  Bits bits;
  __builtin_memset(&bits, 0, sizeof bits);
  bits.b = in[0], bits.c = static_cast<long>(in[1]) << 8, bits.d = in[2];
  __builtin_memcpy(out + 12, &bits, sizeof bits);
}
