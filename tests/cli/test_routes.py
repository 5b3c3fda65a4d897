"""camrig tour, camrig path check, and camrig path make --avoid."""

import json
from pathlib import Path

import av
import numpy as np
import pytest
import trimesh

from camrig import Axes, paths
from camrig._cli import main

from support import near
from support.geometry import distances, level, world_triangles

pytestmark = pytest.mark.filterwarnings("always::UserWarning")
WALLS = world_triangles(level(Axes.Y_UP, ((0, -0.5, 0), (20, 1, 20)), ((0, 2, 0), (1, 4, 6))))
KEYS = "--key -5,1,0 --key 5,1,0 --seconds 5"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.Trimesh(WALLS.reshape(-1, 3), np.arange(WALLS.size // 3).reshape(-1, 3)).export("yard.glb")


def run(words):
    return main(words.split())


def test_make_avoids_a_scene():
    assert run(f"path make {KEYS} --avoid yard.glb --clearance 0.5 -o a.toml") == 0
    path = paths.load("a.toml")
    near(path.positions[[0, -1]], [(-5, 1, 0), (5, 1, 0)])
    assert distances(WALLS, path.positions).min() >= 0.5


def test_make_names_a_keyframe_that_is_in_a_wall(capsys):
    assert run("path make --key -5,1,0 --key 0,2,0 --avoid yard.glb -o a.toml") != 0
    assert "keyframe 2" in capsys.readouterr().err and not Path("a.toml").exists()


@pytest.mark.parametrize("ending", ["toml", "csv"])
def test_check_reports_a_wall_and_mends_the_path(ending, capsys):
    run(f"path make {KEYS} -o a.{ending}")
    capsys.readouterr()
    assert run(f"path check a.{ending} yard.glb --clearance 0.3 --json") == 1
    calls = json.loads(capsys.readouterr().out)["close_calls"]
    assert {call["distance"] for call in calls} == {0}
    near([calls[0]["start"], calls[-1]["end"]], [2.1, 2.9], 0.04)
    assert run(f"path check a.{ending} yard.glb --clearance 0.3 --mend b.{ending}") == 0
    assert distances(WALLS, paths.load(f"b.{ending}").positions).min() >= 0.3
    assert run(f"path check b.{ending} yard.glb --clearance 0.3") == 0
    assert run(f"path check a.{ending} yard.glb --mend a.{ending}") != 0


@pytest.mark.usefixtures("opengl")
def test_a_tour_is_filmed():
    assert run("tour yard.glb -o a.mp4 --seconds 2 --fps 6 --size 160x90") == 0
    with av.open("a.mp4") as film:
        frames = [frame.to_ndarray(format="gray").astype(int) for frame in film.decode()]
    assert len(frames) == 12 and np.abs(frames[0] - frames[-1]).mean() > 2


@pytest.mark.parametrize("output", ["a.toml", "a.glb", "a.json --to nerfstudio", "a.txt --to tum"])
def test_a_tour_is_written_as_a_path(output):
    assert run(f"tour yard.glb --as thing --seconds 3 -o {output}") == 0
    assert paths.load(output.split()[0]).duration == pytest.approx(3, abs=0.05)
