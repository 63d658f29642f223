import sys

from building import call

SLOW = {"scipy.signal", "scipy.fft", "scipy.special", "joblib", "matplotlib", "sounddevice"}
FOR_C = {"cffi", "jinja2", "unicorn", "elftools", "serial"}
LOADED = """
import sys, typer
from voxchip.tools.cli import app
[typer.main.get_command(app).commands[name] for name in {}]
print(*sys.modules)
"""


def loaded(commands):
    return set(call(sys.executable, "-c", LOADED.format(commands)).split())


def test_starting_loads_no_library_that_few_commands_need():
    modules = loaded("typer.main.get_command(app).commands")
    assert "jinja2" in modules
    assert not SLOW & modules


def test_a_command_that_needs_no_c_loads_nothing_for_it():
    modules = loaded(["identify", "enroll", "train", "evaluate", "calibrate", "record"])
    assert "soundfile" in modules
    assert not FOR_C & modules


def test_recognizing_loads_none_of_training():
    assert not {"voxchip.trainer.training", "scipy"} & loaded(["identify", "listen", "info"])
