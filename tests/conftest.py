"""Small models of synthetic voices, trained and compiled once for the whole run."""

import os
from functools import cache

import pytest

from building import remembering
from support import NO_SHARED
from voxchip.codegen.compiler import Compiler
from voxchip.trainer import new, train
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.training.methods import METHODS


@pytest.fixture(scope="session", autouse=True)
def _compile_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Compiler, "run", remembering(Compiler.run))
        yield


@pytest.fixture(scope="session")
def voices():
    """Four synthetic voices to enroll, with 18 s each."""
    return synthetic.voices(4, clips=6, seconds=3)


@pytest.fixture(scope="session")
def test_voices():
    """The same four, saying something else."""
    return synthetic.voices(4, clips=2, seconds=3, first_take=100)


@pytest.fixture(scope="session")
def trained(voices):
    """`trained(method, **options)` gives the model of `voices`."""

    @cache
    def model(method, **options):
        return train(voices, method, jobs=1, rehearse=False, **options)

    return model


@pytest.fixture(scope="session", params=METHODS)
def model(request, trained):
    """A model of each method in turn."""
    return trained(request.param)


@pytest.fixture(scope="session")
def blank():
    """An 8 kHz voiceprint model with three slots and nobody in it."""
    return new(3, rate=8000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With VOXCHIP_NO_SKIPS set, a test that lacks a program fails."""
    report = yield
    skipped = report.skipped and NO_SHARED not in str(report.longrepr)
    if skipped and os.environ.get("VOXCHIP_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are forbidden: {report.longrepr}"
    return report
