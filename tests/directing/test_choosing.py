import itertools

import numpy as np
import pytest

from camrig import (
    Axes,
    ByPriority,
    BySight,
    CamrigError,
    Collide,
    Cue,
    Cutscene,
    Director,
    FixedCamera,
    FlyCamera,
    FollowCamera,
    Rule,
    Spline,
    SplineCamera,
    Trigger,
)

from support import every_axes, near, world
from support.geometry import level


def shots(*names):
    return {name: FlyCamera((index, 0, 0)) for index, name in enumerate(names)}


def runs(names):
    return [(name, len(list(run))) for name, run in itertools.groupby(names)]


def test_the_highest_priority_that_holds_is_live_and_takes_the_pairs_blend():
    player, game = np.zeros(3), {"boss": False}
    rules = [
        Rule("follow"),
        Rule("boss", priority=9, when=lambda: game["boss"]),
        Rule("cave", priority=1, when=Trigger(player, ((5, -1, -1), (9, 1, 1)))),
    ]
    director = Director(shots("boss", "cave", "follow"), chooser=ByPriority(rules), blends=(1, "linear"))
    near(director.update(0.1).position.x, 2)
    player[0] = 6
    near(director.update(0.25).position.x, 1.75)
    game["boss"] = True
    assert director.update(5) and director.live == "boss"
    rules[2].priority = 10
    assert director.update(5) and director.live == "cave"


def test_a_switch_by_hand_stands_until_the_choosers_answer_changes():
    game = {"on": False}
    director = Director(shots("a", "b", "c"), chooser=ByPriority([Rule("b", when=lambda: game["on"]), Rule("a")]))
    director.update(0.1)
    director.switch("c")
    assert director.update(0.1) and director.live == "c"
    game["on"] = True
    assert director.update(0.1) and director.live == "b"


def test_a_trigger_does_not_flicker_on_its_edge():
    player = np.zeros(3)
    inside = Trigger(player, center=(5, 0, 0), radius=2)
    assert [inside() for player[0] in (2.9, 3.05, 2.9, 3.05, 2.7, 2.9)] == [False, True, True, True, False, False]


def test_a_hold_outlasts_a_flickering_condition():
    flicker = itertools.cycle([True, False])
    director = Director(shots("a", "b"), chooser=ByPriority([Rule("b", when=flicker.__next__), Rule("a")], hold=1))
    assert min(count for _, count in runs(director.update(1 / 8) and director.live for _ in range(90))[:-1]) >= 8


def scene_of_three():
    rail = SplineCamera(Spline([(0, 5, 0), (10, 5, 0)]), duration=2)
    director = Director(shots("a", "b") | {"rail": rail})
    cues = [Cue("b", 0.51), Cue("rail", 1.0), Cue("a", 1.0, blend=0.8, ease="linear")]
    return director, cues


@pytest.mark.parametrize("steps", [[1 / 30] * 30, [1 / 240] * 240, [0.3, 0.7], [1.0]])
def test_a_cutscene_keeps_its_times_at_any_rate(steps):
    director, cues = scene_of_three()
    director.play(Cutscene(cues))
    director.update(0)
    near([director.update(dt) for dt in steps][-1].position, (0.49 * 5, 5, 0))
    view = [director.update(dt) for dt in steps][-1]
    near(view.position, np.multiply((1.49 * 5, 5, 0), 1 - 0.49 / 0.8))
    director.update(0.52)
    assert director.cutscene is None and director.live == "a"


def test_a_looping_cutscene_restarts_its_rail_and_survives_any_hitch():
    director, cues = scene_of_three()
    director.play(Cutscene(cues, loop=True))
    first = director.update(1.0).position
    near(director.update(2.51).position, first)
    near(director.update(2.51 * 1e6).position, first, 1e-6)
    director.update(1e300)


def test_the_chooser_waits_for_a_cutscene_and_a_switch_skips_one():
    director = Director(shots("a", "b", "c"), chooser=ByPriority([Rule("a")]))
    director.update(0)
    director.play(Cutscene([Cue("b", 1), Cue("c", 1)]))
    assert runs(director.update(1 / 60) and director.live for _ in range(130)) == [("b", 59), ("c", 60), ("a", 11)]
    director.play(Cutscene([Cue("b", 1)]))
    director.switch("c")
    assert director.cutscene is None


def test_a_cue_or_a_rule_for_an_unknown_shot_is_an_error():
    with pytest.raises(CamrigError, match="'b'"):
        Director(shots("a")).play(Cutscene([Cue("b", 1)]))
    with pytest.raises(CamrigError, match="rule"):
        Director(shots("a"), chooser=ByPriority([Rule("b", when=lambda: False)])).update(0)


def watched(axes, boxes, path, frames, **settings):
    subject = np.zeros(3)
    cameras = {side: FixedCamera(world(axes, 0, 0, z), look_at=subject) for side, z in (("south", -8), ("north", 12))}
    director = Director(cameras, axes=axes, chooser=BySight(level(axes, *boxes).collider, **settings))
    live = []
    for frame in range(frames):
        subject[:] = world(axes, path(frame / 60))
        live.append(director.update(1 / 60) and director.live)
    return runs(live)


@every_axes
def test_the_shot_that_sees_the_subject_takes_over_and_the_nearer_comes_back(axes):
    seen = watched(axes, [((0, 0, -1), (6, 9, 0.2))], lambda t: 2 * t - 8, 600)
    assert [name for name, _ in seen] == ["south", "north"]  # the north one is nearly as good, so it stays
    assert 2 * 60 < seen[0][1] < 2.8 * 60
    seen = watched(axes, [((0, 0, -1), (6, 9, 0.2))], lambda t: 2 * t - 8, 600, size=0.1, radius=0.5)
    assert [name for name, _ in seen] == ["south", "north", "south"]


def test_a_passing_post_changes_nothing_and_a_row_of_walls_does_not_flicker():
    assert len(watched(Axes.Y_UP, [((0, 0, -1), (0.3, 9, 0.3))], lambda t: 8 * t - 4, 60)) == 1
    walls = [((x + 1.5 * (z > 0), 0, z), (1.5, 9, 0.1)) for x in range(-12, 12, 3) for z in (-0.6, 0.6)]
    seen = watched(Axes.Y_UP, walls, lambda t: 2 * t - 8, 480, hold=1.5, wait=0)
    assert len(seen) > 2 and min(count for _, count in seen[:-1]) >= 90


def test_a_switch_that_skips_a_cutscene_stands_too():
    director = Director(shots("a", "b", "c"), chooser=ByPriority([Rule("a")]))
    director.play(Cutscene([Cue("c", 5)]))
    director.update(0.1)
    director.switch("b")
    assert runs(director.update(0.1) and director.live for _ in range(5)) == [("b", 5)]


def test_a_cut_restarts_a_rail_that_is_still_fading_out():
    director, _ = scene_of_three()
    director.play(Cutscene([Cue("rail", 1), Cue("a", 0.5, blend=1), Cue("rail", 3, blend=0)]))
    near([director.update(0.1) for _ in range(20)][-1].position, (0.5 * 5, 5, 0))


def test_a_shot_is_judged_as_it_is_shown_with_its_collide():
    walls = level(Axes.Y_UP, ((0, 0, -3), (30, 30, 0.2))).collider
    cameras = {"far": FixedCamera((0, 30, -60), look_at=(0, 0, 0)), "chase": FollowCamera((0, 0, 0))}
    director = Director(cameras, after=[Collide(walls)], chooser=BySight(walls))
    assert director.update(0.1) and director.live == "chase"
