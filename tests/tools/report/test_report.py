"""The report as a reader meets it: what it says, whatever the model and the clips."""

import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import matplotlib
import msgspec
import numpy as np
import pytest

from support import run
from voxchip.tools.report import findings, render_report, write_report
from voxchip.trainer import VoxchipError, evaluate, remove
from voxchip.trainer.evaluation.figures import Evaluation
from voxchip.trainer.model.notes import Notes
from voxchip.trainer.recordings import synthetic

CHARTS = {"confusion", "det", "scores", "lengths", "features", "search", "boosting"}
TRAINING = {"features", "search", "boosting"}


class Page(HTMLParser):
    """`texts` holds the pieces of text in each figure, and `drawn` those in its chart."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts, self.drawn = set(), [], {}, {}
        self._figure, self._in_chart = "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        if tag == "svg":
            self._in_chart, self.drawn[self._figure] = True, []
        elif not self._in_chart:
            self._figure = dict(attributes).get("id", self._figure)

    def handle_endtag(self, tag):
        self._in_chart &= tag != "svg"

    def handle_data(self, text):
        if text.strip():
            where = self.drawn if self._in_chart else self.texts
            where.setdefault(self._figure, []).append(text.strip())


@pytest.fixture(scope="module")
def tested(trained, test_voices):
    strangers = synthetic.voices(2, clips=1, seconds=3, first_voice=10)
    return evaluate(trained("voiceprint"), test_voices, strangers)


def again(model, trials):
    return [each.cut(model, len(each.frames)) for each in trials]


def with_speakers(model, names):
    """A voiceprint model in which the four voices take turns under these names."""
    prints = tuple(model.scorer.voiceprints[index % 4] for index in range(len(names)))
    scorer = msgspec.structs.replace(model.scorer, voiceprints=prints)
    return msgspec.structs.replace(model, speakers=tuple(names), scorer=scorer, notes=Notes())


def test_each_method_has_its_charts_and_no_empty_section(model, test_voices):
    evaluation = evaluate(model, test_voices)
    page = Page(html := render_report(evaluation))
    assert f"{model.identities[0]:08X}" in html
    assert ("What training chose" in html) == bool(TRAINING & page.drawn.keys())
    assert page.drawn.keys() >= CHARTS - TRAINING
    assert CHARTS & page.texts.keys() == page.drawn.keys()
    assert ("search" in page.drawn) == bool(model.notes.search_milli)
    assert ("boosting" in page.drawn) == bool(model.notes.boosting_milli)
    assert "False accept rate (FAR)" in page.drawn["det"]
    for name, rate in evaluation.rates().items():
        assert page.texts[name][1] == f"{100 * rate.value:.1f}"

    seconds, rate = min(findings.accuracy_by_length(evaluation).items())
    frames = model.front_end.frames_in(seconds)
    cut = [replace(each, frames=each.frames[:frames]) for each in evaluation.targets]
    assert rate == Evaluation(model, again(model, cut)).accuracy


def test_the_command_writes_the_same_page_as_the_function(tested, test_voices, tmp_path):
    tested.model.save(tmp_path / "door.vox")
    synthetic.write_voices(tmp_path / "test", test_voices)
    page = tmp_path / "out" / "report.html"
    done = run("evaluate", tmp_path / "door.vox", tmp_path / "test", "--report", page, "--json")
    assert (done.returncode, json.loads(done.stdout)["clips"]) == (0, 8)
    assert page.stat().st_mode & 0o777 == 0o600

    with matplotlib.rc_context({"lines.linewidth": 9, "text.usetex": True}):
        write_report(evaluate(tested.model, tmp_path / "test"), tmp_path / "again.html")
    assert page.read_bytes() == (tmp_path / "again.html").read_bytes()
    assert tmp_path.name not in page.read_text("utf-8")
    assert "voice-01/synthetic-01.wav" in Page(page.read_text("utf-8")).texts["worst-targets"]


def test_a_report_never_replaces_a_model(tested, tmp_path):
    tested.model.save(path := tmp_path / "door.vox")
    before = path.read_bytes()
    done = run("evaluate", path, "unread", "--report", path)
    assert (done.returncode, "ends in .html" in done.stderr) == (2, True)
    with pytest.raises(VoxchipError, match=r"ends in \.html"):
        write_report(tested, path)
    assert path.read_bytes() == before


def test_names_stay_text_and_nothing_is_fetched(tested, tmp_path):
    names = ['x*/"y??/', "<script>", "$a_b$", "_x", "José", "山田たろう", "</svg>&lt;", r"$\bad{$"]
    model = with_speakers(tested.model, names)
    model = msgspec.structs.replace(model, notes=Notes(search_milli=((1, 2),) * len(names)))
    pairs = zip(tested.targets, names, strict=True)
    trials = [replace(each, speaker=name, source="<img src=x>\udce9") for each, name in pairs]
    evaluation = Evaluation(model, again(model, trials), again(model, tested.impostors))
    write_report(evaluation, tmp_path / "names.html")
    html = (tmp_path / "names.html").read_text("utf-8")
    page = Page(html)
    for texts in (page.drawn["confusion"], page.drawn["features"], page.texts["speakers"]):
        assert set(names) <= set(texts)
    assert r"<img src=x>\udce9" in page.texts["worst-targets"]

    assert not page.tags & {"script", "img", "image", "link", "iframe", "a"}
    ids = [value for name, value in page.attributes if name == "id"]
    links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    assert len(ids) == len(set(ids))
    assert {*links, *re.findall(r"url\((.*?)\)", html)} <= {f"#{each}" for each in ids}


def test_one_speaker_with_no_strangers(tested):
    model = with_speakers(tested.model, ["voice-01"])
    html = render_report(Evaluation(model, again(model, tested.targets[:2])))
    page = Page(html)
    assert page.drawn.keys() == {"scores"}
    assert not {"accuracy", "thresholds"} & page.texts.keys()
    assert "No impostors were tested" in html


def test_two_hundred_speakers_are_given_by_index(tested):
    model = with_speakers(tested.model, [f"voice-{number:03}" for number in range(200)])
    trials = [replace(tested.targets[n % 4 * 2], speaker=f"voice-{n:03}") for n in (0, 99, 198)]
    html = render_report(Evaluation(model, again(model, trials)))
    page = Page(html)
    assert "#100" in page.drawn["confusion"]
    assert set(model.names) <= set(page.texts["speakers"])
    assert len(html) < 500_000


def test_removed_speakers_and_clips_with_no_speech(tested):
    model = remove(remove(tested.model, "voice-01"), "voice-03")
    second, fourth = tested.targets[2], tested.targets[6]
    silent = replace(second, source="silent", frames=second.frames[:0])
    misfiled = replace(fourth, source="misfiled", speaker="voice-02")
    evaluation = Evaluation(model, again(model, [second, fourth, misfiled, silent]))
    assert findings.confusion(evaluation).tolist() == [[1, 1, 1], [0, 1, 0]]
    assert [clip.file for clip in findings.worst_targets(evaluation)[:2]] == ["silent", "misfiled"]
    assert findings.speakers(evaluation)[0] == findings.Speaker(
        "voice-02", 1, clips=3, right=1, rejected=2, false_accepts=0, taken_for="voice-04"
    )
    assert [*findings.accuracy_by_length(evaluation).values()][-1].value == 0.5

    html = render_report(evaluation)
    assert "(no speech)" in Page(html).drawn["confusion"]
    assert "no speech" in Page(html).texts["worst-targets"]
    assert "voice-01" not in html

    nothing = again(model, [silent])
    page = Page(render_report(Evaluation(model, nothing, [replace(nothing[0], speaker="other")])))
    assert not {"det", "scores", "lengths", "thresholds"} & page.texts.keys()


def test_the_operating_point_and_threshold_are_those_of_verify(tested, test_voices):
    target_as_impostor = replace(tested.targets[0], speaker="twin", source="twin")
    evaluation = Evaluation(tested.model, tested.targets, [*tested.impostors, target_as_impostor])
    rates = evaluation.verify_far.value, evaluation.verify_frr.value
    assert rates[0] > 0
    assert np.allclose(findings.operating_point(evaluation), rates)

    closest = findings.worst_impostors(evaluation)[0]
    verdict = tested.model.verify("voice-01", *test_voices["voice-01"][0])
    assert (closest.file, closest.claim) == ("twin", "voice-01")
    assert closest.threshold == verdict.threshold


def test_the_table_of_thresholds_counts_both_errors(tested):
    twin = replace(tested.targets[0], speaker="twin")
    evaluation = Evaluation(tested.model, tested.targets, [*tested.impostors, twin])
    rows = findings.thresholds(evaluation)
    assert [accepts.errors for _, accepts, _ in rows] == [0, 1, 2]
    for threshold, accepts, rejects in rows:
        assert accepts == ((evaluation.impostor_scores >= threshold).sum(), 12)
        assert rejects == ((evaluation.target_scores < threshold).sum(), 8)
    assert str(rows[0][2]) in Page(render_report(evaluation)).texts["thresholds"]
