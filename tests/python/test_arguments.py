import array

import numpy as np
import pytest

import unpoint


@pytest.fixture(scope="module")
def kernels(cpp):
    return cpp("""#include <complex>
        typedef float float3 __attribute__((ext_vector_type(3)));
        struct Body { char tag; double mass; float at[2]; };
        struct Odd { unsigned low : 3; int high : 9; union { int whole; float real; }; bool on; };
        #define I unpoint_global_id(0)
        UNPOINT_KERNEL void number(int *y) { y[I] = I + 1; }
        UNPOINT_KERNEL void both(int *a, int *b) { a[I] += 1; b[I] *= 10; }
        UNPOINT_KERNEL void shift(int *to, const int *from, int n) { for (int i = 0; i < n; i++) to[i] = from[i]; }
        UNPOINT_KERNEL void optional(int *y, int *x) { *y = x ? *x : -1; }
        UNPOINT_KERNEL void length(unsigned *y, const float *x) { *y = UNPOINT_LENGTH(x); }
        UNPOINT_KERNEL void move(Body *bodies, Body by) { bodies[I].at[1] += by.at[0] * by.mass + by.tag; }
        UNPOINT_KERNEL void odd(int *y, Odd o) { y[0] = o.low, y[1] = o.high, y[2] = o.whole, y[3] = o.on; }
        UNPOINT_KERNEL void last(float *y, const float3 *v, float3 w) { y[I] = v[I].z * w.y; }
        UNPOINT_KERNEL void turn(std::complex<float> *z, std::complex<float> by) { z[I] *= by; }
        UNPOINT_KERNEL void small(long *y, unsigned char a, long b, bool c, _Float16 d, __bf16 e) {
          *y = a + b + c + long(d) + long(e);
        }
        UNPOINT_KERNEL void shape(unsigned *y) {
          for (int n = 0; n < 3; n++) __atomic_fetch_max(y + n, unpoint_global_id(n) + 1, __ATOMIC_RELAXED);
        }""")


def test_device_and_host_arrays(saxpy):
    y, x = unpoint.zeros(1002), np.arange(1002, dtype="f4")
    saxpy(y, x, 0.5, threads=1001)
    saxpy(a=2, x=unpoint.asarray(x), y=y, threads=1001)
    assert np.array_equal(y, [*2.5 * x[:1001], 0])


@pytest.mark.parametrize(
    "pick", [lambda a: a[::2, 1], lambda a: a.T, lambda a: a[::-1], lambda a: a[1:3, 2:], lambda a: a[2, 3, ...]]
)
def test_any_strides(kernels, pick):
    whole, wanted = np.zeros((4, 6), "i4"), np.zeros((4, 6), "i4")
    kernels.number(pick(whole), threads=pick(whole).size)
    pick(wanted)[...] = np.arange(1, pick(wanted).size + 1).reshape(pick(wanted).shape)
    assert np.array_equal(whole, wanted)


@pytest.mark.parametrize("place", [np.asarray, unpoint.asarray])
def test_overlaps(kernels, place):
    a = place(np.arange(4, dtype="i4"))
    kernels.both(a, a, threads=4)
    assert np.array_equal(a, [10, 20, 30, 40])
    kernels.shift(a[1:], a, 3, threads=1)
    assert np.array_equal(a, [10] * 4)


def test_strided_overlaps(kernels):
    a = np.arange(6, dtype="i4")
    kernels.both(a[::2], a[::2], threads=3)
    kernels.both(a[::2], a[1::2], threads=3)
    assert a.tolist() == [11, 10, 31, 30, 51, 50]
    with pytest.raises(ValueError, match="overlap"):
        kernels.both(a[::2], a[::3], threads=2)


def test_other_memory(kernels):
    numbers, raw = array.array("i", [0, 0]), bytearray(4)
    kernels.number(numbers, threads=2)
    kernels.number(raw, threads=1)
    assert (numbers.tolist(), raw) == ([1, 2], b"\1\0\0\0")
    kernels.optional(numbers, [7], threads=1)
    kernels.optional(raw, None, threads=1)
    assert (numbers[0], raw) == (7, b"\xff" * 4)


def test_read_only(kernels):
    frozen, y = np.broadcast_to(np.int32(5), 3), np.zeros(1, "i4")
    kernels.optional(y, frozen, threads=1)
    assert y[0] == 5
    for output in (frozen, [0, 0], bytes(4)):
        with pytest.raises(ValueError, match="writes 'y', but that is read-only"):
            kernels.number(output, threads=1)


@pytest.mark.parametrize("place", [np.asarray, unpoint.asarray])
def test_empty(kernels, place):
    kernels.number(place(np.zeros(0, "i4")), threads=0)
    y = np.ones(1, "u4")
    kernels.length(y, place(np.zeros((3, 0), "f4")), threads=1)
    assert y[0] == 0


@pytest.mark.parametrize("dtype", ["f8", "i4", "u1", ">f4", "O", "c8", "f2", "U1"])
def test_wrong_element(saxpy, dtype):
    with pytest.raises(TypeError, match=r"'x' is const float \*"):
        saxpy(np.zeros(4, "f4"), np.zeros(4, dtype), 1, threads=1)


def test_wrong_arguments(saxpy):
    y = np.zeros(4, "f4")
    for arguments in [
        (y, y),
        (y, y, 1, 2),
        (y, 1.0, 1),
        (y, "x", 1),
        (y, y, "1"),
        (y, y, y),
        (y, y, None),
        (y, object(), 1),
    ]:
        with pytest.raises(TypeError):
            saxpy(*arguments, threads=1)
    for sizes in [{}, {"threads": 1.5}, {"threads": 1, "grid": 1}, {"threads": 1, "b": 2}]:
        with pytest.raises(TypeError):
            saxpy(y, y, 1, **sizes)
    for sizes in [{"threads": -1}, {"threads": 1 << 32}, {"threads": (1, 1, 1, 1)}, {"grid": 1, "block": 0}]:
        with pytest.raises(ValueError, match="takes one to three"):
            saxpy(y, y, 1, **sizes)


def test_numbers(kernels):
    y = np.zeros(1, "i8")
    kernels.small(y, np.int64(255), -(1 << 40), True, 3, 4.0, threads=1)
    assert y[0] == 263 - (1 << 40)
    for wrong in [(256, 0, True), (-1, 0, True), (0, 1 << 63, True), (0, 0, 2)]:
        with pytest.raises(OverflowError, match="cannot hold"):
            kernels.small(y, *wrong, 0, 0, threads=1)
    with pytest.raises(TypeError, match="'b' takes an integer"):
        kernels.small(y, 0, 1.0, True, 0, 0, threads=1)


def test_structs(kernels):
    bodies = np.zeros(2, kernels.move.dtype("bodies"))
    packed = np.array((3, [4, 0], 1), [("mass", "f4"), ("at", "f4", 2), ("tag", "i8")])
    for by in ({"tag": 1, "mass": 3, "at": (4, 0)}, (1, 3, [4, 0]), packed, packed[()]):
        kernels.move(bodies, by, threads=2)
    assert bodies["at"].tolist() == [[0, 52]] * 2
    with pytest.raises(TypeError, match="lacks the member 'at'"):
        kernels.move(bodies, {"tag": 1, "mass": 3}, threads=2)
    with pytest.raises(TypeError, match="no member 'weight'"):
        kernels.move(bodies, {"weight": 1}, threads=2)
    with pytest.raises(TypeError, match="'bodies' is Body"):
        kernels.move(np.zeros(24, [("tag", "i1"), ("mass", "f8"), ("at", "f4", 2)]), packed, threads=2)


def test_bit_fields_and_unions(kernels):
    y = np.zeros(4, "i4")
    kernels.odd(y, {"low": 5, "high": -200, "real": 1, "on": True}, threads=1)
    assert y.tolist() == [5, -200, 0x3F800000, 1]
    with pytest.raises(TypeError, match="share a union"):
        kernels.odd(y, {"low": 5, "high": 0, "real": 1, "whole": 1, "on": True}, threads=1)


def test_vectors(kernels):
    y, z = np.zeros(3, "f4"), np.array([1 + 2j], "c8")
    kernels.last(y, np.arange(12, dtype="f4").reshape(3, 4), (0, 2, 0), threads=3)
    kernels.turn(z, 1j, threads=1)
    assert (y.tolist(), z[0]) == ([4, 12, 20], -2 + 1j)
    for shape in ((4, 3), (2, 4, 3)):
        with pytest.raises(TypeError, match="16 bytes"):
            kernels.last(y, np.zeros(shape, "f4"), (0, 2, 0), threads=3)


def test_bfloats_in_a_struct(cpp):
    kernel = cpp("struct S { __bf16 a, b[1]; }; UNPOINT_KERNEL void k(float *y, S s) { y[0] = s.a, y[1] = *s.b; }").k
    y = np.zeros(2, "f4")
    kernel(y, {"a": 2, "b": [-0.75]}, threads=1)
    assert y.tolist() == [2, -0.75]
    kernel(y, {"a": 1 + 2**-8 + 2**-30, "b": np.array([0x4000], "u2")}, threads=1)
    assert y.tolist() == [1 + 2**-7, 2]
    with pytest.raises(OverflowError):
        kernel(y, {"a": 3.4e38, "b": [0]}, threads=1)


def test_constant_variables(cuda):
    kernel = cuda("__constant__ float weights[2]; __global__ void k(float *y) { *y = weights[1]; }").k
    y = np.zeros(1, "f4")
    kernel(y, np.array([1, 2], "f4"), threads=1)
    assert y[0] == 2
    with pytest.raises(TypeError, match=r"float\[2\].*int32"):
        kernel(y, np.array([1, 2], "i4"), threads=1)
    kernel(y, [3, 4], threads=1)
    assert y[0] == 4
    kernel = cuda("struct P { int n; float a; }; __constant__ P ps[2]; __global__ void k(float *y) { *y = ps[1].a; }").k
    kernel(y, np.array([(1, 2), (3, 5)], kernel.dtype("ps").base), threads=1)
    assert y[0] == 5


def test_unions_and_bfloats(cpp):
    kernel = cpp("union U { float f; int i; }; UNPOINT_KERNEL void k(U *u, const __bf16 *b) { u->f = *b; }").k
    u = np.zeros(1, "f4")
    kernel(u, [2.5], threads=1)
    assert u[0] == 2.5
    with pytest.raises(TypeError, match="float64"):
        kernel(np.zeros(1), [2.5], threads=1)


@pytest.mark.parametrize(
    ("sizes", "threads"),
    [
        ({"threads": (70, 3)}, [70, 3, 1]),
        ({"grid": 2}, [128, 1, 1]),
        ({"grid": (1, 1, 3), "block": (4, 2)}, [4, 2, 3]),
        ({"threads": 5, "block": (2, 2)}, [5, 1, 1]),
    ],
)
def test_grids(kernels, sizes, threads):
    y = np.zeros(3, "u4")
    kernels.shape(y, **sizes)
    assert y.tolist() == threads


def test_cuda(cuda):
    module = cuda("""#include <cuda_fp16.h>
        __constant__ float table[2];
        __global__ void flip(__half *y, __half by) {
          extern __shared__ float row[];
          row[threadIdx.x] = float(y[threadIdx.x]);
          __syncthreads();
          y[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x] * float(by) + table[1];
        }""")
    y = np.arange(4, dtype="f2")
    module.flip(y, 0.5, table=np.array([0, 10], "f4"), grid=1, block=4, shared=16)
    assert y.tolist() == [11.5, 11, 10.5, 10]


def test_textures(root):
    module = unpoint.load(root / "examples/resize.cpp")
    picture = np.random.default_rng(1).integers(0, 256, (4, 6, 3), "u1")
    small = np.zeros((2, 3, 4), "f4")
    module.resize(picture, small, threads=(3, 2))
    assert np.allclose(small[..., :3], picture.reshape(2, 2, 3, 2, 3).mean((1, 3)) / 255, atol=0.01)
    assert np.allclose(small[..., 3], 1)
    with pytest.raises(TypeError, match="float64"):
        module.resize(picture / 255, small, threads=(3, 2))


def test_opencl_handles():
    module = unpoint.load(
        language="opencl",
        source="""kernel void k(global int *y, read_only image2d_t t, sampler_t s, local int *room) {
          room[3] = read_imagei(t, s, (float2)(1.75f, 0.25f)).x;
          barrier(CLK_LOCAL_MEM_FENCE);
          *y = room[3];
        }""",
    )
    y = np.zeros(1, "i4")
    module.k(y, unpoint.asarray(np.array([[1, -2], [3, 4]], "i4")), "repeat", 16, threads=1)
    assert y[0] == -2
