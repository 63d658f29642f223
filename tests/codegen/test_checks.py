"""What the shipped checks refuse, on a device and in Python's reference."""

import numpy as np
import pytest

import signals
from building import STRICT
from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.dev.checks import sounds
from voxchip.tools.dev.checks.faults import FITTED, spoiled
from voxchip.tools.targets import start
from voxchip.trainer import new
from voxchip.trainer.engines.interface import NOBODY
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.recordings.synthetic import speak

RATE = 16000
OWNER, OTHER = speak(2, 16), speak(3, 16)


def faulty(name):
    return spoiled(OWNER, FITTED[name], np.random.default_rng(1))


def made_up(make):
    sound = make(np.random.default_rng(5), 25 * RATE)
    return signals.pcm(sound * 3000 / sound.std() + signals.hiss(5, RATE, 25))


def in_turns(first, second):
    pairs = zip(np.array_split(first, 4), np.array_split(second, 4), strict=True)
    return signals.pcm(np.concatenate([part for pair in pairs for part in pair]))


CASES = {
    "one voice": (lambda: OWNER, Status.OK),
    "swapped": (lambda: faulty("Samples swapped in pairs"), Status.SWAPPED_SAMPLES),
    "doubled": (lambda: faulty("Every sample twice"), Status.DOUBLED_SAMPLES),
    "zero-stuffed": (lambda: faulty("Every other sample zero"), Status.DOUBLED_SAMPLES),
    "muffled": (lambda: faulty("Muffled"), Status.DISTORTED),
    "resonant": (lambda: faulty("Resonances of 22 to 40 dB"), Status.DISTORTED),
    "four copies": (lambda: np.tile(OWNER[: 3 * RATE], 4), Status.REPEATED),
    "two people": (lambda: np.concatenate([OWNER[: 9 * RATE], OTHER]), Status.TWO_VOICES),
    "a television": (lambda: in_turns(OWNER, OTHER[: 11 * RATE] / 4), Status.TWO_VOICES),
    "a tune": (lambda: made_up(sounds.tune), Status.NOT_SPEECH),
    "an animal": (lambda: made_up(sounds.cries), Status.NOT_SPEECH),
}


@pytest.fixture(scope="module", params=["neural", "voiceprint"])
def door(request):
    return new(2, method=request.param)


def enroll_for(calls, slot, samples):
    calls[0].reset()
    calls[0].push(samples)
    return calls[1].enroll_for(slot)


@pytest.mark.parametrize(("make", "expected"), CASES.values(), ids=CASES)
def test_each_refusal_has_its_own_status_and_no_voiceprint(calls, make, expected):
    status, voiceprint, _ = enroll_for(calls, 0, make())
    assert (status, any(voiceprint)) == (expected, expected == Status.OK)
    assert calls[1].enroll() == (status, voiceprint)


def test_words_between_silences_are_no_repeat(door):
    """Each falls into its pause as the others do."""
    words = np.pad(np.random.default_rng(0).integers(94, 106, (20, 20)), ((0, 0), (0, 44))) << 6
    finds = door.checks.enrollment.repeats.finds
    assert not finds(words.ravel() > 0, words.ravel())
    assert finds(words.ravel() > 0, np.resize(words[:2], words.size))


def test_an_enrollment_reports_its_speech_and_its_noise(calls):
    quiet = enroll_for(calls, 0, OWNER)[2]
    noisy = enroll_for(calls, 0, OWNER + signals.hiss(OWNER.std() / 10, RATE, 16))[2]
    assert 10_000 < noisy.speech_ms <= quiet.speech_ms < 16_000
    assert noisy.snr_db == pytest.approx(20, abs=4)
    assert quiet.snr_db > noisy.snr_db + 10


def test_a_voice_gets_a_second_slot_only_by_insisting(calls):
    slots, again = calls[1], speak(2, 16, take=1)
    slots.attach(1, enroll_for(calls, 1, OWNER)[1])
    status, voiceprint, report = enroll_for(calls, 0, again)
    assert (status, any(voiceprint), report.match) == (Status.ALREADY_ENROLLED, False, 1)
    assert slots.enroll()[0] == slots.enroll_for(1)[0] == Status.OK
    assert slots.enroll_for(2)[0] == slots.enroll_for(-1)[0] == Status.BAD_ARGUMENT
    assert enroll_for(calls, 0, OTHER)[0] == Status.OK


def test_an_overwritten_voiceprint_accepts_nobody(door, host):
    host.init()
    calls = host, Slots(host, door)
    other, own = (enroll_for(calls, 0, each)[1] for each in (OTHER, OWNER))
    place, random = host.machine.allocate(len(own)), np.random.default_rng(0)
    host.machine.write(place, own)
    assert host.call("attach", 0, place) == Status.OK
    host.reset()
    host.push(OWNER[: 4 * RATE])
    one_bit = own[:100] + bytes([own[100] ^ 1]) + own[101:]
    for filling in (one_bit, other, *(random.bytes(len(own)) for _ in range(20))):
        host.machine.write(place, filling)
        assert host.scores()[0] == NOBODY
        assert host.verify(0).outcome == host.identify().outcome == Outcome.UNKNOWN
    host.machine.write(place, own)
    assert host.verify(0).outcome == Outcome.SPEAKER


def listen(device, samples):
    while len(samples):
        consumed, result = device.listen(samples)
        samples = samples[consumed:]
        yield consumed, result


@pytest.mark.parametrize("mic_rate", [8000, 16000])
def test_the_listener_parts_near_speech_from_far_as_python_does(blank, mic_rate):
    sources = Sources.of(blank, mic_rate=mic_rate)
    samples = speak(3, 12, mic_rate) // 10
    samples[4 * mic_rate : 7 * mic_rate] += speak(0, 3, mic_rate)
    found = list(listen(start(sources, "host", flags=STRICT), samples))
    assert found == list(listen(sources.reference(), samples))
    ends = np.cumsum([consumed for consumed, _ in found]) / mic_rate
    assert ends[:2] == pytest.approx([4.1, 7.5], abs=0.4)


@pytest.mark.filterwarnings("ignore::voxchip.trainer.VoxchipWarning")
def test_other_sounds_get_no_verdict(model):
    heard = [*signals.household(RATE).values(), made_up(sounds.tune), made_up(sounds.cries)]
    for samples in heard:
        assert model.identify(samples, RATE).outcome == "no_speech"
        assert model.verify("voice-01", samples, RATE).best is None
        assert list(model.listen(samples, RATE)) == []
