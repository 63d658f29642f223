"""Running compilers, and the programs that they build."""

import hashlib
import os
import shutil
import subprocess
import sys
from functools import wraps
from pathlib import Path

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wundef", "-Werror")

_TESTS = Path(__file__).resolve().parent


def call(*command, **options):
    """Run a program that must succeed, and give what it printed."""
    finished = subprocess.run(list(map(str, command)), capture_output=True, **options)
    assert finished.returncode == 0, (finished.stdout + finished.stderr).decode(errors="replace")
    return finished.stdout.decode()


def remembering(run):
    """A `Compiler.run` that builds each of voxchip's own scratch folders once."""
    outputs = {}

    @wraps(run)
    def run_once(compiler, arguments, *, subject):
        folder, output = Path(subject).parent, arguments[-1]
        if not folder.name.startswith("voxchip-"):
            return run(compiler, arguments, subject=subject)
        inputs = sorted(each for each in folder.iterdir() if each.suffix in (".c", ".h", ".ld"))
        digest = hashlib.sha256(repr([(f.name, f.read_bytes()) for f in inputs]).encode()).digest()
        key = compiler, digest, *(str(each).replace(str(folder), "") for each in arguments[:-1])
        if key not in outputs:
            run(compiler, arguments, subject=subject)
            outputs[key] = output.read_bytes()
        output.write_bytes(outputs[key])
        output.chmod(0o700)
        return ""

    return run_once


def contents(folder):
    """Every file under a folder, and every empty folder as None."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if path.is_file() or not any(path.iterdir())
    }


def copy_source(folder):
    """A copy of the package to change, as `folder`/voxchip."""
    for package in ("trainer", "codegen", "runtime_c", "tools"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(_TESTS.parent / package, folder / "voxchip" / package, ignore=ignored)
    return folder / "voxchip"


def call_in_copy(folder, program):
    """Run some Python on that copy, and give what it printed."""
    path = {"PYTHONPATH": os.pathsep.join([str(folder), str(_TESTS)])}
    return call(sys.executable, "-c", program, cwd=folder, env=os.environ | path)
