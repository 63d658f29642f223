"""The checks' arithmetic in C, against Python's. Each limit is set at the very value that Python
finds, and then one below it."""

import struct
from functools import reduce

import numpy as np
import pytest
from msgspec.structs import replace

import signals
from building import STRICT
from stored import FIXTURES
from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.targets import start
from voxchip.trainer import load
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.frontends.sample_faults import SampleFault, sample_faults
from voxchip.trainer.frontends.stream import FeatureStream
from voxchip.trainer.model.checks.bounds import with_strays
from voxchip.trainer.model.checks.classifier import Classifier
from voxchip.trainer.model.checks.limits import Checks, EnrollmentChecks
from voxchip.trainer.model.checks.repeats import RepeatsCheck
from voxchip.trainer.model.checks.voices import VoicesCheck, spreads
from voxchip.trainer.model.enroller import Enroller
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.recordings.synthetic import speak

TRAPPING = ("-DVOX_CHECKED", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")
OPEN = 2**31 - 1


@pytest.fixture(scope="module")
def model():
    """Random tables over the whole range of a weight, and limits that pass anything."""
    model, random = load(FIXTURES / "v2/voiceprint.vox"), np.random.default_rng(0)

    def rows(count, inputs):
        return tuple(map(tuple, random.integers(-128, 128, (count, inputs + 1)).tolist()))

    pairs = tuple(map(tuple, random.integers(2 * model.traits, size=(64, 2)).tolist()))
    voices = VoicesCheck(rows(16, model.traits), (2**16 - 1,) * 16)
    speech, microphone = (Classifier(rows(16, model.traits + 64), OPEN) for _ in range(2))
    repeats = RepeatsCheck(16, 331, 0)
    bounds = tuple(map(tuple, np.sort(random.integers(-40, 40, (model.traits - 3, 2))).tolist()))
    enrollment = EnrollmentChecks(1, OPEN, microphone, repeats, voices, 256, 256, bounds)
    scorer = replace(model.scorer, slot_count=1)
    return replace(model, scorer=scorer, checks=Checks(pairs, speech, enrollment))


def changed(part, path, value):
    name, _, rest = path.partition(".")
    return replace(part, **{name: changed(getattr(part, name), rest, value) if rest else value})


def both_sides(model, samples, flags=(*STRICT, "-O0")):
    """The outcome of a verdict and the status of an enrollment, on which the two must agree."""
    python, c = Enroller(model), start(Sources.of(model), "host", flags=flags)
    for chunk in np.array_split(samples, 7):
        python.push(chunk)
    c.push(samples)
    assert c.identify() == python.identify()
    assert Slots(c, model).enroll_for(0) == python.enroll_for(0)
    return python.identify().outcome, python.enroll()[0]


def test_every_departure_and_spread_is_pythons(model):
    """The speech is long enough for the latest blocks to go round their ring."""
    samples, checks = speak(1, 40, model.sample_rate), model.checks
    heard = FeatureStream(model.front_end).push(samples)
    statistics = checks.statistics(heard.traits)
    speech = int(checks.speech.departures(statistics))
    inputs = with_strays(statistics, checks.enrollment.bounds)
    microphone = int(checks.enrollment.microphone.departures(inputs))
    assert microphone != checks.enrollment.microphone.departures(statistics)
    *others, last = spreads(heard.traits, checks.enrollment.voices.projection).tolist()

    def limited(**less):
        limits = {
            "speech.limit": speech - less.get("speech", 0),
            "enrollment.speech_limit": speech - less.get("speech", 0),
            "enrollment.microphone.limit": microphone - less.get("microphone", 0),
            "enrollment.voices.most_spreads": (*others, last - less.get("voices", 0)),
        }
        return reduce(
            lambda part, path: changed(part, f"checks.{path}", limits[path]), limits, model
        )

    outcome, status = both_sides(limited(), samples)
    assert (outcome != Outcome.NO_SPEECH, status) == (True, Status.OK)
    assert both_sides(limited(speech=1), samples) == (Outcome.NO_SPEECH, Status.NOT_SPEECH)
    assert both_sides(limited(microphone=1), samples) == (outcome, Status.DISTORTED)
    assert both_sides(limited(voices=1), samples) == (outcome, Status.TWO_VOICES)


def test_a_repeat_is_found_at_the_same_mismatch(model):
    samples = np.tile(speak(2, 3, model.sample_rate), 4)
    heard = FeatureStream(model.front_end).push(samples)
    finds = [RepeatsCheck(16, 331, n).finds(heard.speech, heard.log_energy_q8) for n in range(256)]
    for mismatch_q8, status in enumerate((Status.OK, Status.REPEATED), finds.index(True) - 1):
        tuned = changed(model, "checks.enrollment.repeats.mismatch_q8", mismatch_q8)
        assert both_sides(tuned, samples)[1] == status


def test_extreme_sounds_overflow_nothing_and_outlast_the_halving(model):
    sounds = np.concatenate([*signals.extremes(model.sample_rate).values()])
    samples = np.concatenate([np.tile(sounds, 70), speak(0, 20, model.sample_rate)])
    model = changed(model, "scorer.enrollment.frames_a_clipped", 1)
    heard = FeatureStream(model.front_end).push(samples)
    assert len(heard.traits) > 1 << 15
    departure = int(model.checks.speech.departures(model.checks.statistics(heard.traits)))
    c = start(Sources.of(changed(model, "checks.speech.limit", departure)), "host", flags=TRAPPING)
    c.push(samples)
    assert c.identify().outcome != Outcome.NO_SPEECH
    assert Slots(c, model).enroll()[0] in (Status.OK, Status.NOT_SPEECH)


def test_measure_flags_the_blocks_that_python_does(model):
    c, speech = start(Sources.of(model), "host", flags=(*TRAPPING, "-O0")), speak(2, 3)
    place, levels = c.machine.allocate(2 * 65534), c.machine.allocate(20)

    def fault(block):
        c.machine.write(place, block.astype("<i2").tobytes())
        assert c.call("measure", place, len(block), levels) == Status.OK
        return struct.unpack("<5i", c.machine.read(levels, 20))[4]

    statuses = np.array([Status.OK, Status.SWAPPED_SAMPLES, Status.DOUBLED_SAMPLES])
    n = np.arange(len(speech))
    for samples, usual in [
        (speech, SampleFault.NONE),
        (speech[n ^ 1], SampleFault.SWAPPED),
        (np.roll(speech[n ^ 1], 1), SampleFault.SWAPPED),
        (speech[n & ~1], SampleFault.DOUBLED),
        (speech * (n % 2) + 500, SampleFault.DOUBLED),
    ]:
        blocks = samples.reshape(-1, 160).astype(np.int64)
        faults = sample_faults(blocks)
        assert [fault(each) for each in blocks] == statuses[faults].tolist()
        assert np.mean(faults == usual) > (0.5 if usual else 0.97)
        assert fault(samples) == statuses[usual]
    assert fault(speech[n & ~1][8000:8126]) == Status.OK
    assert fault(np.resize([32767, -32768], 65534)) == fault(np.zeros(160)) == Status.OK
