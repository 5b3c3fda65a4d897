"""pycolmap, evo and the Khronos validator read what we write."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from camrig import Axes, Lens, paths
from camrig._cli import main

from support import near
from support.paths import TO_OPENCV, K, matrices, notes, photographs

pytestmark = [pytest.mark.heavy, pytest.mark.filterwarnings("ignore::camrig.paths.PathWarning")]
VALIDATE = """
require(process.argv[1]).validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[2])))
    .then(report => console.log(JSON.stringify(report.issues)))
"""


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("name", ["img_{}.jpg", "my photo {}.jpg"])
def test_pycolmap_sees_our_poses_names_and_intrinsics(tmp_path, binary, name):
    import pycolmap

    photographs(names=map(name.format, range(12))).save(tmp_path, "colmap", binary=binary)
    images = {image.name: image for image in pycolmap.Reconstruction(tmp_path).images.values()}
    assert len(images) == 12
    for index, matrix in enumerate(matrices() @ TO_OPENCV):
        image = images[name.format(index)]
        near(image.cam_from_world().inverse().matrix(), matrix[:3])
        near(image.camera.calibration_matrix(), K)


@pytest.mark.parametrize("write", ["write_text", "write_binary"])
@pytest.mark.parametrize("model", range(17))
def test_every_model_of_pycolmaps_is_read_and_its_distortion_is_kept_or_named(tmp_path, model, write):
    import pycolmap

    camera = pycolmap.Camera.create_from_model_id(1, pycolmap.CameraModelId(model), 700, 640, 480)
    camera.params = [value or 0.01 for value in camera.params]
    theirs = pycolmap.Reconstruction()
    theirs.add_camera_with_trivial_rig(camera)
    theirs.add_image_with_trivial_frame(pycolmap.Image(name="a.png", camera_id=1, image_id=7), pycolmap.Rigid3d())
    getattr(theirs, write)(tmp_path)
    with notes() as said:
        paths.load(tmp_path).save(tmp_path / "out", "colmap")
    ours = pycolmap.Reconstruction(tmp_path / "out").cameras[1]
    near(ours.calibration_matrix(), camera.calibration_matrix())
    if f"{camera.model.name} distortion" not in "".join(said):
        near(ours.img_from_cam(np.array([0.3, 0.2, 1])), camera.img_from_cam(np.array([0.3, 0.2, 1])))


@pytest.mark.usefixtures("opengl")
def test_pycolmap_opens_a_filmed_dataset(tmp_path):
    import pycolmap

    paths.orbit((0, 1, 0), radius=9, height=4, seconds=1, fps=6).save(tmp_path / "a.toml")
    assert (
        main(["film", "--path", f"{tmp_path}/a.toml", "-o", str(tmp_path), "--size", "64x48", "--poses", "colmap"]) == 0
    )
    model = pycolmap.Reconstruction(tmp_path / "sparse" / "0")
    assert sorted(image.name for image in model.images.values()) == sorted(
        p.name for p in (tmp_path / "images").iterdir()
    )
    assert model.num_points3D() > 1000


@pytest.mark.parametrize("format", ["tum", "kitti"])
def test_evo_sees_our_poses(tmp_path, format, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # it writes its settings there
    from evo.tools import file_interface

    photographs(times=(times := 1.3e9 + np.arange(12) ** 2 / 7)).save(tmp_path / "a.txt", format)
    read = file_interface.read_tum_trajectory_file if format == "tum" else file_interface.read_kitti_poses_file
    theirs = read(tmp_path / "a.txt")
    assert theirs.check()[0]
    near(theirs.poses_se3, matrices() @ TO_OPENCV)
    near(getattr(theirs, "timestamps", times), times)


FOR_GLTF = {
    "zoom": lambda: paths.dolly_zoom((0, 1, 9), (0, 0, 0), viewport=(640, 480)),
    "far loop": lambda: paths.orbit((5e5, 4e6, 0), radius=3, axes=Axes.Z_UP),
    "repeated times": lambda: photographs(times=1.3e9 + np.arange(12) // 2),
    "orthographic": lambda: photographs(lens=[Lens(ortho_height=1 + n, near=-3) for n in range(12)]),
    "one pose": lambda: photographs(1),
}


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
@pytest.mark.parametrize("kind", FOR_GLTF)
def test_the_khronos_validator_finds_no_fault(tmp_path, kind, suffix):
    FOR_GLTF[kind]().save(file := tmp_path / f"a{suffix}")
    command = ["node", "-e", VALIDATE, Path(sys.prefix) / "node_modules" / "gltf-validator", file]
    issues = json.loads(subprocess.run(command, check=True, capture_output=True, timeout=120).stdout)
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]
