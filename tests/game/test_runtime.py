import runpy

import numpy as np
import pytest
from pyglm import glm

from camrig import Axes, CamrigError, Controls, Director, FirstPersonCamera, FollowCamera, OrbitCamera, View
from camrig.game import Actor, CameraComponent, Canvas, Component, Game, HeldComponent, Input, MoveComponent
from camrig.scene import box

from support import ROOT, degrees_between, every_axes, near, trace, world

BOOK = Axes.Z_UP_LEFT


def book_input(frame):
    return Input(set(frame["input"]["keys"]), mouse=frame["input"].get("mouse", (0, 0)))


def test_the_books_first_person_trace_replays_through_actors():
    class Soldier(Actor):
        def handle_input(self, input, dt):
            look, motion = input.look(dt, sensitivity=0.048), self.get(MoveComponent)
            motion.forward_speed = 400 * (input.held("w") - input.held("s"))
            motion.strafe_speed = 400 * (input.held("d") - input.held("a"))
            motion.angular_speed = look.yaw / dt
            self.game.screen.controls = Controls(pitch=look.pitch)

    game = Game(axes=BOOK, scale=100)
    eyes = CameraComponent(FirstPersonCamera, height=0, max_pitch=60)
    rifle = HeldComponent(box(), eyes, ahead=10, side=10, height=-10, with_pitch=False)
    game.add(Soldier(eyes, rifle, MoveComponent()))
    for frame in trace("first_person")["frames"]:
        view = game.step(1 / 60, book_input(frame))
        near(view.position, frame["eye"], 0.01)
        near([view.forward, view.up], [frame["forward"], frame["up"]], 5e-5)
        near(rifle.pose.position, frame["model_pos"], 0.01)
        near(abs(np.dot(rifle.pose.xyzw, frame["model_rot"])), 1, 5e-5)


def test_the_books_follow_trace_replays_through_actors():
    class Car(Actor):
        def handle_input(self, input, dt):
            motion = self.get(MoveComponent)
            motion.forward_speed = 400 * (input.held("w") - input.held("s"))
            motion.angular_speed = 180 * (input.held("d") - input.held("a"))
            self.get(CameraComponent).rig.distance = 500 if motion.forward_speed else 350

    game, frames = Game(axes=BOOK, scale=100), trace("follow")["frames"]
    camera = CameraComponent(FollowCamera, distance=350, height=150, look_ahead=100)
    car = game.add(Car(MoveComponent(), camera, position=(0, 0, frames[0]["owner_pos"][2])))
    game.step(1 / 60)
    for frame in frames:
        view = game.step(1 / 60, book_input(frame))
        near(car.position, frame["owner_pos"], 0.01)
        near(car.forward, frame["owner_forward"], 5e-5)
        assert camera.rig.distance == frame["horz_dist"]
        assert glm.distance(view.position, glm.dvec3(*frame["eye"])) < 30
        assert degrees_between(view.forward, frame["forward"]) < 3


@every_axes
def test_a_move_component_turns_and_then_moves(axes):
    game = Game(axes=axes)
    actor = game.add(Actor(MoveComponent(forward_speed=2, strafe_speed=1, angular_speed=90)))
    game.step(1)
    near(actor.position, world(axes, right=2, forward=-1))


def test_a_million_turns_leave_no_drift():
    actor = Game().add(Actor())
    for _ in range(1_000_000):
        actor.turn(0.7)
    near(glm.length(actor.rotation), 1, 1e-14)
    near(actor.forward, Axes.Y_UP.rotation(700_000) * Axes.Y_UP.forward, 1e-8)


class Logger(Component):
    def __init__(self, log, name, order=100):
        self.log, self.name, self.order = log, name, order

    def start(self):
        self.log.append(f"start {self.name}")

    def handle_input(self, input, dt):
        self.log.append(f"input {self.name}")

    def update(self, dt):
        self.log.append(f"update {self.name}")

    def stop(self):
        self.log.append(f"stop {self.name}")


def test_all_input_comes_before_any_update_and_components_go_in_order():
    game, log = Game(), []
    game.add(Actor(Logger(log, "late", 200), Logger(log, "early", 5)))
    game.add(Actor(Logger(log, "other")))
    game.step(0.1)
    assert log == [f"{phase} {name}" for phase in ("start", "input", "update") for name in ("early", "late", "other")]


def test_a_paused_actor_waits_and_a_dead_one_leaves():
    game, log = Game(), []
    actor = game.add(Actor(Logger(log, "a")))
    for state in ("paused", "active", "dead"):
        actor.state = state
        game.step(0.1)
    assert log == ["start a", "input a", "update a", "stop a"]
    assert game.actors == ()
    with pytest.raises(CamrigError, match="state"):
        actor.state = "asleep"


def test_actors_and_components_can_come_and_go_during_an_update():
    game, log = Game(), []

    class Meddler(Component):
        def update(self, dt):
            self.game.add(Actor(Logger(log, "new")))
            victim.state = "dead"
            self.actor.remove(sibling)
            self.actor.remove(self)

    sibling = Logger(log, "sibling")
    game.add(Actor(Meddler(), sibling))
    victim = game.add(Actor(Logger(log, "victim")))
    log.clear()
    game.step(0.1), game.step(0.1)
    assert log[2:] == ["start new", "stop sibling", "stop victim", "input new", "update new"]


def test_the_first_camera_is_live_and_another_takes_over_when_its_actor_dies():
    game = Game()
    first = game.add(Actor(CameraComponent(OrbitCamera), position=(1, 0, 0)))
    second = game.add(Actor(CameraComponent(OrbitCamera), position=(2, 0, 0)))
    near(game.step(0.1).subject, (1, 0, 0))
    first.state = "dead"
    last = game.step(0.1)
    near(last.subject, (2, 0, 0))
    second.state = "dead"
    assert game.step(0.1).pose == last.pose


def test_a_key_is_pressed_once_held_on_and_released_once():
    seen = []

    class Watcher(Actor):
        def handle_input(self, input, dt):
            seen.append((input.pressed("space"), input.held("space"), input.released("space")))

    game = Game()
    game.add(Watcher())
    for input in (Input("space"), Input("space"), None, None, Input(taps=["space"])):
        game.step(0.1, input)
    assert seen == [(1, 1, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0), (1, 0, 1)]


def test_a_misspelt_key_is_an_error_with_the_nearest_name():
    with pytest.raises(CamrigError, match="'escape'"):
        Input().held("Escap")


def test_the_example_game_can_be_played_by_a_script():
    example = runpy.run_path(str(ROOT / "examples" / "coins.py"))
    for _ in range(180):
        example["game"].step(1 / 60, Input("w"))
    assert len(example["coins"]) == 4
    assert len(example["game"].actors) == 5


def test_a_camera_can_leave_a_held_model_behind_or_a_screen_that_has_another_director():
    game, eyes = Game(), CameraComponent(FirstPersonCamera)
    rifle = HeldComponent(box(), eyes)
    actor = game.add(Actor(eyes, rifle, CameraComponent(OrbitCamera)))
    game.step(0.1)
    actor.remove(eyes)
    canvas = Canvas(game.step(0.1))
    rifle.draw(canvas)
    assert canvas._meshes == []
    game.screen.director = Director(OrbitCamera((7, 0, 0)))
    actor.state = "dead"
    near(game.step(0.1).subject, (7, 0, 0))
    with pytest.raises(CamrigError, match="dead"):
        game.add(actor)


def test_a_name_tag_is_written_only_while_its_point_is_in_view():
    canvas = Canvas(View.look_at((0, 0, 5), (0, 0, 0)))
    for name, point in (("ahead", (0, 0, 0)), ("behind", (0, 0, 9))):
        canvas.text(name, canvas.view.project(point))
    assert [(text.text, text.at) for text in canvas._texts] == [("ahead", (640, 360))]
