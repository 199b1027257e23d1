// Reading numbers from text, with glibc's results.
#pragma once

#include "text.h"

#include <errno.h>

namespace numbers {

/// A string that also ends after `limit` characters.
template <class Char> struct Text {
  const Char *start;
  uint32_t limit = -1;

  uint32_t operator[](uint32_t at) const { return at < limit ? code_of(start[at]) : 0; }
};

/// Lengths count from the start of the text, and are 0 if it holds no number.
struct Extent {
  uint32_t length = 0;  ///< of the longest number
  uint32_t scanned = 0; ///< of what `scanf` takes, which cannot step back from a prefix or an exponent with no digits
};

struct Lead {
  uint32_t end = 0;
  bool is_negative = false;
};

template <class Char> [[gnu::always_inline]] inline Lead read_spaces_and_sign(Text<Char> text) {
  uint32_t at = 0, code;
  while (is_space(code = text[at])) at++;
  return {at + ((code == '-') | (code == '+')), code == '-'};
}

struct Integer : Extent {
  uint64_t value = 0;
};

/// Saturates at the range of 64 bits.
template <class Char> Integer read_integer(Text<Char> text, uint32_t base, bool is_signed) {
  Integer result;
  const Lead lead = read_spaces_and_sign(text);
  uint32_t low = 0, high = 0;
  bool overflows = false;
  const bool may_have_prefix = (base == 0) | (base == 16), is_chosen = base;
  for (uint32_t at = lead.end;; result.scanned = ++at) {
    const uint32_t code = text[at], digit = digit_value(code);
    if (!is_chosen && at == lead.end) base = digit ? 10 : 8;
    if (may_have_prefix & (at == lead.end + 1) & (low == 0) & (lower(code) == 'x')) {
      base = 16;
      continue;
    }
    if (digit >= base) break;
    const uint64_t lower_part = (uint64_t)low * base + digit, upper_part = (uint64_t)high * base + (lower_part >> 32);
    low = lower_part, high = upper_part, overflows |= upper_part >> 32 != 0;
    result.length = at + 1;
  }
  const uint64_t size = (uint64_t)high << 32 | low,
                 greatest = is_signed ? (uint64_t)INT64_MAX + lead.is_negative : UINT64_MAX;
  overflows |= size > greatest;
  if (overflows) errno = ERANGE;
  result.value = overflows ? greatest : lead.is_negative ? -size : size;
  return result;
}

/// An integer of up to `16 * capacity` bits.
template <int capacity> class Binary {
public:
  void multiply_and_add(uint32_t factor, uint32_t carry) {
    for (int at = 0; at < used; at++) carry += limbs[at] * factor, limbs[at] = carry, carry >>= 16;
    limbs[used] = carry, used += carry != 0;
  }

  /// Returns whether something remains.
  bool divide(uint32_t divisor) {
    uint32_t rest = 0;
    for (int at = used; at--;) rest = rest << 16 | limbs[at], limbs[at] = rest / divisor, rest %= divisor;
    used -= !limbs[used - 1];
    return rest;
  }

  int length() const { return used ? 16 * used + 16 - __builtin_clz(limbs[used - 1]) : 0; }
  bool bit(int position) const {
    return (uint32_t)position < 16u * used && limbs[position >> 4] >> (position & 15) & 1;
  }

private:
  uint16_t limbs[capacity + 1];
  int used = 0;
};

struct Format {
  int precision;
  int bias;
};
inline constexpr Format of_float{24, 127}, of_double{53, 1023}, of_extended{64, 16383};

/// No tie between two numbers of the format has more significant digits.
constexpr int deciding_digits(Format format) {
  return (format.bias + format.precision) * 7 / 10 + format.precision / 3 + 3;
}

struct Float : Extent {
  bool is_negative = false;
  uint32_t biased_exponent = 0;
  uint64_t significand = 0; ///< with its leading bit
  uint64_t payload = 0;     ///< of a NaN, from text that `scanf` does not take

  uint32_t float_bits() const { return is_negative << 31 | biased_exponent << 23 | (significand & 0x7fffff); }
  uint64_t double_bits() const {
    return (uint64_t)(is_negative << 11 | biased_exponent) << 52 | significand << 12 >> 12;
  }
  Extended extended_bits() const { return {significand, (uint16_t)(is_negative << 15 | biased_exponent)}; }

  void set_infinite(Format format) {
    biased_exponent = 2 * format.bias + 1, significand = 1ull << (format.precision - 1);
  }
  void make_nan() { significand |= significand >> 1; }
};

/// The bits below a NaN's quiet bit, which are 0 unless the whole text is a number with no sign.
template <class Char> uint64_t read_payload(Text<Char> text, Format format) {
  const Integer number = read_integer(text, 0, false);
  return is_digit(text[0]) & !text[number.length] ? number.value & ((1ull << (format.precision - 2)) - 1) : 0;
}

/// Reads `inf`, `infinity`, `nan` or `nan(...)`.
template <class Char>
[[gnu::always_inline]] inline void read_word(Text<Char> text, uint32_t start, bool is_nan, Format format,
                                             Float &result) {
  uint32_t matched = 0;
  for (uint64_t word = is_nan ? 0x6e616e : 0x7974696e69666e69; word && lower(text[start + matched]) == (word & 0xff);
       word >>= 8)
    matched++;
  if (matched < 3) return;
  result.length = start + (matched == 8 ? 8 : 3);
  result.scanned = (matched == 3) | (matched == 8) ? result.length : 0;
  result.set_infinite(format);
  if (!is_nan) return;
  result.make_nan();
  if (text[start + 3] != '(') return;
  uint32_t end = start + 4, code;
  while (code = text[end], (digit_value(code) < 36) | (code == '_')) end++;
  if (code != ')') return;
  result.length = end + 1;
  result.payload = read_payload<Char>({text.start + start + 4, end - start - 4}, format);
}

/// Rounds `number * 2^twos`. `is_inexact` says that the true value is a little greater.
template <int capacity>
[[gnu::always_inline]] inline void round(const Binary<capacity> &number, int twos, bool is_inexact, Format format,
                                         Float &result) {
  const int length = number.length(), biased = length - 1 + twos + format.bias;
  const int dropped = least(length - format.precision + most(1 - biased, 0), length + 2);
  uint64_t kept = 0;
  bool half = false, quarter = false;
  for (int position = length - 1; position >= least(dropped, 0); position--) {
    const bool bit = number.bit(position);
    kept = position >= dropped ? kept << 1 | bit : kept;
    half |= bit & (position == dropped - 1), quarter |= bit & (position == dropped - 2);
    is_inexact |= bit & (position < dropped - 1);
  }
  const uint64_t leading = 1ull << (format.precision - 1);
  const bool rounds_up = half & (is_inexact | (kept & 1)), carries = rounds_up & (kept == 2 * leading - 1);
  result.significand = carries ? leading : kept + rounds_up;
  result.biased_exponent = result.significand & leading ? most(biased, 1) + carries : 0;
  // A number is tiny if it would be so after rounding to the full precision.
  const bool is_tiny = (biased < 1) & !((result.significand == leading) & quarter);
  const bool overflows = result.biased_exponent > 2u * format.bias;
  if (overflows) result.set_infinite(format);
  if (overflows | (is_tiny & (half | is_inexact))) errno = ERANGE;
}

/// `format` is at most as wide as `widest`.
template <const Format &widest, class Char> Float read_float(Text<Char> text, Format format) {
  Float result;
  const Lead lead = read_spaces_and_sign(text);
  if (const uint32_t first = lower(text[lead.end]); (first == 'i') | (first == 'n')) {
    read_word(text, lead.end, first == 'n', format, result);
    result.is_negative = lead.is_negative & (result.length != 0);
    return result;
  }

  constexpr int most_digits = deciding_digits(widest);
  Binary<(most_digits * 10 / 3 + 2 * widest.precision) / 16 + 4> number;
  uint32_t base = 10, exponent_start = 0;
  int digits = 0, scale = 0, exponent = 0;
  bool has_point = false, has_digit = false, is_inexact = false, exponent_is_negative = false;
  for (uint32_t at = lead.end;; at++) {
    const uint32_t code = text[at], digit = digit_value(code);
    if (exponent_start) {
      if (digit < 10)
        exponent = least<int>(10 * exponent + digit, 100'000'000), result.length = at + 1;
      else if ((at == exponent_start) & ((code == '-') | (code == '+')))
        exponent_is_negative = code == '-';
      else
        break;
    } else if (digit < base) {
      const bool is_kept = digits < (base == 10 ? most_digits : 20);
      if (is_kept) number.multiply_and_add(base, digit);
      digits += is_kept & ((digits | digit) != 0), scale += !is_kept - has_point, is_inexact |= !is_kept & (digit != 0);
      has_digit = true, result.length = at + 1;
    } else if ((code == '.') & !has_point) {
      has_point = true, result.length = has_digit ? at + 1 : result.length;
    } else if ((lower(code) == 'x') & (at == lead.end + 1) & has_digit & !digits & (at + 1 < text.limit)) {
      base = 16, has_digit = false;
      result.scanned = 0;
      continue;
    } else if (has_digit & (lower(code) == (base == 10 ? 'e' : 'p'))) {
      exponent_start = at + 1;
    } else {
      break;
    }
    result.scanned = result.length ? at + 1 : 0;
  }
  result.is_negative = lead.is_negative & (result.length != 0);
  if (!digits) return result;

  exponent = exponent_is_negative ? -exponent : exponent;
  int twos = exponent + (base == 10 ? scale : 4 * scale), fives = base == 10 ? twos : 0;
  // Far beyond the format's range, only the direction matters.
  if (base == 10 && (digits + fives > format.bias * 31 / 100 + 2 ||
                     digits + fives < -(format.bias + format.precision) * 31 / 100 - 1))
    twos = fives > -digits ? 1 << 20 : -(1 << 20), fives = 0;
  // A quotient needs two bits more than the precision.
  int shift = fives < 0 ? most(format.precision + 3 - fives * 2378 / 1024 - number.length(), 0) : 0;
  twos -= shift;
  while (fives > 0 || shift) {
    const int five = least(most(fives, 0), 6), two = least(shift, 15);
    number.multiply_and_add(five_to(five) << two, 0), fives -= five, shift -= two;
  }
  for (; fives < 0; fives += 6) is_inexact |= number.divide(five_to(least(-fives, 6)));
  round(number, twos, is_inexact, format, result);
  return result;
}

} // namespace numbers
