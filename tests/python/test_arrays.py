import copy
import gc
import pickle

import numpy as np
import pytest

import unpoint

DATA = np.arange(24, dtype="i2").reshape(4, 3, 2)


@pytest.mark.parametrize("data", [DATA, DATA.T, DATA[:0], np.float64(3), np.array([True, False]), np.ones(3, "i1,f8")])
def test_round_trip(data):
    array = unpoint.asarray(data)
    assert (array.shape, array.dtype, array.nbytes) == (data.shape, data.dtype, data.nbytes)
    for back in (
        array.numpy(),
        np.asarray(array),
        copy.deepcopy(array).numpy(),
        pickle.loads(pickle.dumps(array)).numpy(),
    ):
        assert np.array_equal(back, data)


@pytest.mark.parametrize("key", [1, -1, np.s_[1:3], np.s_[3:1], np.s_[9:], (2, 1), (2, np.s_[-2:]), (0, 2, 1), ...])
def test_views(key):
    array, wanted = unpoint.asarray(DATA), DATA.copy()
    assert np.array_equal(array[key], DATA[key])
    array[key] = wanted[key] = -1
    assert np.array_equal(array, wanted)


@pytest.mark.parametrize("key", [4, np.s_[::2], np.s_[:, 1], [1, 2], None, True, (0, 0, 0, 0)])
def test_views_that_are_refused(key):
    with pytest.raises(IndexError):
        unpoint.asarray(DATA)[key]


def test_shapes_and_types():
    array = unpoint.asarray(DATA)
    assert np.array_equal(array.reshape(-1, 4).view("i4"), DATA.reshape(-1, 4).view("i4"))
    assert ((array == 5).sum(), (array != array).sum()) == (1, 0)
    assert unpoint.zeros(3, ("f4", 2)).shape == (3, 2)
    with pytest.raises(ValueError, match="reshape"):
        array.reshape(5)
    with pytest.raises(TypeError, match="only numbers"):
        unpoint.asarray([object()])
    with pytest.raises(MemoryError):
        unpoint.zeros(1 << 50)


def test_memory_is_shared(saxpy):
    y = unpoint.zeros(4)
    view, exported, kept = np.asarray(y), np.from_dlpack(y), y.numpy()
    assert np.shares_memory(view, exported)
    view[:] = 1
    saxpy(y, y, 2, threads=4)
    unpoint.synchronize()
    assert (exported.tolist(), kept.tolist()) == ([3] * 4, [0] * 4)


def test_a_view_keeps_its_memory():
    with unpoint.Device() as device:
        view = np.asarray(unpoint.asarray(DATA, device=device)[1:])
    del device
    gc.collect()
    assert np.array_equal(view, DATA[1:])


def test_import_by_dlpack():
    class Foreign:
        __dlpack__, __dlpack_device__ = DATA.__dlpack__, DATA.__dlpack_device__

    assert np.array_equal(unpoint.asarray(Foreign()), DATA)
