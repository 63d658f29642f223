"""Older model files, brought to today's format. No number here may ever change.

Large tables pass through undecoded, and the result is checked as any file is.
"""

import hashlib
import zlib
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from msgspec import Raw, Struct, json

from voxchip.trainer.fixed import log2_q8
from voxchip.trainer.part import require

Document: TypeAlias = dict[str, Any]

_NO_NOTES = Raw(b'{"forecast":null,"search_milli":[],"boosting_milli":[]}')


class _FrontEnd(Struct, forbid_unknown_fields=True):
    rate: int
    frame: int
    hop: int
    order: int
    prosody: bool
    hiss: bool

    def __post_init__(self) -> None:
        is_known = self.rate in (8000, 16000) and 0 < self.hop <= self.frame <= 512
        require(is_known and 0 < self.order <= 20, "the front end is out of range")

    def frames_in(self, seconds: float) -> int:
        return round(seconds * self.rate / self.hop)


class _Block(Struct, forbid_unknown_fields=True):
    columns: list[int]
    voicing: list[int]
    whitening_q15: list[int]


class _Prior(Struct, forbid_unknown_fields=True):
    front_end: _FrontEnd
    blocks: list[_Block]
    centre_q14: list[int]
    emphasis_q8: list[int]
    directions_q7: list[list[int]]


class _Gate(Struct, forbid_unknown_fields=True):
    cepstra: int
    least_spread: Raw
    least_motion: Raw


def fields_of(content: bytes | Raw) -> Document:
    """A JSON object's values, each still encoded."""
    return json.decode(content, type=dict[str, Raw])


def from_format_2(old: Document) -> Document:
    """Write down what format 2 left to the program, with the values that it had there."""
    front_end = json.decode(old["front_end"], type=_FrontEnd)
    rule = fields_of(old["rule"])
    gate = json.decode(rule["gate"], type=_Gate)
    rule["gate"] = {"size": gate.cepstra, "least": [gate.least_spread, gate.least_motion]}
    rule |= {"lift": None, "speaker_lifts": [], "impostors": None}
    return old | {
        "identities": json.encode(_identities(old, front_end)),
        "front_end": _front_end(front_end),
        "scorer": _scorer(fields_of(old["scorer"]), front_end),
        "rule": rule,
        "endpointing": {
            "pause_frames": front_end.frames_in(0.6),
            "longest_frames": front_end.frames_in(6),
            "loudness": None,
        },
        "checks": None,
    }


def _identities(old: Document, front_end: _FrontEnd) -> list[int]:
    rates = sorted({front_end.rate, 16000})
    encoded = (json.encode([old | {"notes": _NO_NOTES}, rate]) for rate in rates)
    return [int.from_bytes(hashlib.sha256(each).digest()[:4]) for each in encoded]


def _front_end(old: _FrontEnd) -> Document:
    return {
        "kind": "lpcc",
        "version": 1,
        "rate": old.rate,
        "frame": old.frame,
        "hop": old.hop,
        "vad": {
            "margin_q8": 640,
            "rise_q8": 940 * old.hop // old.rate,
            "first_floor_q8": int(log2_q8(np.array(old.frame * 200**2))),
        },
        "half_band": {"taps_q14": [5184, -1644, 892, -545, 341, -209, 121, -64, 28, -8]},
        "order": old.order,
        "prosody": old.prosody,
        "window_q10": np.rint(np.hamming(old.frame) * 1024).astype(int).tolist(),
        "white_noise_shift": 14,
        "hiss_shift": 14 if old.hiss else None,
        "voiced_q8": 154,
    }


def _scorer(old: Document, front_end: _FrontEnd) -> Document:
    match json.decode(old["engine"], type=str):
        case "elimination":
            return old | {"engine": "gaussian"}
        case "forest":
            return old | {"engine": "trees"}
        case "hybrid":
            return old | {"most_ratio_q8": 1536, "unvoiced": None, "distances": None}
        case "voiceprint":
            return old | _voiceprint(json.decode(old["prior"], type=_Prior), front_end)
    raise ValueError("its engine is not known")


def _voiceprint(prior: _Prior, front_end: _FrontEnd) -> Document:
    require(prior.front_end == front_end, "the voiceprints are of another front end")
    numbers = chain(
        *(block.columns + block.voicing + block.whitening_q15 for block in prior.blocks),
        (front_end.rate, front_end.frame, front_end.hop, front_end.order, front_end.hiss),
        *(prior.centre_q14, prior.emphasis_q8, *prior.directions_q7),
    )
    ridge = {"background_frames": 8, "constant_ridge_q16": 1 << 14}
    return {
        "fingerprint": zlib.crc32(np.fromiter(numbers, "<i4").tobytes()),
        "print_versions": [2],
        "enrollment": {"least_frames": front_end.frames_in(6), "frames_a_clipped": 8},
        "prior": {
            "blocks": [fields_of(json.encode(block)) | ridge for block in prior.blocks],
            "centre_q14": prior.centre_q14,
            "emphasis_q8": prior.emphasis_q8,
            "directions_q7": prior.directions_q7,
        },
        "voicing": {
            "pitch_row": 1 + prior.blocks[0].columns.index(2 * front_end.order),
            "frames_a_voiced": 6,
            "least_voicing": 15,
            "least_pitch_variance_q8": 4096,
        },
    }
