import numpy as np
import pytest

from harness import gsplat


@pytest.fixture(scope="module")
def kernels():
    return gsplat.load_kernels([])


@pytest.mark.parametrize("model", gsplat.CAMERA_MODELS)
def test_gradients_agree_with_the_authors(kernels, model):
    projection = gsplat.Projection(kernels, model, count=300, cameras=2)
    ours, theirs = projection.by_tape(), projection.zero_gradients()
    projection.by_authors(theirs)
    assert 0.5 < (projection.arrays["radii"].numpy() > 0).mean() < 1
    for name, one, other in zip(gsplat.INPUTS, ours, theirs, strict=True):
        size = np.abs(other).mean()
        assert size > 0
        np.testing.assert_allclose(one, other, rtol=2e-3, atol=2e-3 * size, err_msg=name)
