import wave

import numpy as np
import pytest

from camrig import CamrigError, FirstPersonCamera
from camrig.game import Actor, AudioComponent, CameraComponent, Game, Sound

from support import every_axes, near, world

SECOND = Sound(np.zeros(8000), rate=8000)


def listening(position, **settings):
    game = Game(**settings)
    head = game.add(Actor(CameraComponent(FirstPersonCamera, height=0)))
    source = game.add(Actor(AudioComponent(SECOND, loop=True), position=position)).get(AudioComponent)
    game.step(0.1)
    return game, head, source


def gains(game):
    (voice,) = game._audio.voices
    return voice.gains


@every_axes
def test_a_source_is_louder_on_its_own_side_and_swaps_when_the_camera_turns(axes):
    game, head, _ = listening(world(axes, right=-2), axes=axes)
    left, right = gains(game)
    assert left > 5 * right > 0
    near(left**2 + right**2, 1)
    head.turn(180)
    game.step(0.1)
    near(gains(game), (right, left))


def test_loudness_halves_as_distance_doubles_at_any_scale_and_is_less_behind():
    near_by, far_off = gains(listening((0, 0, -6))[0]), gains(listening((0, 0, -1200), scale=100)[0])
    near(near_by, np.multiply(far_off, 2))
    assert gains(listening((0, 0, 6))[0])[0] < 0.8 * near_by[0]


def test_music_is_the_same_everywhere_until_it_is_silenced():
    game, _, source = listening((-50, 0, 0))
    source.spatial, source.volume = False, 0.4
    game.step(0.1)
    assert gains(game) == (0.4, 0.4)
    source.silence()
    assert not source.playing


def test_a_single_sound_ends_and_a_loop_ends_with_its_actor():
    game, head, loop = listening((0, 0, 0))
    single = head.add(AudioComponent(SECOND))
    single.play()
    game.step(0.1), game.step(0.9)
    assert single.playing
    game.step(0.2)
    assert loop.playing and not single.playing
    loop.actor.state = "dead"
    game.step(0.1)
    assert not loop.playing


def test_a_file_is_read_at_its_own_rate_and_one_that_is_not_sound_is_named(tmp_path):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((2, 2, 22050, 0, "NONE", ""))
        file.writeframes(np.zeros(22050, np.int16).tobytes())
    near(Sound(tmp_path / "tone.wav").seconds, 0.5, 0.002)
    (tmp_path / "notes.ogg").write_text("not a sound")
    with pytest.raises(CamrigError, match=r"notes\.ogg"):
        Sound(tmp_path / "notes.ogg")
