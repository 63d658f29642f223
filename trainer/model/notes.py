"""What training learned about its own work. `info` and the report show it; the C never sees it."""

import hashlib

from voxchip.trainer.data.audio import Audio
from voxchip.trainer.part import Part, require


def digest(audio: Audio) -> int:
    """48 bits that tell a recording's samples from any other's, whatever file holds them."""
    return int.from_bytes(hashlib.sha256(audio.samples.astype("<f4").tobytes()).digest()[:6])


class Validation(Part, frozen=True):
    """How a second training did on speech that it was not given."""

    by_session: bool
    """Whether whole recording sessions were held out. If not, the figures are optimistic."""

    attempts: int
    misnamed: int
    """Attempts whose closed-set winner was someone else."""

    rejected: int
    """Attempts in which `verify` rejected the target."""

    strangers_held_out: int
    """Speakers who played impostors. If none, the calibration's did, which is optimistic."""

    stranger_attempts: int
    strangers_let_in: int

    def __post_init__(self) -> None:
        errors = (self.misnamed, self.rejected, self.strangers_let_in)
        attempts = (self.attempts, self.attempts, self.stranger_attempts)
        for count, tried in zip(errors, attempts, strict=True):
            require(
                0 <= count <= tried and 0 < tried < 2**31, "a validation's counts are impossible"
            )


class Quality(Part, frozen=True):
    """What one speaker was enrolled on."""

    speech_ms: int
    snr_db: int
    """The mean height of the frames of speech over the VAD's noise floor."""

    def __post_init__(self) -> None:
        require(0 <= self.speech_ms < 2**40 and 0 <= self.snr_db < 100, "a quality is impossible")

    def __str__(self) -> str:
        return f"{self.speech_ms / 1000:.1f} s of speech, SNR {self.snr_db} dB"


class Notes(Part, frozen=True):
    forecast: Validation | None = None
    search_milli: tuple[tuple[int, ...], ...] = ()
    """For each speaker, the best fitness after each generation, in thousandths."""

    boosting_milli: tuple[tuple[int, ...], ...] = ()
    """For each speaker, the share of training frames misjudged after each round."""

    recordings: tuple[tuple[int, ...], ...] = ()
    """For each speaker, the `digest` of what they were trained or enrolled on, for `evaluate`."""

    from_recordings: bool = False
    """Whether training made every speaker, and so could again. Enrolled speech may be gone."""

    qualities: tuple[Quality, ...] = ()
    """One for each speaker."""

    def __post_init__(self) -> None:
        for curve in self.search_milli + self.boosting_milli:
            require(len(curve) > 0 and max(map(abs, curve)) < 2**31, "a curve is out of range")
