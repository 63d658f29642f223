"""The builder of the encoders, on synthetic voices and a made-up teacher."""

import zlib
from copy import deepcopy
from dataclasses import replace

import kaldi_native_fbank as kaldi
import msgspec
import numpy as np
import onnx
import pytest
import torch
import typer
from typer.testing import CliRunner

from signals import bursts, tone
from voxchip.tools.dev.encoder import __main__ as main
from voxchip.tools.dev.encoder import building, material, network, spectra
from voxchip.tools.dev.encoder.augmentation import MATES, Augmenter, features
from voxchip.tools.dev.encoder.pieces import find_sources
from voxchip.tools.dev.encoder.quantisation import quantise
from voxchip.tools.dev.encoder.student import Size
from voxchip.tools.dev.encoder.training import Recipe, Trainer
from voxchip.trainer.engines.neural.encoder import Encoder, EncoderStream
from voxchip.trainer.frontends.logmel.presets import LOG_MEL
from voxchip.trainer.frontends.stream import FeatureStream, extract
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.workers import Workers

LARGE = Size("large", network.Shape(16, (1, 2), 16, 7, 12), rate=0.02, decay=0.03)
SMALL = Size("small", network.Shape(16, (1,), 8, 3, 8), rate=0.02, decay=0.03)
RECIPE = Recipe((LARGE, SMALL), 80, batch=640)
TEACHER = """
<ir_version: 8, opset_import: ["": 13]>
teacher (float[batch, frames, 80] feats) => (float[batch, 24] embs) {
    projected = MatMul(feats, weights)
    sizes = Abs(projected)
    embs = ReduceMean<axes = [1], keepdims = 0>(sizes)
}
"""


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("encoder")
    teacher = onnx.parser.parse_model(TEACHER)
    weights = np.random.default_rng(0).normal(size=(80, 24)).astype(np.float32)
    teacher.graph.initializer.append(onnx.numpy_helper.from_array(weights, "weights"))
    onnx.save(teacher, folder / "teacher.onnx")
    synthetic.write_voices(folder / "speech", synthetic.voices(10, clips=2, seconds=5))
    next((folder / "speech").glob("voice-*")).joinpath("broken.wav").write_bytes(b"RIFF")
    sources = find_sources([folder / "speech"], [])
    return building.Builder(sources, [], folder / "teacher.onnx", folder / "work", Workers(1))


@pytest.fixture(scope="module")
def built(builder):
    """The encoders, and the trainer that holds their floating-point selves."""
    encoders = builder.build(RECIPE)
    trainer = Trainer(RECIPE, builder.material(), [])
    trainer.resume(builder.checkpoint(RECIPE))
    return encoders, trainer


def test_the_teacher_hears_kaldis_filter_bank():
    samples, options = synthetic.speak(1, 1), kaldi.FbankOptions()
    options.frame_opts.dither, options.frame_opts.window_type = 0, "hamming"
    options.mel_opts.num_bins = 80
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(16000, samples.tolist())
    wanted = np.array([bank.get_frame(n) for n in range(bank.num_frames_ready)])
    assert spectra.kaldi_fbank(samples)[0] == pytest.approx(wanted, abs=0.01)


def test_the_student_is_trained_on_the_features_that_a_device_computes():
    samples = synthetic.speak(1, 3)
    extracted = FeatureStream(LOG_MEL).push(samples)
    powers = torch.from_numpy(spectra.band_powers(samples)[0, extracted.speech])
    assert np.mean(np.abs(features(powers).numpy() - extracted.features) < 1) > 0.97


def test_a_warp_scales_the_frequencies():
    powers = spectra.band_powers(bursts(tone(2000, 16000), 16000), len(spectra.WARPS))
    peaks_hz = np.take(LOG_MEL.corners, powers.sum(axis=1).argmax(axis=1) + 1) * 16000 / 512
    assert peaks_hz == pytest.approx(2000 * np.array(spectra.WARPS), rel=0.03)


def test_the_hand_written_gradients_are_right():
    torch.manual_seed(0)
    x, weight, bias, shares = (
        torch.randn(*shape, dtype=torch.float64, requires_grad=True)
        for shape in ((6, 3), (3, 6), (3,), (3, 2, 1))
    )
    assert torch.autograd.gradcheck(network._Residual.apply, (x, weight, bias, 2))
    assert torch.autograd.gradcheck(
        lambda x, shares: network._Moments.apply(x.view(3, 2, 3) + 0, shares), (x, shares)
    )


def test_calibration_speakers_are_never_trained_on_even_without_their_labels(builder, tmp_path):
    names = [source.paths[0].parent.name for source in builder.sources]
    held = [name for name in names if zlib.crc32(name.encode()) % 4 == 0]
    voices = len(builder.material().voices.unique())
    assert held
    assert voices == (len(names) - len(held)) * len(spectra.WARPS)

    speaker = builder.sources[names.index(held[0])].paths[0].parent
    sources = [*builder.sources, *find_sources([], [speaker])]
    mixed = replace(builder, sources=sources, work=tmp_path)
    assert len(mixed.material().voices.unique()) == voices
    assert len(material.load(sorted(mixed.folder.glob("*.npz")))[1].voices.unique()) == len(held)


def test_training_brings_the_student_nearer_to_the_teacher(builder, built):
    untrained, trained = Trainer(RECIPE, builder.material(), []), built[1]
    longer = Trainer(replace(RECIPE, steps=81), builder.material(), [])
    longer.resume(builder.checkpoint(RECIPE))
    assert trained.step == RECIPE.steps
    assert longer.advance() > untrained.advance() + 0.2


def test_the_small_student_follows_the_large_one(built):
    crops = built[1].sample()
    large, small = (each.network.eval()(crops) for each in built[1].students)
    assert torch.cosine_similarity(large[:, -SMALL.shape.size :], small).mean() > 0.5


def test_neighbouring_crops_share_a_device(builder):
    """All are of one piece, so their mean spectra differ mostly by their devices."""
    torch.manual_seed(0)
    crops = Augmenter(builder.material(), []).crops(torch.zeros(60 * MATES, dtype=torch.long), 100)
    means = crops.mean(1).view(-1, MATES, crops.shape[2])
    assert means.var(1).mean() < means.var(0).mean() / 4


def test_a_resumed_run_ends_as_an_unbroken_one(builder, built, tmp_path):
    broken = replace(builder, work=tmp_path)
    trainer = Trainer(RECIPE, broken.material(), [])
    for _ in range(50):
        trainer.advance()
    trainer.save(broken.checkpoint(RECIPE))
    told = []
    resumed = replace(broken, workers=Workers(1, lambda *report: told.append(report[1:])))
    assert resumed.build(RECIPE) == built[0]
    assert told == [(0, 0), (80, 80)]


def test_the_integers_agree_with_their_floating_point_self(built):
    """Unwhitened, since so few voices leave axes that hold little but the rounding's noise."""
    trainer = built[1]
    floating = deepcopy(trainer.students[0].network)
    with torch.no_grad():  # The features sum to nothing, so a long run's weights drift like this.
        floating.direct.weight.view(-1, 2, 64)[-1, :, :-1] += 0.5
    encoder = quantise(floating, trainer.sample())
    for voice in range(20, 24):
        frames = extract(LOG_MEL, synthetic.speak(voice, 4))[:101]
        found = encoder.embeddings_q14(EncoderStream(encoder).tally(frames)[None])[0] / 2**14
        with torch.no_grad():
            exact = floating.eval()(torch.from_numpy(frames).float()[None])[0].numpy()
        assert found @ exact / np.linalg.norm(found) / np.linalg.norm(exact) > 0.98


def command(*arguments):
    (app := typer.Typer()).command()(main.rebuild)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_one_command_writes_the_encoders(builder, tmp_path, monkeypatch):
    monkeypatch.setattr(main, "RECIPE", RECIPE)
    speech = "--labelled", builder.teacher.with_name("speech")
    options = "--steps", 3, "--output", tmp_path
    finished = command(builder.teacher, builder.work, *speech, *options)
    assert finished.exit_code == 0
    assert "3 of 3" in finished.output
    for size in RECIPE.sizes:
        stored = (tmp_path / f"encoder-{size.name}.json").read_bytes()
        assert msgspec.json.decode(stored, type=Encoder).head.size == size.shape.size


def test_it_says_so_when_there_is_no_speech(builder, tmp_path):
    finished = command(builder.teacher, tmp_path, "--unlabelled", tmp_path, "--output", tmp_path)
    assert finished.exit_code == 1
    assert "no speech" in finished.output
