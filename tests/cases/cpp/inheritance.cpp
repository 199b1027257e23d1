// Multiple and virtual inheritance, virtual destructors, and pointers to members.
#include "../case.h"

struct Base {
  uint32_t *log;
  explicit Base(uint32_t *to) : log(to) {}
  virtual ~Base() { log[0] += 1; }
  virtual uint32_t step(uint32_t x) const { return x + 1; }
  virtual uint32_t twice(uint32_t x) const { return step(step(x)); }
  uint32_t plain(uint32_t x) const { return x ^ log[0]; }
};
struct Left : virtual Base {
  uint32_t factor = 3;
  explicit Left(uint32_t *to) : Base(to) {}
  uint32_t step(uint32_t x) const override { return x * factor; }
};
struct Right : virtual Base {
  explicit Right(uint32_t *to) : Base(to) {}
  ~Right() override { log[0] *= 5; }
  uint32_t twice(uint32_t x) const override { return step(x) << 1; }
};
struct Both final : Left, Right {
  explicit Both(uint32_t *to) : Base(to), Left(to), Right(to) {}
};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  Base base(out);
  Left left(out);
  Right right(out);
  Both both(out);
  const Base *objects[] = {&base, &left, &right, &both};
  uint32_t (Base::*const members[])(uint32_t) const = {&Base::step, &Base::twice, &Base::plain};
  for (int i = 1; i < 5; i++) out[i] = objects[in[i] & 3]->twice(in[0]) + (objects[in[i] >> 30]->*members[in[i] % 3])(in[5]);
}
