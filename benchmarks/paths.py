"""Convert a million TUM poses beside evo, and film a short path and a long one: python benchmarks/paths.py"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import by_turns

POSES = 10**6
CAMRIG = [sys.executable, "-m", "camrig"]
EVO = """
import sys
from evo.tools import file_interface as files
write = files.write_tum_trajectory_file if sys.argv[1] == "tum" else files.write_kitti_poses_file
write("theirs.txt", files.read_tum_trajectory_file("in.txt"))
"""


def peak_megabytes(command):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, command
    return usage.ru_maxrss / 1024


def write_input():
    rng = np.random.default_rng(0)
    with Path("in.txt").open("w") as file:
        for first in range(0, POSES, 10**4):  # in blocks, as a child's peak starts from its parent's
            turns = rng.normal(size=(10**4, 4))
            turns /= np.linalg.norm(turns, axis=1, keepdims=True)
            times = 1.3e9 + (first + np.arange(10**4)) / 100
            np.savetxt(file, np.column_stack([times, rng.normal(size=(10**4, 3)), turns]), "%.6f")


def first_lines(name):
    with Path(name).open() as file:
        return [line for line in file.readlines(10**6) if not line.startswith("#")][:1000]


def convert(to):
    peaks = {}
    commands = {
        "camrig": [*CAMRIG, "path", "convert", "in.txt", "ours.txt", "--to", to],
        "evo": [sys.executable, "-c", EVO, to],
    }
    rivals = {name: lambda name=name: peaks.update({name: peak_megabytes(commands[name])}) for name in commands}
    seconds = by_turns(rivals, rounds=3)
    ours, theirs = (np.loadtxt(first_lines(name)) for name in ("ours.txt", "theirs.txt"))
    assert np.abs(np.abs(ours) - np.abs(theirs)).max() < 1e-5, "the two disagree"
    figures = ", ".join(f"{name} {seconds[name]:.1f} s and {peaks[name]:.0f} MB" for name in commands)
    print(f"TUM to {to}: {figures}: {seconds['evo'] / seconds['camrig']:.1f}x as fast")


def film(output, *flags):
    command = [*CAMRIG, "film", "--path", "orbit.toml", "-o", output, "--size", "640x360", "--quality", "low", *flags]
    short, long = (peak_megabytes([*command, "--seconds", seconds]) for seconds in ("4", "40"))
    print(f"Film to {output}: {short:.0f} MB for 120 frames, {long:.0f} MB for 1,200: {long / short:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_input()
        convert("tum")
        convert("kitti")
        peak_megabytes([*CAMRIG, "path", "make", "orbit", "--radius", "20", "-o", "orbit.toml"])
        film("a.mp4")
        film("a.gif")
        film("dataset", "--depth-format", "png", "--ids", "--poses", "transforms")
