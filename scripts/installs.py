"""Install the last commit in the ways that users do, each outside the checkout, and try it.

    python scripts/installs.py wheel git            # each plays under Xvfb, and films
    python scripts/installs.py oldest               # the oldest dependencies allowed; it needs Python 3.11
    python3.13 scripts/installs.py library          # the library's tests, on the Python that runs this

It takes some minutes each, and needs git, Xvfb, xdotool and Mesa.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARY = ("core", "rigs", "modifiers", "directing", "paths", "test_contract.py", "test_traces.py")
TEST_TOOLS = ("pytest", "hypothesis", "scipy", "trimesh")
COUNT_FRAMES = "import av; assert len(list(av.open('a.mp4').decode())) == 12"
SECONDS_TO_APPEAR = 300


class Environment:
    """An empty virtual environment, beside a clone that is not on its path."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.clone, self.programs = folder, folder / "clone", folder / "venv" / "bin"
        subprocess.run(["git", "clone", "--quiet", ROOT, self.clone], check=True)
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)

    def run(self, program: str, *arguments: str | Path) -> None:
        subprocess.run([self.programs / program, *arguments], cwd=self.folder, check=True)

    def pip(self, command: str, *arguments: str | Path) -> None:
        self.run("pip", command, "--quiet", "--disable-pip-version-check", *arguments)

    def test_library(self) -> None:
        self.run("pytest", "--quiet", *(self.clone / "tests" / name for name in LIBRARY))

    def play_and_film(self) -> None:
        self.run("camrig", "film", "--seconds", "2", "--fps", "6", "--size", "320x180", "-o", "a.mp4")
        self.run("python", "-c", COUNT_FRAMES)
        (self.folder / "a.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 3 1\nf 1 2 3\n")
        self.run("camrig", "path", "make", "orbit", "--scene", "a.obj", "--seconds", "0.1", "-o", "a.toml")
        self.run("camrig", "path", "plot", "a.toml", "a.obj")
        self.run("camrig", "film", "a.obj", "--path", "a.toml", "--size", "320x180", "--depth", "-o", "set")
        with display() as screen:
            self._play(os.environ | {"DISPLAY": screen, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"})

    def _play(self, settings: dict[str, str]) -> None:
        """Until F12 has saved a picture, and Escape has ended it."""

        def press(key: str) -> None:
            command = ["xdotool", "search", "--pid", str(game.pid), "windowfocus", "key", "--window", "0", key]
            subprocess.run(command, env=settings, capture_output=True)
            time.sleep(1)

        command = [self.programs / "camrig", "play", "--camera", "orbit", "--size", "320x180"]
        with subprocess.Popen(command, cwd=self.folder, env=settings) as game:
            try:
                for _ in range(SECONDS_TO_APPEAR):
                    if game.poll() is None:
                        press("Escape" if any(self.folder.glob("screenshot-*.png")) else "F12")
            finally:
                game.kill()
        if game.returncode or not any(self.folder.glob("screenshot-*.png")):
            sys.exit(f"camrig play ended with {game.returncode}, or took no screenshot")


@contextlib.contextmanager
def display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def wheel(place: Environment) -> None:
    place.pip("wheel", "--no-deps", place.clone)
    place.pip("install", f"{next(place.folder.glob('*.whl'))}[app]")
    place.play_and_film()


def git(place: Environment) -> None:
    place.pip("install", f"camrig[app] @ git+{ROOT.as_uri()}")
    place.play_and_film()


def oldest(place: Environment) -> None:
    project = tomllib.loads((place.clone / "pyproject.toml").read_text())["project"]
    needs = [need for group in (project["dependencies"], *project["optional-dependencies"].values()) for need in group]
    pins = [need.replace(">=", "==") for need in needs if ">=" in need]
    place.pip("install", "--prefer-binary", f"{place.clone}[app]", *pins, *TEST_TOOLS)
    place.play_and_film()
    place.test_library()


def library(place: Environment) -> None:
    place.pip("install", "--requirement", place.clone / "requirements" / "dev.txt", place.clone)
    place.test_library()


def main() -> None:
    trials = {trial.__name__: trial for trial in (wheel, git, oldest, library)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trials", nargs="+", choices=trials)
    os.environ.pop("PYTHONPATH", None)
    for name in parser.parse_args().trials:
        with tempfile.TemporaryDirectory() as folder:
            trials[name](Environment(Path(folder)))
        print(f"{name}: it works, on Python {sys.version.split()[0]}", flush=True)


if __name__ == "__main__":
    main()
