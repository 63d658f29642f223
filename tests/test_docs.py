"""The manual's commands and examples run, in order, in a folder of synthetic recordings."""

import re
import shlex
import shutil

import pytest
import soundfile
import typer

from building import STRICT, call
from support import ROOT, needs, run
from voxchip.codegen import export
from voxchip.tools.cli import app
from voxchip.trainer import new
from voxchip.trainer.recordings import synthetic

PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
EXAMPLES = sorted((ROOT / "docs" / "examples").glob("*.c"))

# These need a board on a cable, a microphone or the evaluation speech, or have tests of their own
# that are slow. Their options are still checked.
ONLY_PARSED = re.compile(
    r"voxchip (flash|record|demo|compare|reproduce|microphones)\b|--port|--impostors|--mic( |$)"
)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"))


@pytest.fixture
def folder(tmp_path, monkeypatch, voices, test_voices, trained):
    two = ["voice-01", "voice-02"]
    synthetic.write_voices(tmp_path / "recordings", {name: voices[name] for name in two})
    synthetic.write_voices(tmp_path / "test", {name: test_voices[name] for name in two})
    synthetic.write_voices(tmp_path / "strangers", synthetic.voices(2, 1, 3, first_voice=50))
    soundfile.write(tmp_path / "clip.wav", synthetic.speak(0, 2, take=200), 16000)
    trained("hybrid").save(tmp_path / "door.vox")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_its_commands_run(page, folder):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    for line in (each for each in lines if each.startswith("voxchip ")):
        _, command, *arguments = shlex.split(line, comments=True)
        if ONLY_PARSED.search(line.partition("#")[0].strip()):
            typer.main.get_command(app).commands[command].make_context(command, arguments)
        else:
            finished = run(command, *arguments)
            assert finished.returncode == 0, (line, finished.stderr)


@pytest.mark.parametrize("page", ["README.md", "usage.md", "recording.md", "voiceprint.md"])
def test_its_python_runs(page, folder):
    assert blocks(page, "python")
    for block in blocks(page, "python"):
        exec(block, {})


@needs("gcc")
def test_the_readmes_c_greets_the_speaker(folder, trained):
    export(trained("hybrid"), folder, "door")
    [example] = blocks("README.md", "c")
    (folder / "main.c").write_text(example)
    shutil.copy(ROOT / "tests" / "readme_board.c", folder)
    call("gcc", "-std=c99", *STRICT, "main.c", "readme_board.c", "door.c", "-o", "main")
    speech = synthetic.speak(1, 3, take=100).tobytes() + bytes(32000)
    assert call(folder / "main", input=speech) == "Hello, voice-02\n"


@needs("gcc")
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_compiles(example, tmp_path):
    export(new(1, phrase="phrase" in example.read_text("ascii")), tmp_path, "door")
    call("gcc", "-std=c99", *STRICT, "-O2", "-I.", "-c", example, cwd=tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)", PAGES[page].read_text("utf-8")
    ):
        target = PAGES[page].parent / (file or page)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
