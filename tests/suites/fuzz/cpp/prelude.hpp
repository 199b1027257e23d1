// Follows the prelude of C in every generated program in C++.
#include <new>

// Leaves a mark when it is made and when it is destroyed, so that their order shows.
class Guard {
  P place;
  u32 mark;

public:
  Guard(P place, u32 mark) : place(place), mark(mark) { *place ^= mark; }
  Guard(const Guard &) = delete;
  ~Guard() { *place = *place * 3u + mark; }
};

// Points into itself, so a copy of its bytes is no copy of it.
template <class T> struct Anchored {
  T held{}, *self = &held;
  Anchored() = default;
  Anchored(const T &held) : held(held) {}
  Anchored(const Anchored &other) : held(*other.self) {}
  Anchored &operator=(const Anchored &other) { return *self = *other.self, *this; }
  ~Anchored() { self = nullptr; }
};

// A reference to any function object.
class Callback {
  void *object;
  void (*call)(void *, u32);

public:
  template <class F> Callback(F &f) : object(&f), call([](void *object, u32 x) { (*static_cast<F *>(object))(x); }) {}
  void operator()(u32 x) const { call(object, x); }
};

// The root of the generated classes.
struct Machine {
  virtual u32 step(u32 x, P p) = 0;
  virtual u32 peek(u32 x, P) { return x + 1; }
  u32 both(u32 x, P p) { return step(peek(x, p), p); }
  virtual ~Machine() = default;
};

// As a first base, it moves the others away from the start of the object.
template <u32 N> struct Ballast {
  u32 weight = N;
  virtual u32 weigh() const { return weight * 7; }
};
