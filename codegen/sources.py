"""A model's C: its own header, source and tables, and the runtime headers that they include."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import jinja2

from voxchip.codegen import runtime
from voxchip.codegen.self_test import expected_digest, expected_phrase_digest
from voxchip.codegen.text import c_identifier, c_string
from voxchip.codegen.trees import as_code, lay_out
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.engines import prints
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.engines.phrase.scorer import PhraseScorer
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.model.capture import capture
from voxchip.trainer.model.decision import LEVELS
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.reference import Reference
from voxchip.trainer.model.references import reference_of


@dataclass(frozen=True)
class Sources:
    """What an export holds. The same model, name and rate always give the same bytes."""

    model: Model
    name: str
    mic_rate: int

    @classmethod
    def of(cls, model: Model, name: str = "model", mic_rate: int | None = None) -> Self:
        rates = model.front_end.mic_rates
        if mic_rate not in (None, *rates):
            raise VoxchipError(
                Argument("mic_rate", mic_rate),
                f": a model of {model.sample_rate} Hz takes samples at "
                f"{' or '.join(map(str, rates))} Hz. Give that, or train with another ",
                Argument("rate"),
                ".",
            )
        return cls(model, c_identifier(name), mic_rate or model.sample_rate)

    @property
    def decimates(self) -> bool:
        return self.mic_rate != self.model.sample_rate

    @property
    def model_id(self) -> int:
        return self.model.identities[self.decimates]

    @property
    def hop(self) -> int:
        """The microphone's samples from one frame to the next."""
        return self.model.front_end.hop * self.mic_rate // self.model.sample_rate

    def capture(self, audio: Audio) -> Pcm:
        """The samples that this C would be pushed."""
        return capture(audio, self.model.front_end, self.mic_rate)

    def reference(self) -> Reference:
        """The Python that this C must equal."""
        return reference_of(self.model, self.decimates)

    @cached_property
    def files(self) -> dict[str, str]:
        """Each file's text, by its name in a flat folder."""
        context, name = self._context(), self.name
        parts = {
            "front_end_part": f"frontends/{self.model.front_end.kind}.j2",
            "engine_part": f"engines/{self.model.scorer.engine}.j2",
            "checks_part": "checks.j2",
        }
        parts |= {"phrase_part": "phrase.j2"} if context["phrase"] else {}
        context |= {
            key: templates().get_template(t).make_module(context) for key, t in parts.items()
        }
        own = {
            name + end: templates().get_template(f"model{end}.j2").render(context)
            for end in (".h", ".c", "_tables.h")
        }
        return own | runtime.needed_by(*own.values())

    def _context(self) -> dict[str, object]:
        model = self.model
        scorer, rule, utterance = model.scorer, model.rule, model.utterance()
        phrase = scorer if isinstance(scorer, PhraseScorer) else None
        indices = len(model.speakers) + scorer.slots
        return {
            "export": self,
            "name": self.name,
            "NAME": self.name.upper(),
            "model": model,
            "front_end": model.front_end,
            "scorer": scorer,
            "phrase": phrase,
            "layout": scorer.layout if isinstance(scorer, EmbeddingScorer) else None,
            "rule": rule,
            "crowds": rule.crowds[: bisect_left(rule.crowds, indices) + 1],
            "totals": len(utterance.totals),
            "gate_totals": len(utterance.gate_totals),
            "taps": len(model.front_end.half_band.taps_q14) * self.decimates,
            "seconds": lambda frames: f"{round(model.front_end.milliseconds(frames) / 1000, 1):g}",
            "self_test_digest": expected_digest(model, self.decimates),
            "phrase_test_digest": phrase and expected_phrase_digest(model, self.decimates),
        }


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        as_code=as_code,
        bit_mask=lambda bits: sum(1 << bit for bit in bits),
        c_hex="0x{:08X}u".format,
        c_string=c_string,
        feature_names=_feature_names,
        lay_out=lay_out,
        zip=zip,
    )
    environment.globals.update(
        level_names=LEVELS, plain_print=prints.PLAIN, version_check=runtime.version_check
    )
    return environment


def _feature_names(columns: Iterable[int], front_end: FrontEnd) -> str:
    return ", ".join(front_end.feature_names[column] for column in columns)
