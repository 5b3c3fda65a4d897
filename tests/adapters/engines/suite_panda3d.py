import pickle

import numpy as np
import pytest
from direct.showbase.ShowBase import ShowBase
from panda3d import bullet, core

import camrig
from camrig.adapters import AdapterWarning
from camrig.adapters import panda3d as adapter
from camrig.adapters.panda3d import AXES

from support import engines as check
from support import near


@pytest.fixture(scope="module")
def app():
    core.load_prc_file_data("", "window-title panda\nwin-size 400 300\naudio-library-name null\nsync-video 0")
    return ShowBase()


@pytest.fixture
def stage(app):
    yield (node := app.render.attach_new_node("stage"))
    app.camera.reparent_to(app.render)
    node.remove_node()


def resize(app, size):
    app.win.request_properties(core.WindowProperties(size=size))
    check.Hand("panda", app.task_mgr.step)


def cube(app, parent):
    holder = parent.attach_new_node("cube")
    app.loader.load_model("models/box").copy_to(holder).set_pos(-0.5)
    return holder


@check.every_lens
@check.every_shape
@pytest.mark.parametrize("which", ["camera", "cam"])
def test_it_projects_as_the_view_does_under_a_turned_and_stretched_parent(app, stage, which, lens, size):
    stage.set_pos_hpr_scale((3, 1, 2), (50, 10, 20), (1, 2, 3))
    app.camera.reparent_to(stage)
    app.cam.set_pos_hpr((0.3, 0, 1), (5, 5, 5))
    view = check.tilted(AXES, lens, size)
    adapter.apply(view, getattr(app, which))
    app.task_mgr.step()

    def pixel(point):
        out = core.LPoint2()
        assert app.cam.node().get_lens().project(app.cam.get_relative_point(app.render, (*point,)), out)
        return check.from_ndc(*out, size)

    check.assert_projects(view, pixel)
    check.assert_same(adapter.read(viewport=size), view)
    assert (app.cam.node().get_lens() == app.camLens) == (lens.ortho_height is None)
    app.cam.clear_transform()


@check.every_lens
def test_markers_are_drawn_where_the_view_says(app, stage, lens):
    view = check.tilted(AXES, lens)
    for point, color in zip(check.markers(view), check.COLORS, strict=True):
        ball = app.loader.load_model("models/smiley").copy_to(stage)
        ball.set_pos_hpr_scale((*point,), 0, 0.12)
        ball.set_texture_off(1), ball.set_color(*np.divide(color, 255), 1, 1)
    adapter.apply(view)
    check.assert_drawn(view, check.Hand("panda", app.task_mgr.step).picture())
    check.assert_same(adapter.read(), view)


def test_a_camera_with_no_window_and_no_far_plane():
    camera, view = core.NodePath(core.Camera("lone")), check.tilted(AXES, camrig.Lens(far=np.inf))
    adapter.apply(view, camera)
    near([camera.get_pos(), camera.get_quat().get_forward()], [view.position, view.forward], 1e-5)
    assert adapter.read(camera).lens.far == np.inf


def test_a_target_is_read_in_the_world_and_outlives_its_node(stage):
    stage.set_pos_hpr_scale((1, 0, 0), (90, 0, 0), 2)
    node = stage.attach_new_node("player")
    target, backwards = adapter.target(node), adapter.target(node, forward=(0, -1, 0))
    node.set_y(3)
    check.assert_faces(target, AXES, (-5, 0, 0), (-1, 0, 0))
    check.assert_faces(backwards, AXES, (-5, 0, 0), (1, 0, 0))
    node.remove_node()
    check.assert_faces(target, AXES, (-5, 0, 0), (-1, 0, 0))


def test_collision_solids_stop_the_camera_but_the_player_and_triggers_do_not(app, stage):
    def solid(parent, shape):
        (path := parent.attach_new_node(core.CollisionNode("solid"))).node().add_solid(shape)
        return path

    player = stage.attach_new_node("player")
    collider = adapter.collider(ignore=player)
    solid(player, core.CollisionBox((0, 0, 0), 0.5, 0.5, 0.5))
    (trigger := core.CollisionSphere(0, -2, 0, 0.5)).tangible = False
    solid(stage, trigger)
    cube(app, stage).set_y(-2)
    wall = solid(stage, core.CollisionBox((0, 0, 0), 0.5, 0.5, 0.5))
    wall.set_pos_hpr_scale((0, -4, 0), (-30, 0, 0), (8, 1, 6))
    check.assert_walls(collider, AXES, wall)


def test_with_no_solids_what_is_visible_stops_the_camera(app, stage):
    player, wall, hidden = cube(app, stage), cube(app, stage), cube(app, stage)
    wall.set_pos_hpr_scale((0, -4, 0), (-30, 0, 0), (8, 1, 6))
    hidden.set_y(-2), hidden.hide()
    check.assert_walls(adapter.collider(stage, ignore=[player]), AXES, wall.find("**/+GeomNode"))


def test_a_bullet_world_stops_the_camera(stage):
    world, paths = bullet.BulletWorld(), []
    for half_size in ((0.5, 0.5, 0.5), (4, 0.5, 3)):
        (body := bullet.BulletRigidBodyNode("body")).add_shape(bullet.BulletBoxShape(half_size))
        paths.append(stage.attach_new_node(body))
    paths[1].set_pos_hpr((0, -4, 0), (-30, 0, 0))
    for path in paths:
        world.attach(path.node())
    check.assert_walls(adapter.collider(world, ignore=paths[0]), AXES, paths[1], hollow=False)


def test_mouse_and_keys_become_controls(app):
    devices = adapter.controls()
    hand = check.Hand("panda", lambda: app.task_mgr.step() or devices(0.1))
    check.assert_controls(hand)
    app.win.request_properties(core.WindowProperties(cursor_hidden=True))
    check.assert_captured(hand)
    app.win.request_properties(core.WindowProperties(cursor_hidden=False))
    devices.close()
    assert check.total(hand("click", 4), "zoom") == 0


def test_an_attached_director_lags_no_frame_follows_resizes_and_lets_go(app, stage):
    app.enable_mouse()
    player = stage.attach_new_node("player")
    walk = app.task_mgr.add(lambda task: player.set_x(player, 1) or task.cont, "walk", sort=30)
    earlier = adapter.attach(camrig.FixedCamera((0, 0, 99)))
    director = adapter.attach(camrig.FirstPersonCamera(adapter.target(player), height=2), lens=check.PERSPECTIVE)
    assert isinstance(director, camrig.Director)
    for size in (check.PORTRAIT, check.LANDSCAPE):
        resize(app, size)
        near(app.camera.get_pos(), (player.get_x(), 0, 2), 1e-4)
        assert (director.view.viewport.width, director.view.viewport.height) == size
        near(app.camLens.get_vfov(), 50, 1e-3)
    with pytest.raises(camrig.CamrigError, match="no view"):
        _ = earlier.view

    saved = pickle.loads(pickle.dumps(director.save()))
    hand = check.Hand("panda", app.task_mgr.step)
    hand.drag(1, 50, 0)
    near(app.camera.get_h(), -10, 1e-3)
    director.restore(saved)
    hand.settle()
    near(app.camera.get_h(), 0, 1e-3)

    director.detach(), director.detach()
    left_at = app.camera.get_pos()
    hand.settle()
    near(app.camera.get_pos(), left_at, 1e-3)
    hand.drag(1, 50, 0)  # the trackball has it again
    assert (app.camera.get_pos() - left_at).length() > 1
    walk.remove()


def test_a_director_that_exists_can_be_attached(app):
    own = camrig.Director({"a": camrig.FixedCamera((1, 2, 3)), "b": camrig.FixedCamera((4, 5, 6))}, axes=AXES)
    attached = adapter.attach(own, controls=False)
    own.switch("b")
    app.task_mgr.step()
    attached.detach()
    near([app.camera.get_pos(), own.view.position], [(4, 5, 6)] * 2, 1e-5)


def test_mistakes_are_named(app):
    with pytest.raises(camrig.CamrigError, match=r"mirror.*Axes\.Z_UP"):
        adapter.apply(check.tilted(camrig.Axes.Y_UP_LEFT))
    with pytest.raises(camrig.CamrigError, match="camera must be"):
        adapter.apply(check.tilted(AXES), core.NodePath("no lens"))
    with pytest.raises(camrig.CamrigError, match="ignore must be"):
        adapter.collider(ignore="player")
    with pytest.warns(AdapterWarning, match="viewport="):
        adapter.apply(camrig.Director(camrig.FlyCamera(), axes=AXES).update(0))


def test_a_torch_on_the_camera_is_not_taken_for_it(app):
    torch = app.camera.attach_new_node(core.Spotlight("torch"), sort=-1)
    adapter.apply(check.tilted(AXES, size=tuple(app.win.size)))
    near([app.cam.node().get_lens().get_vfov(), torch.node().get_lens().get_vfov()], [50, 30], 1e-3)
    torch.remove_node()


def test_a_collider_follows_the_life_of_its_level(app, stage):
    level, ahead = core.NodePath("level"), camrig.Ray((0, 0, 0), (0, 1, 0))
    cube(app, level)
    trigger = core.CollisionSphere(9, 9, 9, 1)
    trigger.tangible = False
    for solid in trigger, core.CollisionRay():
        level.attach_new_node(core.CollisionNode("no wall")).node().add_solid(solid)
    walls = adapter.collider(level)
    level.reparent_to(stage)
    level.set_y(5.5)
    near(walls.cast(ahead).distance, 5, 1e-4)
    level.attach_new_node(core.CollisionNode("wall")).node().add_solid(core.CollisionSphere(0, 0, 0, 2))
    near([walls.cast(ahead) for _ in range(200)][-1].distance, 3.5, 1e-4)
    level.remove_node()
    assert walls.cast(ahead) is None


def test_a_parent_may_shrink_to_nothing_and_grow_again(app, stage):
    app.camera.reparent_to(stage)
    for scale in 0, 2:
        stage.set_scale(scale)
        adapter.apply(view := check.tilted(AXES, size=tuple(app.win.size)))
    check.assert_same(adapter.read(), view)
