"""Names from a user's file are text, and nothing more."""

import csv
import json
import re

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from camrig import paths

from support.paths import FORMATS, photographs

pytestmark = pytest.mark.filterwarnings("ignore::camrig.paths.PathWarning")
AWKWARD = st.text(" \t\r\n,;|\"'=+-@#%01A\0\x1a\x85\xa0\u2212\u2013\u2019\u2028\ufeff\uff1d", max_size=12)


@pytest.mark.parametrize("format", ["csv", "camrig", "transforms", "gltf"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(names=st.lists(AWKWARD.filter(bool) | st.text(min_size=1), min_size=3, max_size=3))
@example(names=["a;1;2;3;4;5", "b;1;2;3;4;5", "c|1|2|3|4|5"])
@example(names=["take # 2", "Bob\u2019s \u2013 3", "'%0A"])
def test_any_name_comes_back(tmp_path, format, names):
    photographs(3, names=names).save(tmp_path / "out", format)
    assert paths.load(tmp_path / "out").names == tuple(names)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(name=AWKWARD)
@example(name="\r=1+1")
@example(name=" @SUM(A1)")
@example(name='a;"=1+1')
def test_no_cell_of_a_csv_is_a_formula_whichever_separator_a_spreadsheet_uses(tmp_path, name):
    photographs(2, names=[name, "b"]).save(tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 3
    cell = next(csv.DictReader(lines))["name"]
    assert not any(re.match(r"\s*[-=+@\uff1d]", part) for part in re.split('[;\t]"?', cell))


def test_an_apostrophe_that_camrig_did_not_add_stays(tmp_path):
    (tmp_path / "a.csv").write_text("x,y,z,qx,qy,qz,qw,name\n0,0,0,0,0,0,1,'tis 100%25\n1,0,0,0,0,0,1,'=1\n")
    assert set(paths.load(tmp_path / "a.csv").names) == {"'tis 100%25", "=1"}


@pytest.mark.parametrize("format", FORMATS)
def test_names_do_not_steer_where_a_path_is_written(tmp_path, format):
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    names = ["../up.png", "../../far/up.png", str(tmp_path / "absolute.png"), "..\\up.png", tmp_path.as_uri() + "/uri"]
    photographs(5, names=names).save(source := folder / "transforms.json")
    paths.load(source).save(folder / "out", format)
    model = {f"a/b/out/{name}.txt" for name in ("cameras", "images", "points3D") if format == "colmap"}
    made = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*")}
    assert made == {"a", "a/b", "a/b/transforms.json", "a/b/out", *model}


def test_a_name_cannot_add_a_line_to_a_colmap_model(tmp_path):
    photographs(2, names=["\na", "b"]).save(tmp_path, "colmap")
    assert paths.load(tmp_path).names == ("\na", "b")


@pytest.mark.parametrize("format", ["csv", "camrig", "transforms", "gltf", "colmap"])
def test_half_a_character_is_written_as_a_question_mark(tmp_path, format):
    photographs(1, names=["a\ud800"]).save(tmp_path / "out", format)
    assert paths.load(tmp_path / "out").names == ("a?",)


def test_a_long_list_of_names_comes_back(tmp_path):
    (path := photographs(3000)).save(tmp_path / "a.toml")
    assert paths.load(tmp_path / "a.toml").names == path.names


def test_a_warning_is_one_line_whatever_it_quotes(tmp_path):
    photographs(2).save(file := tmp_path / "transforms.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"camera_model": "a\n\x1b[2J"}))
    with pytest.warns(paths.PathWarning, match=r"its a\?\?\[2J camera"):
        paths.load(file)
