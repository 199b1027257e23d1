import shutil

import numpy as np
import pytest

import unpoint


@pytest.fixture(scope="module")
def module(cpp):
    return cpp("""struct Vec { float x, y, z; };
        struct Row { int cells[300]; };
        static int combine(int a, int b, int c) { return 10000 * a + 100 * b + c; }
        namespace n { template <class T> T mix(T a, T b, T t) { return a + (b - a) * t; } }
        inline Vec scaled(Vec v, bool flips, const float *k) {
          const float s = flips ? -*k : *k;
          return {s * v.x, s * v.y, s * v.z};
        }
        bool is_odd(char c) { return c & 1; }
        Row fill(int n) { Row row{}; row.cells[299] = n; return row; }
        void count(unsigned char bin, int *counts) { __atomic_fetch_add(counts + bin, 1, __ATOMIC_RELAXED); }
        float half(const float &x) { return x / 2; }
        void push(Vec &v, const Vec &by, const float (&t)[2]) { v.x += by.x * t[0], v.z += by.z * t[1]; }
        void add(float &a, float b) { a += b; }
        int *address(int *p) { return p; }""")


def test_broadcasting(module):
    combine, random = unpoint.vectorize(module, "combine"), np.random.default_rng(2)
    for _ in range(25):
        shape = random.integers(1, 4, 5)
        shapes = [np.where(random.random(5) < 0.5, shape, 1)[random.integers(0, 3) :] for _ in range(3)]
        a, b, c = (random.integers(0, 100, own, "i4") for own in shapes)
        assert np.array_equal(combine(a, b, c), 10000 * a + 100 * b + c)
    assert combine(1, 2, c=3) == 10203
    assert combine([[1], [2]], 0, [3, 4]).tolist() == [[10003, 10004], [20003, 20004]]
    assert combine(np.zeros((0, 1), "i4"), np.zeros(3, "i4"), 1).shape == (0, 3)
    with pytest.raises(ValueError, match="broadcast"):
        combine(np.zeros(2, "i4"), np.zeros(3, "i4"), 1)
    with pytest.raises(TypeError, match="float64"):
        combine(np.zeros(2), 1, 1)
    with pytest.raises(TypeError, match="float64"):
        combine([np.zeros(2)], 1, 1)


def test_types(module):
    vectors = np.arange(6, dtype="f4").reshape(2, 3)
    result = unpoint.vectorize(module, "scaled")(vectors, np.array([[False], [True]]), [2])
    assert result["z"].tolist() == [[4, 10], [-4, -10]]
    assert unpoint.vectorize(module, "is_odd")(np.arange(5, dtype="i1")).tolist() == [False, True, False, True, False]
    assert unpoint.vectorize(module, "fill")([4, 5])["cells"][:, 299].tolist() == [4, 5]
    counts = np.zeros(3, "i4")
    assert unpoint.vectorize(module, "count")([2, 0, 2], counts) is None
    assert counts.tolist() == [1, 0, 2]
    with pytest.raises(unpoint.CompileError, match="returns an address"):
        unpoint.vectorize(module, "address")


def test_references(module):
    half, push = unpoint.vectorize(module, "half"), unpoint.vectorize(module, "push")
    vectors = np.arange(6, dtype="f4").reshape(2, 3)
    assert half(vectors).tolist() == (vectors / 2).tolist()
    assert (half(3), half([1, 5]).tolist()) == (1.5, [0.5, 2.5])
    push(vectors, {"x": 1, "y": 0, "z": 2}, [[10, 100], [20, 200]])
    assert vectors.tolist() == [[10, 1, 202], [23, 4, 405]]
    push(vectors[0], (1, 1, 1), (1, 2))
    assert vectors[0].tolist() == [11, 1, 204]
    with pytest.raises(ValueError, match="cannot be broadcast"):
        push(vectors[0], vectors, (1, 2))
    with pytest.raises(TypeError, match="may be written"):
        push((1, 2, 3), vectors, (1, 2))


@pytest.mark.parametrize("place", [np.asarray, unpoint.asarray])
def test_inputs_that_overlap_an_output(module, place):
    add, numbers = unpoint.vectorize(module, "add"), place(np.arange(1000, dtype="f4"))
    add(numbers[1:], numbers[:-1])
    add(numbers, numbers[1:2])
    assert np.asarray(numbers).tolist() == [1, *range(2, 2000, 2)]


def test_gradient(module):
    mix = unpoint.vectorize(module, "mix<float>")
    a, t = unpoint.asarray([[1], [2]], "f4"), unpoint.asarray([0.25, 0.5, 1], "f4")
    with unpoint.Tape() as tape:
        result = mix(a, 10, t)
    d_a, d_t = tape.gradient(result, [a, t])
    assert (d_a.numpy().tolist(), d_t.numpy().tolist()) == ([[1.25], [1.25]], [17, 17, 17])


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", "static float less(float a, float b) { return a - b; }"),
        ("cuda", "__device__ __forceinline__ float less(float a, float b) { return a - b; }"),
        ("opencl", "float less(float a, float b) { return a - b; }"),
        ("rust", "#![no_std]\npub fn less(a: f32, b: f32) -> f32 { a - b }"),
        ("rust", "#![no_std]\npub fn less(a: &f32, b: &f32) -> f32 { a - b }"),
        ("llvm", "define float @less(float %a, float %b) {\n  %c = fsub float %a, %b\n  ret float %c\n}"),
    ],
)
def test_each_language(language, source):
    if language == "rust" and not shutil.which("rustc"):
        pytest.skip("needs rustc")
    less = unpoint.vectorize(unpoint.load(source=source, language=language), "less")
    assert less(np.array([5, 7], "f4"), 1).tolist() == [4, 6]
