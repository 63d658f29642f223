"""Enrollment in C."""

import msgspec
import numpy as np
import pytest

from building import STRICT
from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.checking import check
from voxchip.tools.equivalence.enrollment import compare_enrollments
from voxchip.tools.profiling import profile
from voxchip.tools.targets import TARGETS, start
from voxchip.trainer import Audio, enroll, remove, voiceprint
from voxchip.trainer.engines.interface import NOBODY
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.model.enroller import Enroller
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.recordings.synthetic import speak

RATE = 8000
SPEECH = [speak(voice, 10, RATE) for voice in range(3)]
PHRASE = speak(1, 3, RATE, take=1)
TRAPPING = ("-DVOX_CHECKED", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")


@pytest.fixture(scope="module")
def door(blank):
    """One speaker removed, one built in, and three slots."""
    model = enroll(enroll(blank, "gone", (SPEECH[2], RATE)), "voice-01", (SPEECH[0], RATE))
    return remove(model, "gone")


@pytest.fixture(scope="module")
def made(door):
    return voiceprint(door, (SPEECH[1], RATE))


@pytest.mark.parametrize("target", TARGETS)
def test_every_target_makes_pythons_bytes(door, made, target):
    driver = start(Sources.of(door), target, flags=STRICT)
    slots = Slots(driver, door)
    driver.push(SPEECH[1])
    assert slots.enroll() == (Status.OK, made)
    assert slots.attach(2, made) == Status.OK
    driver.reset()
    driver.push(PHRASE)
    assert driver.identify()[:2] == (Outcome.SPEAKER, 4)


def test_the_wide_front_end_makes_pythons_bytes_too(trained, voices):
    model = trained("voiceprint")
    scorer = msgspec.structs.replace(model.scorer, slot_count=1)
    clips = [each[0] for each in voices.values()]
    assert check(msgspec.structs.replace(model, scorer=scorer), clips).mismatches == 0


@pytest.mark.parametrize(
    ("spoil", "stages"),
    [
        (bytes, []),
        (lambda made: made[:20] + bytes([made[20] ^ 1]) + made[21:], ["voiceprint [20]"]),
        (lambda made: made[:20], ["voiceprint [20]"]),
    ],
    ids=["sound", "changed", "cut short"],
)
def test_the_check_notices_a_wrong_enrollment(door, host, spoil, stages, monkeypatch):
    real, clips = Slots.enroll, [Audio.of(SPEECH[1], RATE)]
    monkeypatch.setattr(Slots, "enroll", lambda slots: (Status.OK, spoil(real(slots)[1])))
    found = compare_enrollments(Sources.of(door), host, Slots(host, door), clips)
    assert [mismatch.stage for mismatch in found][:1] == stages


def test_progress_rises_until_enrollment_succeeds(calls):
    device, slots = calls
    seen = []
    for chunk in np.split(SPEECH[1], 20):
        seen.append(slots.enroll_progress())
        assert slots.enroll()[0] == (Status.OK if seen[-1] == 100 else Status.TOO_LITTLE_SPEECH)
        device.push(chunk)
    assert (seen[0], seen[-1], seen) == (0, 100, sorted(seen))


def test_a_refusal_gives_its_reason_and_no_voiceprint(calls, made):
    device, slots = calls
    time = np.arange(30 * RATE)
    bursts = time % 5600 < 2000
    hiss = np.random.default_rng(0).normal(0, 20, len(time))
    cases = [
        (SPEECH[1], Status.OK),
        (np.clip(SPEECH[1] * 40.0, -32768, 32767), Status.CLIPPED),
        (hiss * (1 + 100 * bursts), Status.NOT_SPEECH),
        (hiss + 9000 * np.sin(time / 4) * np.exp(time % 3200 / -400), Status.NOT_SPEECH),
        (hiss + 9000 * np.sin(time / 4) * bursts, Status.NOT_SPEECH),
    ]
    for samples, status in cases:
        device.init()
        device.push(samples.astype(np.int16))
        assert slots.enroll() == (status, made if status == Status.OK else bytes(len(made)))
    assert slots.attach(0, bytes(len(made))) == Status.DAMAGED


def test_a_changed_or_cut_voiceprint_is_refused_and_empties_the_slot(calls, made):
    device, slots = calls
    device.push(PHRASE)
    assert slots.attach(0, made) == Status.OK
    for index, byte in enumerate(made):
        changed = made[:index] + bytes([byte ^ (1 << index % 8)]) + made[index + 1 :]
        assert slots.attach(0, changed) == slots.attach(0, made[:index]) == Status.DAMAGED
    assert device.scores()[2] == NOBODY


def test_a_voiceprint_of_another_model_is_incompatible(calls, trained):
    assert calls[1].attach(0, trained("voiceprint").scorer.voiceprints[0]) == Status.INCOMPATIBLE


def test_reset_keeps_a_voiceprint_and_detach_and_init_drop_it(calls, made):
    device, slots = calls
    for act, outcome in [
        (device.reset, Outcome.SPEAKER),
        (lambda: slots.detach(1), Outcome.UNKNOWN),
        (device.init, Outcome.UNKNOWN),
    ]:
        slots.attach(1, made)
        act()
        device.push(PHRASE)
        assert device.verify(3).outcome == device.identify().outcome == outcome


@pytest.mark.parametrize("slot", [-1, 3])
def test_there_is_no_such_slot(calls, made, slot):
    assert calls[1].attach(slot, made) == calls[1].detach(slot) == Status.BAD_ARGUMENT


def test_null_pointers_are_refused(host):
    call, room = host.machine.call, host.machine.allocate(4000)
    answers = [
        call("model_enroll_progress", 0),
        call("model_enroll", 0, room),
        call("model_enroll", host.state, 0),
        call("model_attach", 0, 0, room),
        call("model_attach", host.state, 0, 0),
        call("model_detach", 0, 0),
    ]
    assert answers == [Status.BAD_ARGUMENT] * 6


def test_an_enrollment_outlasts_the_halving_of_the_totals(door, host):
    enroller, speech = Enroller(door), np.tile(SPEECH[1], 110)
    host.init()
    host.push(speech)
    enroller.push(speech)
    assert enroller.utterance.heard > door.scorer.most_frames
    assert Slots(host, door).enroll() == enroller.enroll()
    assert enroller.enroll()[0] == Status.OK


def test_the_most_extreme_tables_overflow_nothing(blank):
    replace, prior, random = msgspec.structs.replace, blank.scorer.prior, np.random.default_rng(0)

    def extreme(table, most):
        return tuple(random.choice([-most, most], len(table)).tolist())

    prior = replace(
        prior,
        blocks=tuple(
            replace(b, whitening_q15=extreme(b.whitening_q15, 32767)) for b in prior.blocks
        ),
        centre_q14=extreme(prior.centre_q14, 32767),
        emphasis_q8=(255,) * prior.size,
        directions_q7=tuple(extreme(each, 127) for each in prior.directions_q7),
    )
    sources = Sources.of(replace(blank, scorer=replace(blank.scorer, prior=prior, slot_count=1)))
    driver = start(sources, "cortex-m4", flags=TRAPPING)
    assert not [
        *compare_enrollments(
            sources, driver, Slots(driver, sources.model), [Audio.of(SPEECH[1], RATE)]
        )
    ]
    assert driver.scores()[0] > 0


def test_only_a_model_with_slots_has_the_calls(door, trained):
    assert "model_enroll(" in Sources.of(door).files["model.h"]
    assert "model_enroll" not in "".join(Sources.of(trained("voiceprint")).files.values())


def test_six_slots_fit_a_small_chip(blank):
    scorer = msgspec.structs.replace(blank.scorer, slot_count=6)
    cost = profile(msgspec.structs.replace(blank, scorer=scorer), [(PHRASE, RATE)], "cortex-m0")
    assert cost.flash_bytes <= 32 * 1024
    assert cost.ram_bytes + cost.stack_bytes <= 7.5 * 1024
    calls = cost.functions
    assert calls["enroll"].instructions > calls["scores"].instructions / 2, "it refused"
