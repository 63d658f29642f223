import numpy as np
import pytest

from voxchip.trainer.training.augmentation.moving import as_frames
from voxchip.trainer.training.discriminant import Stretches, refined
from voxchip.trainer.training.gaussians import Contrast, Gaussian


def errors(form, offset, frames, is_target):
    z = np.concatenate([np.ones((*frames.shape[:2], 1)), frames], axis=-1)
    scores = np.einsum("ijk,kl,ijl->ij", z, form.matrix, z).clip(-6, 6).mean(axis=1)
    return np.mean((scores > offset) != is_target)


@pytest.mark.parametrize(("sharpness", "left"), [(0.5, 0.7), (20, 1)])
def test_it_learns_to_look_past_what_a_stretchs_frames_share(sharpness, left):
    """The first feature parts the frames best, but it drifts. A sharp start must not diverge."""
    random, is_target = np.random.default_rng(0), np.arange(600) % 2 == 0
    means = is_target[:, None] * np.array([16, 8]) + random.normal(0, (14, 1), (600, 2))
    frames = as_frames(means[:, None] + random.normal(0, (5, 15), (600, 48, 2)))
    own, others = (Gaussian.of(np.vstack([*frames[each]])) for each in (is_target, ~is_target))
    start = Contrast.of_matrix((0, 1), sharpness * Contrast.between(own, others, (0, 1)).matrix)
    cases = Stretches(frames, np.ones((600, 48)), is_target, np.full(600, 0.02))
    form, offset = refined(start, cases, np.zeros(600), 6)
    assert errors(form, offset, frames, is_target) < left * errors(start, 0, frames, is_target)
