"""What a model costs on a core: flash, RAM, stack and executed instructions."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from voxchip.codegen.driver import Driver
from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.clips import Clips, open_clips
from voxchip.tools.cores import Image, MeteredChip, Usage
from voxchip.tools.equivalence.enrollment import lengthened
from voxchip.tools.equivalence.phrases import phrase_in, takes_of
from voxchip.tools.targets import exported, link
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.recordings.synthetic import speak
from voxchip.trainer.workers import Progress

STAGES = {
    "vox_take": "framing",
    "vox_decimate": "decimation",
    "vox_detect": "detector",
    "vox_engine_tally": "scoring",
    "vox_hear_words": "words",
    "vox_gate_tally": "gate",
    "vox_describe": "checks",
    "vox_gather_evidence": "checks",
    "vox_judge_best": "verdict",
}
"""The stage of each C function of the core, and of all that it calls. A front end adds its own."""

_WORK = {"vox_detect": "VAD", "vox_front_end_analyse": "analysis", "vox_engine_tally": "scoring"}

_STRAY = 16
"""A compiler may move so many of a function's instructions onto a path that never calls it."""

_PAUSE_FRAMES = 80
_STAND_IN_SECONDS, _ENROLL_SECONDS = 2, 15
_LEVELS_BYTES = 20  # sizeof(vox_levels)


@dataclass(frozen=True)
class Call:
    """The worst that one public function was seen to need."""

    instructions: int
    stack_bytes: int


@dataclass(frozen=True)
class Profile:
    target: str
    compiler: str
    flash_bytes: int
    """Every public function but the self-test, the tables, and the compiler's helpers."""

    ram_bytes: int
    """The state. The stack comes on top."""

    stack_bytes: int
    instructions_per_second: int
    """Of audio, pushed a frame at a time, with one `identify` a clip."""

    worst_frame_instructions: int
    frames_scored: float
    """The share of frames that the VAD kept."""

    stages: Mapping[str, int]
    """Instructions a second of audio."""

    speech_frame: Mapping[str, int]
    """The mean instructions of each stage in a frame amid speech, which runs them all."""

    silent_frame_instructions: int
    """The mean of the frames amid silence, or 0 if there were none."""

    functions: Mapping[str, Call]
    """Every public function. Those that take samples are given a frame's worth."""

    estimated_clock_hz: int
    """The lowest at which the worst frame ends before the next: an estimate, by `timing`.

    It leaves no time for a verdict.
    """

    estimated_verdict_ms: int
    """How long the worst `identify` takes at that clock. Audio must be buffered meanwhile."""

    timing: str


class _Meter(MeteredChip):
    """Remembers the cost of every call, by function."""

    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self.worst: defaultdict[str, Call] = defaultdict(lambda: Call(0, 0))

    def call(self, function: str, *arguments: int) -> int:
        result, worst = super().call(function, *arguments), self.worst[function]
        self.worst[function] = Call(
            max(worst.instructions, self.usage.instructions),
            max(worst.stack_bytes, self.usage.stack_bytes),
        )
        return result


@dataclass
class _Frames:
    """The cost of some frames together."""

    usage: Usage = field(default_factory=Usage)
    count: int = 0

    def add(self, usage: Usage) -> None:
        self.usage += usage
        self.count += 1


@dataclass
class _Tally:
    """The cost of some clips, by the kind of frame."""

    speech: _Frames = field(default_factory=_Frames)
    silence: _Frames = field(default_factory=_Frames)
    rest: _Frames = field(default_factory=_Frames)
    scored: int = 0
    worst_cycles: int = 0
    verdict_cycles: int = 0

    def add(self, meter: _Meter, driver: Driver, slots: Slots | None, pcm: Pcm, hop: int) -> bool:
        """Add a clip, from a cold start, and tell whether it had the speech for a verdict."""
        driver.init()
        if slots:
            slots.fill()
        for start in range(0, len(pcm), hop):
            driver.push(pcm[start : start + hop])
            ran = {work for work, n in meter.usage.by_stage(_WORK).items() if n > _STRAY}
            if {"analysis", "scoring"} <= ran:
                self.speech.add(meter.usage)
            elif ran & set(_WORK.values()) == {"VAD"}:
                self.silence.add(meter.usage)
            else:
                self.rest.add(meter.usage)
            self.worst_cycles = max(self.worst_cycles, meter.usage.estimated_cycles)
        result = driver.identify()
        self.rest.add(meter.usage)
        self.verdict_cycles = max(self.verdict_cycles, meter.usage.estimated_cycles)
        self.scored += driver.features()[0]
        _ask(driver, max(result.best, 0))
        return result.outcome != Outcome.NO_SPEECH


def _per(usage: Usage, stages: Mapping[str, str], units: float) -> dict[str, int]:
    return {stage: round(n / units) for stage, n in usage.by_stage(stages).most_common()}


def profile(
    model: Model,
    clips: Clips,
    target: str = "cortex-m0",
    *,
    mic_rate: int | None = None,
    progress: Progress | None = None,
) -> Profile:
    """Build a model with -O2 for an emulated core, and count what it executes on some audio.

    If no clip reaches a verdict, the worst cases also cover a synthetic voice.
    """
    found, sources = open_clips(clips).recordings, Sources.of(model, mic_rate=mic_rate)
    with exported(sources) as source_file:
        meter = _Meter(link(sources, source_file, target, source_file.parent))
        compiler = meter.image.toolchain.description
    driver, hop = Driver(meter, sources, aligned=True), sources.hop
    slots = Slots(driver, model) if model.scorer.slots else None

    tally, samples = _Tally(), 0
    spoken: Pcm | None = None
    for done, clip in enumerate(found):
        if progress:
            progress(f"Profiling on {target}", done, len(found))
        pcm = sources.capture(clip.read())
        samples += len(pcm)
        if tally.add(meter, driver, slots, pcm, hop) and spoken is None:
            spoken = pcm
            _listen(driver, pcm, hop)
    if samples < hop:
        raise VoxchipError("There is under a frame of audio to profile on. Give some speech.")
    stand_in = _Tally()
    if spoken is None:  # The stack and the clock must suffice for speech all the same.
        voice = speak(0, _STAND_IN_SECONDS, sources.mic_rate)
        stand_in.add(meter, driver, slots, voice, hop)
        _listen(driver, voice, hop)
    _look_up(meter, driver, sources)
    if slots:
        voice = speak(0, _ENROLL_SECONDS, sources.mic_rate) if spoken is None else spoken
        if model.has_phrase:
            takes = takes_of(phrase_in(sources, voice), sources.mic_rate)
            _enroll(driver, slots, slots.push_take, np.concatenate(takes), hop)
        else:
            speech_to_enroll = lengthened(voice, _ENROLL_SECONDS * sources.mic_rate)
            _enroll(driver, slots, driver.push, speech_to_enroll, hop)
            slots.enroll_more(0)
        slots.detach(0)

    speech, silence = tally.speech, tally.silence
    total, seconds = speech.usage + silence.usage + tally.rest.usage, samples / sources.mic_rate
    functions = {name.removeprefix(f"{sources.name}_"): call for name, call in meter.worst.items()}
    stages = {**STAGES, **model.front_end.stages}
    clock_hz = max(tally.worst_cycles, stand_in.worst_cycles) * sources.mic_rate // hop
    verdict_cycles = max(tally.verdict_cycles, stand_in.verdict_cycles)
    return Profile(
        target=target,
        compiler=compiler,
        flash_bytes=meter.image.flash_bytes,
        ram_bytes=driver.state_size + meter.image.static_ram_bytes,
        stack_bytes=max(call.stack_bytes for call in functions.values()),
        instructions_per_second=round(total.instructions / seconds),
        worst_frame_instructions=functions["push"].instructions,
        frames_scored=tally.scored * hop / samples,
        stages=_per(total, stages, seconds),
        speech_frame=_per(speech.usage, stages, speech.count),
        silent_frame_instructions=round(silence.usage.instructions / max(silence.count, 1)),
        functions=functions,
        estimated_clock_hz=clock_hz,
        estimated_verdict_ms=math.ceil(1000 * verdict_cycles / clock_hz),
        timing=meter.image.core.timing.description,
    )


def _ask(driver: Driver, speaker: int) -> None:
    """The other calls that may follow an utterance."""
    driver.verify(speaker)
    driver.scores()
    driver.set_level(0)
    driver.gap()
    driver.reset()


def _listen(driver: Driver, pcm: Pcm, hop: int) -> None:
    """A clip, and then a pause, so that the listener gives its verdict."""
    paused = np.pad(pcm, (0, _PAUSE_FRAMES * hop))
    for start in range(0, len(paused), hop):
        driver.listen(paused[start : start + hop])


def _look_up(meter: _Meter, driver: Driver, sources: Sources) -> None:
    """The calls that hear no speech: converting and measuring samples, and finding every name."""
    meter.call(f"{sources.name}_pcm_from_adc", 0, 12)
    meter.call(f"{sources.name}_pcm_from_i2s", 0, 0)
    driver.call(
        "measure", meter.allocate(2 * sources.hop), sources.hop, meter.allocate(_LEVELS_BYTES)
    )
    for speaker in range(max(len(sources.model.speakers), 1)):
        name = meter.call(f"{sources.name}_speaker_name", speaker)
        meter.call(f"{sources.name}_speaker_index", name)


def _enroll(
    driver: Driver, slots: Slots, push: Callable[[Pcm], object], pcm: Pcm, hop: int
) -> None:
    driver.reset()
    for start in range(0, len(pcm), hop):
        push(pcm[start : start + hop])
    slots.enroll_progress()
    slots.enroll_for(0)
    refusal, voiceprint = slots.enroll()
    if not refusal:
        slots.attach(0, voiceprint)
