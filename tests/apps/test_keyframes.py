"""Making a path in `camrig play`."""

import signal

import pytest

from camrig import paths

from support import near
from support.window import playing

PLAY = ("camrig", "play", "--size", "480x270", "--quality", "low", "--camera", "fly")


def drop_three(window):
    places = []
    for key in "wde":
        window.do("keydown", key, "sleep", 0.4, "keyup", key, "sleep", 1.2)
        places.append(window.do("key", "k")["position"])
    return places


def test_keys_drop_undo_preview_save_and_go_on(display, tmp_path):
    with playing(display, tmp_path, *PLAY, "--path", "mine.toml") as window:
        places = drop_three(window)
        window.do("key", "u", "sleep", 0.3, "key", "Return")
        assert [file.name for file in tmp_path.glob("*.toml")] == ["mine.toml"]
        near([key.eye for key in paths.load(tmp_path / "mine.toml").keyframes], places[:2], 0.02)
        window.xdotool("key", "p")
        window.until(lambda state: abs(state["position"][1] - places[0][1]) < 0.05)
        window.until(lambda state: abs(state["position"][1] - places[2][1]) < 0.05)
    (tmp_path / "state.json").unlink()
    with playing(display, tmp_path, *PLAY, "--path", "mine.toml") as window:
        window.do("key", "k", "sleep", 0.3, "key", "Return")
    assert len(paths.load(tmp_path / "mine.toml").keyframes) == 3


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_quitting_loses_no_keyframes(display, tmp_path, end):
    (tmp_path / "path.unsaved.toml").write_text("from another day")
    with playing(display, tmp_path, *PLAY) as window:
        window.do("key", "l")
        places = drop_three(window)
        window.process.send_signal(end)
        window.process.wait(20)
    near([key.eye for key in paths.load(tmp_path / "path.unsaved-2.toml").keyframes], places, 0.02)
    assert (tmp_path / "path.unsaved.toml").read_text() == "from another day"
    if end == signal.SIGINT:
        assert "path.unsaved-2.toml" in window.errors
        near(paths.load(tmp_path / "flight.toml")[-1].position, places[-1], 0.02)
