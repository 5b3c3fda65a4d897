"""Other people's paths, against what their own tools read in them."""

import json

import numpy as np
import pytest

from camrig import Axes, paths

from support import SHARED_SCENES, near, needs_shared
from support.paths import SHARED_PATHS

pytestmark = [needs_shared, pytest.mark.filterwarnings("ignore::camrig.paths.PathWarning")]


def read(name):
    return json.loads((SHARED_PATHS / name).read_text())


@pytest.mark.parametrize("name", ["colmap_bin", "colmap_txt"])
def test_colmap(name):
    path, images = paths.load(SHARED_PATHS / name), read(f"{name}/expected.json")["images"]
    images.sort(key=lambda image: image["name"])
    assert list(path.names) == [image["name"] for image in images]
    # The text sample's quaternions have six digits, and pycolmap does not normalise them.
    near(
        path.matrices("opencv")[:, :3],
        [image["camera_to_world_opencv"] for image in images],
        1e-9 if "bin" in name else 2e-5,
    )
    for view, image in zip(path, images, strict=True):
        focal, x, y = image["params"][:3]
        near(view.intrinsics(), [[focal, 0, x], [0, focal, y], [0, 0, 1]])
        assert [view.viewport.width, view.viewport.height] == image["size"]


@pytest.mark.parametrize("name", ["tum/freiburg1_xyz-groundtruth.txt", "kitti/poses.txt"])
def test_trajectories(name):
    path, expected = paths.load(SHARED_PATHS / name), read(name.split("/")[0] + "/expected.json")
    assert len(path) == expected["poses"]
    near(path.length, expected["path_length"])
    for index, matrix in expected["camera_to_world_opencv"].items():
        near(path.matrices("opencv")[int(index)], matrix)
    if "first_time" in expected:
        assert path.times[[0, -1]].tolist() == [expected["first_time"], expected["last_time"]]


@pytest.mark.parametrize(
    ("file", "options", "angle"),
    [
        (SHARED_PATHS / "chan" / "camera_XYZ.chan", {}, "blender_angle_y_deg"),
        (SHARED_PATHS / "chan" / "camera_XYZ.chan", {"sensor_aspect": 1.5}, "rendered_yfov_deg"),
        (SHARED_SCENES / "BlenderAnimatedCamera" / "animated_camera.glb", {}, "rendered_yfov_deg"),
    ],
)
def test_blenders_camera_on_every_frame(file, options, angle):
    path = paths.load(file, **options)
    frames = json.loads(next(file.parent.glob("*truth.json" if file.suffix == ".glb" else "*.json")).read_text())[
        "frames"
    ]
    near(path.times, [frame["frame"] / 24 for frame in frames])
    near(path.matrices(), [frame["camera_to_world"] for frame in frames], 1e-5)
    near(path.fovs, [frame[angle] for frame in frames], 1e-4)


def test_we_convert_colmap_as_nerfstudio_does(tmp_path):
    paths.load(SHARED_PATHS / "colmap_bin", axes=Axes((1, 0, 0), (0, -1, 0), (0, 0, 1))).save(
        tmp_path / "transforms.json"
    )
    ours, theirs = json.loads((tmp_path / "transforms.json").read_text()), read("ns_transforms/transforms.json")
    for key in ("w", "h", "fl_x", "fl_y", "cx", "cy", "k1", "k2", "p1", "p2"):
        near(ours[key], theirs[key])
    matrices = {frame["file_path"]: frame["transform_matrix"] for frame in ours["frames"]}
    for frame in theirs["frames"]:
        near(matrices[frame["file_path"].removeprefix("images/")], frame["transform_matrix"])


@pytest.mark.parametrize(
    "name",
    ["nerf_blender/transforms_val.json", "ns_transforms/transforms.json", "transforms_per_frame/transforms.json"],
)
def test_transforms(name):
    path, file = paths.load(SHARED_PATHS / name), read(name)
    for frame in file["frames"]:
        row = path.names.index(frame["file_path"])
        near(path.matrices()[row], frame["transform_matrix"], 1e-6)
        near(path[row].intrinsics()[0, 0], (file | frame).get("fl_x") or 400 / np.tan(file["camera_angle_x"] / 2), 1e-6)


def test_nerfstudios_camera_path():
    path, file = (
        paths.load(SHARED_PATHS / "ns_camera_path" / "camera_path.json"),
        read("ns_camera_path/camera_path.json"),
    )
    near(path.matrices().reshape(-1, 16), [camera["camera_to_world"] for camera in file["camera_path"]], 1e-6)
    assert (path.fps, path.closed, path[0].lens.fov, path[0].viewport.width) == (24, True, 50, 1920)
