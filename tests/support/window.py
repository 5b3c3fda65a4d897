"""Run a program in a real window, and work it with xdotool."""

import contextlib
import json
import os
import subprocess
import sys
import time

import numpy as np
from PIL import ImageGrab

# Runs `camrig ARGS` or a script, and after each frame writes down what the game's public state is.
_WATCHED = """
import json, os, runpy, sys
from camrig.game import Game
step = Game.step
def watched(game, dt, input=None):
    view = step(game, dt, input)
    game.frames = getattr(game, "frames", 0) + 1
    state = dict(frame=game.frames, live=game.director.live, keys=sorted(input.keys), cursor=input.cursor,
        size=game.size, position=list(view.position), angles=game.axes.angles(view.forward), sticks=input.left_stick)
    with open("state.new", "w") as file:
        json.dump(state, file)
    os.replace("state.new", "state.json")
    return view
Game.step = watched
del sys.argv[0]
if sys.argv[0] == "camrig":
    runpy.run_module("camrig", run_name="__main__")
else:
    runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Window:
    def __init__(self, process, display, folder):
        self.process, self.display, self.folder = process, display, folder
        self.until(lambda state: state["frame"] > 2, seconds=90)
        self.id = self.xdotool("search", "--pid", process.pid).split()[0]
        self.do("windowfocus", "--sync", self.id)

    def xdotool(self, *arguments):
        environment = os.environ | {"DISPLAY": self.display}
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True, timeout=20).stdout

    def do(self, *arguments):
        """Send input, and return the state once the game has had frames enough to see it."""
        self.xdotool(*arguments)
        frame = self.until(lambda _: True)["frame"]
        return self.until(lambda state: state["frame"] > frame + 3)

    def point_at(self, x, y):
        return self.do("mousemove", "--window", self.id, x, y)

    def until(self, condition, seconds=20):
        deadline, state = time.monotonic() + seconds, None
        while time.monotonic() < deadline and self.process.poll() is None:
            with contextlib.suppress(FileNotFoundError):
                if condition(state := json.loads((self.folder / "state.json").read_text())):
                    return state
            time.sleep(0.01)
        raise AssertionError(f"it never happened; the last state was {state}\n{self.errors}")

    def picture(self):
        place = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.id).split())
        x, y, width, height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return np.array(ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display).convert("RGB"), int)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    @property
    def errors(self):
        return (self.folder / "errors").read_text()


@contextlib.contextmanager
def playing(display, folder, *arguments, **environment):
    environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"} | environment
    command = [sys.executable, "-c", _WATCHED, *map(str, arguments)]
    with (
        (folder / "output").open("w") as output,
        (folder / "errors").open("w") as errors,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=errors) as process,
    ):
        try:
            yield Window(process, display, folder)
        finally:
            process.kill()
