from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import unpoint

RANDOM = np.random.default_rng(3)
SOURCE = """#include <cmath>
#include <cstdio>
#include <unpoint/texture.hpp>
#define I unpoint_global_id(0)
using namespace unpoint;
struct Wave { int order; float height, phase; };
UNPOINT_KERNEL void bend(float *y, const float *x, float a) { y[I] = std::sin(a * x[I]); }
UNPOINT_KERNEL void times(float *y, const float *x) { y[I] *= x[I]; }
UNPOINT_KERNEL void clear(float *y) { y[I] = 2; }
UNPOINT_KERNEL void gather(float *y, const float *x, const int *from) { y[I] += x[from[I]] * x[from[I]]; }
UNPOINT_KERNEL void wave(float *y, Wave w) { y[I] = w.height * std::sin(w.order * y[I] + w.phase); }
UNPOINT_KERNEL void say(float *y) { std::printf("once\\n"); y[I] *= y[I]; }
UNPOINT_KERNEL void remember(float *y) { static UNPOINT_DISPATCH float last; std::swap(last, *y); }
UNPOINT_KERNEL void look(float *y, const float *at, const texture2d<float> &t, const sampler &s) {
  const auto texel = t.sample(s, {at[2 * I], at[2 * I + 1]}, 0.25f);
  y[I] = texel[0] * texel[2] + texel[3];
}"""


@pytest.fixture(scope="module")
def kernels(cpp):
    return cpp(SOURCE)


def check(program, *inputs):
    """Against central differences, by every float of the inputs."""
    arrays = [unpoint.asarray(one) for one in inputs]
    with unpoint.Tape() as tape:
        output = program(*arrays)
    seeds = RANDOM.uniform(0.5, 1, output.shape)
    tape.gradient(output, arrays)  # must leave the tape as it was
    for index, gradient in enumerate(tape.gradient(output, arrays, seeds)):
        for place in np.ndindex(inputs[index].shape):
            sums = []
            for step in (1 / 512, -1 / 512):
                moved = [one.copy() for one in inputs]
                moved[index][place] += step
                sums.append((program(*map(unpoint.asarray, moved)).numpy() * seeds).sum())
            assert gradient.numpy()[place] == pytest.approx(256 * (sums[0] - sums[1]), rel=0.01, abs=0.002), (
                index,
                place,
            )


def floats(*shape):
    return RANDOM.uniform(0.5, 1.5, shape).astype("f4")


def test_overwritten_buffers(kernels):
    def program(x, a):
        y = unpoint.zeros(6)
        for _ in range(3):
            kernels.bend(y, x, a, threads=6)
            kernels.times(x, y, threads=5)
        kernels.clear(x, threads=2)
        kernels.times(x, x, threads=6)
        return x

    check(program, floats(6), floats())


def test_views_and_assignments(kernels):
    def program(x):
        states = unpoint.zeros((4, 3))
        states[0] = x[1:]
        for step in range(3):
            kernels.bend(states[step + 1], states[step], 1.5, threads=3)
        states[1, 1] = 7
        kernels.gather(states[3], x.copy(), np.array([0, 0, 2], "i4"), threads=3)
        return states[1:]

    check(program, floats(4))


def test_random_programs(kernels):
    for seed in range(6):

        def program(*arrays, seed=seed):
            random = np.random.default_rng(seed)
            for _ in range(8):
                to, source = (arrays[n][: random.integers(2, 4)] for n in random.integers(0, 3, 2))
                choice, threads = random.integers(0, 4), min(len(to), len(source))
                if choice < 2:
                    kernels.bend(to, source, 0.9, threads=threads)
                elif choice == 2:
                    kernels.times(to, source, threads=threads)
                else:
                    to[:threads] = source[:threads]
            return arrays[0]

        check(program, floats(3), floats(3), floats(3))


def test_struct_value(kernels):
    y, w = unpoint.asarray([0.5], "f4"), unpoint.asarray(np.array((2, 3, 0.25), kernels.wave.dtype("w")))
    with unpoint.Tape() as tape:
        kernels.wave(y, w, threads=1)
    assert tape.gradient(y, w).item() == pytest.approx((0, np.sin(1.25), 3 * np.cos(1.25)), rel=1e-3)


def test_textures(cpp):
    def program(fine, coarse, at):
        y = unpoint.zeros(3)
        kernels.look(y, at, [fine, coarse], "linear,mipmap_linear,repeat", threads=3)
        return y

    # A device's filter has only eight bits, so the differences can follow only the shader's own.
    kernels = cpp(SOURCE, flags=["--features=none"])
    check(program, floats(2, 4, 3), floats(1, 2, 3), np.array([[0.2, 0.4], [0.7, 0.9], [-0.3, 0.1]], "f4"))


def test_prints_once(kernels, capsys):
    y = unpoint.asarray([3], "f4")
    with unpoint.Tape() as tape:
        kernels.say(y, threads=1)
    assert float(tape.gradient(y, y)) == 6
    assert capsys.readouterr().out == "once\n"


def test_what_it_cannot_follow(kernels):
    y = unpoint.zeros(1)
    with unpoint.Tape() as tape:
        with pytest.raises(unpoint.UsageError, match="device array"):
            kernels.clear(np.zeros(1, "f4"), threads=1)
        with pytest.raises(unpoint.UsageError, match="shared static"):
            kernels.remember(y, threads=1)
        with pytest.raises(TypeError, match="cannot follow"):
            kernels.wave(y, {"order": 1, "height": y, "phase": 0}, threads=1)
        with pytest.raises(TypeError, match="cannot follow"):
            y[...] = [y[0]]
        as_bytes = y.view("u1").copy().view("f4")
    with pytest.raises(unpoint.UsageError, match="written as uint8"):
        tape.gradient(as_bytes, y)
    with pytest.raises(unpoint.UsageError, match="has not recorded"):
        tape.gradient(unpoint.zeros(1), y)
    with pytest.raises(TypeError, match="hold floats"):
        tape.gradient(y, unpoint.zeros(1, "i4"))


DETOURS = """
    __global__ void hide(unsigned *bits, const float *x) { *bits = __float_as_uint(2 * *x); }
    __global__ void relay(unsigned *to, const unsigned *from) { *to = *from; }
    __global__ void show(float *y, const unsigned *bits) { *y = 3 * __uint_as_float(*bits); }
    __global__ void largest(int *index, const float *x) { *index = x[1] > x[0]; }
    __global__ void pick(float *y, const float *x, const int *index) { *y = x[*index] * (*index + 2); }
    __global__ void leave(float **block, const float *x) { *block = new float(2 * *x); }
    __global__ void fetch(float *y, float **block) { *y = **block; }
    __global__ void move(void *to, const void *from) { memcpy(to, from, 4); }
    __global__ void shorten(unsigned short *top, const float *x) { *top = __float_as_uint(*x) >> 16; }
    __global__ void widen(float *y, const unsigned short *top, float *x) { *y = __uint_as_float(*top << 16) + *x; }
    __global__ void jitter(float *y, unsigned *state) {
      *y *= __uint_as_float(*state >> 9 | 0x3f800000);
      *state += 1 << 30;
    }
    __global__ void compact(float *y, int *count, const float *x) {
      if (x[threadIdx.x] > 0) y[atomicAdd(count, 1)] = x[threadIdx.x];
    }
    __global__ void note(float *y, int *list, const float *x) {
      if (x[threadIdx.x] > 0) list[1 + atomicAdd(list, 1)] = threadIdx.x;
      y[threadIdx.x] = 2 * x[threadIdx.x];
    }"""


def test_floats_among_integers(cuda):
    kernels, x, y = cuda(DETOURS), unpoint.asarray([1, 5], "f4"), unpoint.zeros(1)
    bits, copy, index = unpoint.zeros(1, "u4"), unpoint.zeros(1, "u4"), unpoint.zeros(1, "i4")
    with unpoint.Tape() as tape:
        kernels.hide(bits, x, threads=1)
        kernels.relay(copy, bits, threads=1)
        kernels.show(y, copy, threads=1)
    with pytest.raises(unpoint.UsageError, match="written as uint32"):
        tape.gradient(y, x)
    with unpoint.Tape() as tape:
        kernels.largest(index, x, threads=1)
        kernels.pick(y, x, index, threads=1)
    assert tape.gradient(y, x).numpy().tolist() == [0, 3]


def test_floats_from_bits(cuda):
    kernels, x, y, top = cuda(DETOURS), unpoint.asarray([1], "f4"), unpoint.zeros(1), unpoint.zeros(1, "u2")
    with unpoint.Tape() as tape:
        kernels.shorten(top, x, threads=1)
        kernels.widen(y, top, x, threads=1)
    with pytest.raises(unpoint.CompileError, match="put together from the bits"):
        tape.gradient(y, x)
    state = unpoint.asarray([1 << 31], "u4")
    with unpoint.Tape() as tape:
        kernels.jitter(x, state, threads=1)
        kernels.jitter(x, state, threads=1)
    assert float(tape.gradient(x, x)) == 1.5 * 1.75


def test_unions(cpp):
    kernel = cpp("""union Pair { struct { float x, y; }; float both[2]; int bits; };
        UNPOINT_KERNEL void k(Pair *out, const float *in) { out->x = 3 * *in, out->y = 4 * *in; }""").k
    out, x = unpoint.zeros(1, kernel.dtype("out")), unpoint.zeros(1)
    with unpoint.Tape() as tape:
        kernel(out, x, threads=1)
        copy = out.copy()
    assert float(tape.gradient(copy, x)) == 7
    for seeds in (2, np.float32(2), [2], np.full(1, 2, "f4")):
        assert float(tape.gradient(copy, x, seeds)) == 14


def test_slots_from_atomics(cuda):
    kernels, x, y = cuda(DETOURS), unpoint.asarray([1, -1, 2], "f4"), unpoint.zeros(3)
    with unpoint.Tape() as tape:
        kernels.compact(y, unpoint.zeros(1, "i4"), x, threads=3)
    with pytest.raises(unpoint.CompileError, match="order of atomic operations"):
        tape.gradient(y, x)
    with unpoint.Tape() as tape:
        kernels.note(y, unpoint.zeros(4, "i4"), x, threads=3)
    assert tape.gradient(y, x).numpy().tolist() == [2, 2, 2]


def test_blocks_of_one_launch(cpp):
    kernel = cpp("""#include <list>
        UNPOINT_KERNEL void k(float *y, int n) {
          std::list<float> items(n, *y);
          for (float item : items) *y += item;
        }""").k
    y = unpoint.zeros(1)
    with unpoint.Tape() as tape:
        kernel(y, 3, threads=1)
    assert float(tape.gradient(y, y)) == 4


def test_floats_on_the_heap(cuda):
    kernels, x, block = cuda(DETOURS), unpoint.zeros(1), unpoint.zeros(1, "u8")
    with pytest.raises(unpoint.UsageError, match="on the heap"), unpoint.Tape():
        kernels.leave(block, x, threads=1)
        kernels.fetch(x, block, threads=1)


def test_floats_of_no_type(cuda):
    kernels, x, y = cuda(DETOURS), unpoint.asarray([1, 5], "f4"), unpoint.zeros(1)
    with unpoint.Tape() as tape:
        kernels.move(y, x, threads=1)
    with pytest.raises(unpoint.CompileError, match="'to' has no derivative"):
        tape.gradient(y, x)


def test_views_on_the_host(kernels):
    y = unpoint.asarray([3], "f4")
    view = np.asarray(y)
    with unpoint.Tape() as tape:
        kernels.times(y, y, threads=1)
        kernels.times(y, y, threads=1)
    assert (view[0], float(tape.gradient(y, y))) == (81, 108)
    with pytest.raises(unpoint.UsageError, match="through a view"), unpoint.Tape():
        kernels.times(y, y, threads=1)
        view[0] = 1


def test_an_input_from_another_thread(kernels):
    y, x = unpoint.asarray([1], "f4"), unpoint.asarray([2], "f4")
    with unpoint.Tape() as tape, ThreadPoolExecutor() as pool:
        kernels.times(y, x, threads=1)
        pool.submit(x.__setitem__, 0, 5).result()
        kernels.times(y, x, threads=1)
    assert float(tape.gradient(y, y)) == 10


def test_simulation(run_python):
    result = run_python("examples/python/springs.py")
    assert (result.returncode, result.stderr) == (0, "")
    rows = np.array([line.split()[-2:] for line in result.stdout.splitlines()[1:]], float)
    assert rows.shape == (4, 2)
    assert np.allclose(rows[:, 0], rows[:, 1], rtol=0.01)
