"""The flash that a model will take: its tables exactly, and an allowance for code.

The allowances cover every public call but the self-test, with the compiler's helpers, built by
gcc -O2 for any of the three cores. tests/tools/test_budgets.py holds them against real builds.
"""

from collections.abc import Sequence

from voxchip.trainer.engines.neural.encoder import Encoder
from voxchip.trainer.engines.prints import Layout
from voxchip.trainer.engines.voiceprint.prior import Prior
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.training.embedding_trials import CROWDS

_RUNTIME_BYTES = 2200
_CHECKS_BYTES = 1700
_DECIMATOR_BYTES = 400
_VOICEPRINT_BYTES = 3900
_NEURAL_BYTES = 3600
_ENROLLING_BYTES = 3400
_UNROLLED_FEATURES = 12


def runtime_bytes(front_end: FrontEnd, speakers: Sequence[str]) -> int:
    """What every model has: the front end, the check for speech, the decision and the names.

    An export may add the decimator to a model of the lower rate.
    """
    code = _RUNTIME_BYTES + _CHECKS_BYTES + _DECIMATOR_BYTES * (len(front_end.mic_rates) - 1)
    return code + front_end.flash_bytes + sum(len(name.encode()) + 8 for name in speakers)


def gaussian_bytes(sizes: Sequence[int]) -> int:
    """The forms, the gains and the B matrix."""
    return 40 + _forms_bytes(sizes) + len(sizes) * (len(sizes) + 2)


def trees_bytes(speakers: int) -> int:
    """The walk, and each speaker's row in the table of ensembles. The trees come on top."""
    return 500 + 16 * speakers


def hybrid_bytes(sizes: Sequence[int], has_distances: bool) -> int:
    """The forms, their shifts, offsets and lifts, and the walk. The trees come on top."""
    distances = 500 + sum(sizes) + _form_tables_bytes(sizes) if has_distances else 0
    walks = trees_bytes(len(sizes)) + 40 * max(len(sizes) - 15, 0)  # As code they take more.
    return 100 + _forms_bytes(sizes) + 9 * len(sizes) + distances + walks


def voiceprint_bytes(prior: Prior, speakers: int) -> int:
    """The engine's code, the prior's tables, the voiceprints, and the crowds' thresholds."""
    tables = prior.size * (5 + len(prior.directions_q7))
    return _VOICEPRINT_BYTES + tables + _prints_bytes(prior.size, speakers)


def neural_bytes(encoder: Encoder, speakers: int) -> int:
    """The engine's code, the encoder, the voiceprints, and the crowds' thresholds."""
    return _NEURAL_BYTES + encoder.flash_bytes + _prints_bytes(encoder.head.size, speakers)


def slots_bytes(slots: int) -> int:
    """The code that enrolls on the device, its checks, and the crowds' thresholds."""
    return slots and _ENROLLING_BYTES + 8 * slots + _crowds_bytes(slots)


def _prints_bytes(weights: int, speakers: int) -> int:
    return speakers * (Layout(weights, 0).size + 4) + _crowds_bytes(speakers)


def _crowds_bytes(enrolled: int) -> int:
    return 86 * sum(crowd < enrolled for crowd in CROWDS)


def _forms_bytes(sizes: Sequence[int]) -> int:
    """Each form's table, one kernel for the small forms, and a loop for the large."""
    unrolled = max((size for size in sizes if size <= _UNROLLED_FEATURES), default=0)
    code = 6 * unrolled * (unrolled + 6) + 200 * (max(sizes) > _UNROLLED_FEATURES)
    return code + _form_tables_bytes(sizes)


def _form_tables_bytes(sizes: Sequence[int]) -> int:
    return sum(12 + 8 * size + (size + 1) ** 2 // 4 * 4 for size in sizes)


class TooLittleFlash(VoxchipError):
    def __init__(self, least: int, max_flash: int) -> None:
        super().__init__(
            Argument("max_flash", max_flash),
            f": this model needs at least {least} bytes. "
            "Give that many, or choose fewer speakers or features, or a smaller method.",
        )
        self.least = least


def require_flash(least: int, max_flash: int | None) -> None:
    if max_flash is not None and max_flash < least:
        raise TooLittleFlash(least, max_flash)
