"""OpenCL's maths functions, each with its error bound for `float` and a reference of higher precision."""

import cmath
import ctypes
import ctypes.util
import math
from collections.abc import Callable
from dataclasses import dataclass

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
EXACT, ROUNDED = 0, 0.5


@dataclass(frozen=True)
class Function:
    name: str
    allowed: float  # in ulp, by the OpenCL C specification
    reference: Callable[..., float]
    operands: str = "x"  # x, y and z are floats, and n is an integer
    expression: str = ""  # if it is not a plain call. It may store into the float `second` and the integer `count`
    floor: float = 0  # a smaller result is judged by the ulp of this one
    signs_zeros: bool = True  # whether the sign of a zero result is specified

    def call(self, name: str = "") -> str:
        return self.expression or f"{name or self.name}({', '.join(self.operands)})"


def libm(name: str, arity: int = 1) -> Callable[..., float]:
    """The C library's function. Unlike Python's own, it answers at poles and outside its domain."""
    return ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_double] * arity)((name, LIBM))


def standard(allowed: float, names: str, operands: str = "x") -> list[Function]:
    return [Function(name, allowed, libm(name, len(operands)), operands) for name in names.split()]


def over_pi(allowed: float, name: str, operands: str = "x") -> Function:
    angle = libm(name, len(operands))
    return Function(f"{name}pi", allowed, lambda *row: angle(*row) / math.pi, operands)


power, sqrt, floor, remainder = libm("pow", 2), libm("sqrt"), libm("floor"), libm("remainder", 2)


def fraction(x: float) -> float:
    return math.copysign(0, x) if math.isinf(x) or x == 0 else x - floor(x)


def divide(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


def sinpi(x: float) -> float:
    turn = remainder(x, 2)
    if abs(turn) in (0, 1):
        return math.copysign(0, x)
    return math.sin(math.pi * math.copysign(min(abs(turn), 1 - abs(turn)), turn))


def cospi(x: float) -> float:
    return sinpi(0.5 - abs(remainder(x, 2)))


def powr(x: float, y: float) -> float:
    undefined = x < 0 or (y == 0 and x in (0, math.inf)) or (x == 1 and math.isinf(y))
    return math.nan if undefined or math.isnan(x) or math.isnan(y) else power(abs(x), y)


def rootn(x: float, n: float) -> float:
    if n == 0 or (x < 0 and n % 2 == 0):
        return math.nan
    # With the whole powers of two set aside, the rounding of 1 / n hardly counts.
    fraction, exponent = math.frexp(abs(x))
    whole, rest = divmod(exponent, int(n))
    root = power(math.ldexp(fraction, rest), 1 / n) * power(2, whole)
    return math.copysign(root, x) if n % 2 else root


def by_magnitude(name: str, sign: int) -> Function:
    tie = libm(f"f{name}", 2)

    def reference(x: float, y: float) -> float:
        return x if sign * abs(x) > sign * abs(y) else y if sign * abs(y) > sign * abs(x) else tie(x, y)

    return Function(f"{name}mag", EXACT, reference, "xy", signs_zeros=False)


def quotient_bits(x: float, y: float) -> float:
    """The three lowest bits of the magnitude of `remquo`'s quotient."""
    quotient = ctypes.c_int()
    LIBM.remquo(ctypes.c_double(x), ctypes.c_double(y), ctypes.byref(quotient))
    return abs(quotient.value) % 8


FUNCTIONS = [
    *standard(EXACT, "ceil floor trunc round rint fabs logb"),
    *standard(EXACT, "copysign fmod remainder", "xy"),
    *(Function(name, EXACT, libm(name, 2), "xy", signs_zeros=False) for name in ["fmin", "fmax"]),
    by_magnitude("max", 1),
    by_magnitude("min", -1),
    Function("modf", EXACT, lambda x: math.modf(x)[0], expression="modf(x, &second)"),
    Function("modf.whole", EXACT, lambda x: math.modf(x)[1], expression="(modf(x, &second), second)"),
    Function("frexp", EXACT, lambda x: math.frexp(x)[0], expression="frexp(x, &count)"),
    Function("frexp.exponent", EXACT, lambda x: math.frexp(x)[1], expression="(frexp(x, &count), count)"),
    Function("remquo", EXACT, remainder, "xy", "remquo(x, y, &count)"),
    Function("remquo.quotient", EXACT, quotient_bits, "xy", "(remquo(x, y, &count), abs(count) % 8)"),
    Function("ilogb", EXACT, lambda x: libm("logb")(x) if x and math.isfinite(x) else 0,
             expression="x != 0 && isfinite(x) ? ilogb(x) : 0"),
    *standard(ROUNDED, "fdim", "xy"),
    *standard(ROUNDED, "fma", "xyz"),
    Function("ldexp", ROUNDED, lambda x, n: x * 2**n, "xn"),
    # It stays below 1, where rounding would reach it.
    Function("fract", 1, fraction, expression="fract(x, &second)"),
    Function("divide", 2.5, divide, "xy", "x / y"),
    *standard(2, "cbrt log1p"),
    Function("rsqrt", 2, lambda x: divide(1, sqrt(x))),
    Function("degrees", 2, math.degrees),
    Function("radians", 2, math.radians),
    *standard(3, "exp exp2 exp10 expm1 log log2 log10 sqrt"),
    *standard(4, "sin cos asin acos sinh cosh asinh acosh"),
    Function("sincos", 4, libm("sin"), expression="sincos(x, &second)"),
    Function("sincos.cosine", 4, libm("cos"), expression="(sincos(x, &second), second)"),
    Function("sinpi", 4, sinpi),
    Function("cospi", 4, cospi),
    *standard(4, "hypot", "xy"),
    *standard(5, "tan atan tanh atanh"),
    *(over_pi(5, name) for name in ["asin", "acos", "atan"]),
    *standard(6, "atan2", "xy"),
    over_pi(6, "atan2", "xy"),
    Function("tanpi", 6, lambda x: divide(sinpi(x), cospi(x))),
    *standard(16, "erf erfc tgamma"),
    *standard(16, "pow", "xy"),
    Function("pown", 16, power, "xn"),
    Function("powr", 16, powr, "xy"),
    Function("rootn", 16, rootn, "xn"),
    # The specification sets no bound. Near the zeros of this function only the absolute error is small.
    Function("lgamma", 16, libm("lgamma"), floor=1),
    Function("lgamma_r", 16, libm("lgamma"), expression="lgamma_r(x, &count)", floor=1),
]  # fmt: skip

# Its result depends on the format.
NEXT_FLOAT = Function("nextafter", EXACT, ctypes.CFUNCTYPE(*[ctypes.c_float] * 3)(("nextafterf", LIBM)), "xy")


def on_complex(name: str, expression: str, reference: Callable[[complex], complex]) -> Function:
    """The complex `w` is `x + iy`. One number stands for both parts of the result."""

    def blend(x: float, y: float) -> float:
        result = reference(complex(x, y))
        return result.real + result.imag / 4

    setup = f"_Complex float w = __builtin_complex(x, y); w = {expression};"
    return Function(name, 16, blend, "xy", f"({{ {setup} crealf(w) + cimagf(w) / 4; }})", floor=2)


IN_CMATH = "sqrt exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"
COMPLEX_FUNCTIONS = [
    *(on_complex(name, f"c{name}f(w)", getattr(cmath, name)) for name in IN_CMATH.split()),
    on_complex("abs", "cabsf(w)", abs),
    on_complex("arg", "cargf(w)", cmath.phase),
    on_complex("pow", "cpowf(w, w)", lambda w: w**w),
    on_complex("multiply", "w * (w + I)", lambda w: w * (w + 1j)),
    on_complex("divide", "(w + 3) / w", lambda w: (w + 3) / w),
]
