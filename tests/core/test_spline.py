import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from camrig import CamrigError, Spline

from support import degrees_between, near

WINDING = [(0, 0, 0), (1, 2, 0), (1.2, 2.1, 0.1), (9, 0, 4), (30, 5, -2), (31, 5, 3)]


def pyramid(p, alpha, x):
    """Barry and Goldman's recursive form of the curve between p[1] and p[2]."""
    p = np.array(p, float)
    t = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(p, axis=0), axis=1) ** alpha)])
    at = t[1] + x * (t[2] - t[1])

    def mix(a, b, start, end):
        return a + (b - a) * (at - start) / (end - start)

    a = [mix(p[i], p[i + 1], t[i], t[i + 1]) for i in range(3)]
    return mix(mix(a[0], a[1], t[0], t[2]), mix(a[1], a[2], t[1], t[3]), t[1], t[2])


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_it_is_the_catmull_rom_curve(alpha):
    guided, closed = Spline(WINDING, alpha=alpha, guide_ends=True), Spline(WINDING, alpha=alpha, closed=True)
    assert (guided.segments, closed.segments) == (3, 6)
    for segment, x in itertools.product(range(6), (0, 0.3, 0.77)):
        near(closed.at_parameter(segment + x), pyramid([WINDING[(segment + i) % 6] for i in range(-1, 3)], alpha, x))
        if segment < 3:
            near(guided.at_parameter(segment + x), pyramid(WINDING[segment : segment + 4], alpha, x))


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("alpha", [0, 0.5])
def test_speed_is_even_within_a_tenth_of_a_percent(alpha, closed):
    spline = Spline(WINDING, alpha=alpha, closed=closed)
    fine = spline.at_parameter(np.linspace(0, spline.segments, 400_001))
    near(np.linalg.norm(np.diff(fine, axis=0), axis=1).sum() / spline.length, 1, 1e-7)
    steps = np.linalg.norm(np.diff(spline.sample(400_000), axis=0), axis=1)
    near(steps / (spline.length / (400_000 - (not closed))), 1, 1e-3)


@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 1]), st.sampled_from([1e-6, 1, 1e6]))
def test_speed_is_even_on_wildly_uneven_paths(seed, alpha, scale):
    rng = np.random.default_rng(seed)
    spline = Spline(np.cumsum(rng.normal(size=(6, 3)) * 10 ** rng.uniform(-2, 1, (6, 1)), axis=0) * scale, alpha=alpha)
    step = spline.length * 1e-8
    starts = rng.uniform(0, spline.length - step, 2000)
    near(np.linalg.norm(spline.at(starts + step) - spline.at(starts), axis=1) / step, 1, 1e-3)


def test_it_does_not_rush_between_distant_keys():
    line = Spline([(0, 0, 0), (1, 0, 0), (10, 0, 0)])
    x = line.at(np.linspace(0, 10, 1001))[:, 0]
    near(x, np.linspace(0, 10, 1001), 1e-4)
    assert (np.diff(x) > 0).all()


@pytest.mark.parametrize("closed", [False, True])
def test_one_at_a_time_equals_in_bulk(closed):
    spline = Spline(WINDING, closed=closed)
    for method, extent in ((spline.at, spline.length), (spline.at_parameter, spline.segments)):
        places = np.linspace(-0.5, 1.5, 41) * extent
        near([method(place) for place in places], method(places))
    near(spline.at(spline.length), WINDING[0 if closed else -1], 0)
    assert spline.at(np.zeros((2, 5))).shape == (2, 5, 3)


def test_direction_is_the_tangent():
    spline = Spline(WINDING)
    places = np.linspace(0.01, spline.length - 0.01, 200)
    assert degrees_between(spline.direction(places), spline.at(places + 1e-6) - spline.at(places - 1e-6)).max() < 1e-3
    near(spline.direction(3.0), spline.direction([3.0])[0])


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_two_points_repeats_and_no_length(alpha):
    near(Spline([(0, 0, 0), (0, 4, 0)], alpha=alpha).sample(5)[:, 1], range(5))
    repeated = Spline([(0, 0, 0), (0, 0, 0), (3, 0, 0), (3, 0, 0), (6, 0, 0), (6, 0, 0)], alpha=alpha)
    near(repeated.sample(7)[:, 0], range(7))
    near(repeated.at_parameter([0.5, 2.5, 4.5])[:, 0], (0, 3, 6))
    point = Spline([(1, 2, 3)] * 3, alpha=alpha, closed=True)
    assert point.length == 0
    near([point.at(1), *point.sample(2)], [(1, 2, 3)] * 3, 0)


def test_it_keeps_its_own_copy_of_the_points():
    points = np.array(WINDING)
    spline = Spline(points)
    points[:] = 0
    near(spline.at(1e9), WINDING[-1], 0)


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("at least 2 points", lambda: Spline([(0, 0, 0)])),
        ("at least 2 points", lambda: Spline([])),
        ("at least 4 points", lambda: Spline(WINDING[:3], guide_ends=True)),
        ("guide_ends", lambda: Spline(WINDING, guide_ends=True, closed=True)),
        (r"points\[1\]", lambda: Spline([(0, 0, 0), (1, np.nan, 0)])),
        ("points", lambda: Spline(np.ones((4, 2)))),
        ("alpha", lambda: Spline(WINDING, alpha=2)),
        ("distance", lambda: Spline(WINDING).at(np.nan)),
        ("count", lambda: Spline(WINDING).sample(2.5)),
    ],
)
def test_bad_input_is_named(message, call):
    with pytest.raises(CamrigError, match=message):
        call()


@pytest.mark.parametrize("closed", [False, True])
def test_many_distances_give_the_same_points_in_any_order_as_one_at_a_time(closed):
    rng = np.random.default_rng(3)
    spline = Spline(rng.normal(size=(12, 3)).repeat([1, 2, 1] * 4, axis=0), closed=closed)
    distances, order = np.linspace(-1, spline.length + 1, 40_000), rng.permutation(40_000)
    points = spline.at(distances)
    assert (points[order] == spline.at(distances[order])).all()
    near(points[::97], [spline.at(distance) for distance in distances[::97].tolist()], 1e-12)
