import gc

import numpy as np
import pytest
import torch
from torch.autograd import gradcheck
from torch.utils.checkpoint import checkpoint

import unpoint
import unpoint.torch


@pytest.fixture(scope="module")
def kernels(cuda):
    return cuda("""struct Pair { double a, b; };
        __global__ void layer(double *y, const double *w, const double *x, double gain, int n) {
          double sum = 0;
          for (int k = 0; k < n; k++) sum += w[threadIdx.x * n + k] * x[k];
          y[threadIdx.x] += tanh(gain * sum);
        }
        __global__ void split(double *x, int *signs, double *squares) {
          signs[threadIdx.x] = x[threadIdx.x] < 0;
          squares[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x];
          x[threadIdx.x] = exp(x[threadIdx.x]);
        }
        __device__ Pair polar(Pair p, double turn) { return {p.a * cos(p.b + turn), p.a * sin(p.b + turn)}; }""")


def doubles(*shape):
    return torch.randn(
        shape, dtype=torch.float64, generator=torch.Generator().manual_seed(len(shape)), requires_grad=True
    )


def test_gradcheck(kernels, on_lavapipe):
    layer = unpoint.torch.function(kernels.layer)
    assert gradcheck(
        lambda *tensors: layer(*tensors, 4, threads=3), (doubles(3), doubles(4, 3).t(), doubles(4), doubles())
    )


def test_several_outputs(kernels):
    split, x = unpoint.torch.function(kernels.split), doubles(3)
    before = x.detach().clone()
    grown, signs, squares = split(x, torch.zeros(3, dtype=torch.int32), squares=torch.zeros_like(x), threads=3)
    assert torch.equal(x, before)
    assert torch.allclose(grown, x.exp())
    assert torch.equal(signs, (x < 0).int())
    assert torch.allclose(torch.autograd.grad(squares.sum(), x)[0], 2 * x)
    assert gradcheck(lambda x: split(x, signs, x.clone(), threads=2)[::2], x)


def test_vectorized(kernels, on_lavapipe):
    polar = unpoint.torch.function(unpoint.vectorize(kernels, "polar"))
    assert polar(doubles(3, 2), doubles(2, 1)).shape == (2, 3, 2)
    assert gradcheck(polar, (doubles(3, 2), doubles(2, 1)))


def test_several_launches(saxpy):
    @unpoint.torch.function
    def compound(y, rate):
        for _ in range(3):
            saxpy(y, y, rate, threads=len(y))
        return y

    y, rate = torch.ones(2, requires_grad=True), torch.tensor(1.0, requires_grad=True)
    compound(y, rate).sum().backward()
    assert (y.grad.tolist(), rate.grad.item()) == ([8, 8], 24)


def test_one_tensor_twice(cuda):
    both = unpoint.torch.function(cuda("__global__ void k(float *a, float *b) { *a *= 2; *b *= *a; }").k)
    x = torch.tensor([3.0], requires_grad=True)
    y = both(x, x, threads=1)
    y.backward()
    assert (y.item(), x.grad.item()) == (36, 24)


def test_no_gradient_is_lost_in_silence(saxpy):
    hidden, y = torch.ones(1, requires_grad=True), torch.ones(1, requires_grad=True)
    with pytest.raises(RuntimeError, match="requires grad"):
        unpoint.torch.function(lambda y: saxpy(y, hidden, 1, threads=1))(y)
    with pytest.raises(RuntimeError, match="create_graph"):
        torch.autograd.grad(unpoint.torch.function(saxpy)(y, y, 1, threads=1), y, create_graph=True)


def test_the_backward_pass_frees_the_tape(saxpy):
    def count_tapes():
        return sum(issubclass(type(one), unpoint.Tape) for one in gc.get_objects())

    y = torch.ones(1, requires_grad=True)
    gc.collect()
    before, result = count_tapes(), unpoint.torch.function(saxpy)(y, y, 1, threads=1)
    assert count_tapes() == before + 1
    result.backward()
    assert count_tapes() == before
    checkpoint(lambda y: unpoint.torch.function(saxpy)(y, y, 2, threads=1), y, use_reentrant=False).backward()
    assert y.grad.item() == 5


def test_hooks_that_copy(saxpy):
    batch, a = np.ones(1, "f4"), torch.tensor(2.0, requires_grad=True)
    with torch.autograd.graph.saved_tensors_hooks(torch.clone, lambda saved: saved):
        y = unpoint.torch.function(saxpy)(torch.zeros(1), batch, a, threads=1)
    batch[0] = 10
    y.backward()
    assert a.grad.item() == 1
    with pytest.raises(RuntimeError, match="second time"):
        y.backward()


def test_an_array_that_is_kept_between_calls(saxpy):
    kept, x = unpoint.zeros(1), torch.ones(1, requires_grad=True)

    @unpoint.torch.function
    def write(x):
        kept[...] = 0
        saxpy(kept, x, 2, threads=1)
        return kept

    read = unpoint.torch.function(lambda y: saxpy(y, kept, 3, threads=1))
    for _ in range(2):
        write(x).backward()
    assert x.grad.item() == 4
    with pytest.raises(unpoint.UsageError, match="an earlier call wrote"):
        (read(torch.zeros(1)) + x).backward()
    kept[...] = kept.numpy()
    assert not read(torch.zeros(1)).requires_grad


def test_kept_arrays_that_are_copied_or_cleared(saxpy, cuda):
    scale = cuda("__global__ void k(float *y, float a) { *y *= a; }").k
    pool, x = unpoint.zeros(2), torch.ones(1, requires_grad=True)
    kept, other = pool[:1], unpoint.zeros(1)
    add = unpoint.torch.function(lambda x: saxpy(kept, x, 2, threads=1) or kept)
    for clear in (lambda: scale(kept, 0, threads=1), lambda: np.asarray(kept).fill(7), lambda: kept.__setitem__(0, 5)):
        add(x).backward()
        clear()
    add(x).backward()
    assert x.grad.item() == 8
    saxpy(other, kept, 1, threads=1)
    with torch.no_grad():
        scale(pool[1:], 2, threads=1)
    for array in (kept, kept.copy(), other):
        read = unpoint.torch.function(lambda y, a, array=array: saxpy(y, array, a, threads=1))
        (-read(torch.zeros(1), 0) + x).backward()
        with pytest.raises(unpoint.UsageError, match="an earlier call wrote"):
            read(torch.zeros(1), 1).backward()


def test_kept_zeros_and_values(saxpy):
    kept, other, x = unpoint.zeros(1), unpoint.zeros(1), torch.zeros(1, requires_grad=True)
    unpoint.torch.function(lambda x: saxpy(kept, x, 2, threads=1) or kept)(x)
    saxpy(other, [1], kept[0], threads=1)
    for array in (kept, other):
        with pytest.raises(unpoint.UsageError, match="an earlier call wrote"):
            unpoint.torch.function(lambda y, array=array: saxpy(y, array, 1, threads=1))(torch.zeros(1)).backward()


def test_floats_that_are_kept_as_integers(cuda):
    kernels = cuda("""__global__ void hide(unsigned *bits, const float *x) { *bits = __float_as_uint(2 * *x); }
        __global__ void show(float *y, const unsigned *bits) { *y = __uint_as_float(*bits); }""")
    bits, x = unpoint.zeros(1, "u4"), torch.ones(1, requires_grad=True)
    unpoint.torch.function(lambda x: kernels.hide(bits, x, threads=1) or x)(x)
    y = unpoint.torch.function(lambda y: kernels.show(y, bits, threads=1))(torch.zeros(1))
    with pytest.raises(unpoint.UsageError, match="an earlier call wrote"):
        (y + x).backward()


def test_tensors_as_arrays(saxpy):
    y, array = torch.zeros(4), unpoint.asarray(torch.ones(2))
    saxpy(y[::2], array, 3, threads=2)
    assert y.tolist() == [3, 0, 3, 0]
    assert np.shares_memory(torch.from_dlpack(array).numpy(), np.asarray(array))


def test_fitting_a_picture(run_python, tmp_path):
    result = run_python("examples/python/splats.py", "docs/scene.png", str(tmp_path / "fit.png"), "--steps=20")
    assert (result.returncode, result.stderr) == (0, "")
    first, *_, last = (float(line.split()[2]) for line in result.stdout.splitlines())
    assert last > first + 3
    assert (tmp_path / "fit.png").exists()
