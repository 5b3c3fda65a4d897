"""The walk through a graph of views that sees the most.

For each view and each moment, only the best walk that arrives there then is kept, with the set of points it has seen.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.checks import Floats
from ...scene._bvh_build import Array
from ...scene._compiled import announcing_compiles, helper, kernel


def as_bits(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    padded = np.pad(flags, [(0, 0), (0, -flags.shape[1] % 64)])
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)


def best_walk(
    seen: NDArray[np.uint64],
    moves: NDArray[Any],
    rewards: Floats,
    openings: Floats,
    steps: int,
    width: int,
    headings: Floats,
    bending: float,
) -> NDArray[np.intp]:
    """The views, in order. A walk scores 1 for each point that it sees, and the reward of each move.

    Args:
        seen: Each view's points, as bits.
        moves: Rows of the view it is from, the view it is to, and the steps it takes; sorted by the first.
        openings: What it is worth to begin at each view; −inf where it may not.
        width: How many walks go on from each moment.
        headings: Each move's direction, a change in which costs `bending` times its chord to the fourth.
    """
    firsts = moves[:, 0].searchsorted(np.arange(len(seen) + 1))
    scores, came_by = np.full((steps + 1, len(seen)), -np.inf), np.full((steps + 1, len(seen)), -1)
    scores[0] = openings + np.unpackbits(seen.view(np.uint8), axis=1).sum(axis=1)
    sets = np.zeros((int(moves[:, 2].max()) + 1, *seen.shape), np.uint64)
    sets[0] = seen
    with announcing_compiles():
        for step in range(steps):
            alive = np.argsort(-scores[step], kind="stable")[:width]
            _advance(
                step,
                alive[np.isfinite(scores[step, alive])],
                seen,
                firsts,
                moves,
                rewards,
                headings,
                bending,
                scores,
                came_by,
                sets,
            )
    # The last move may end a little short.
    ends = np.flatnonzero(np.isfinite(scores).any(axis=1))[-2:]
    step = int(ends[scores[ends].max(axis=1).argmax()])
    walk = [int(scores[step].argmax())]
    while step:
        start, _, length = moves[came_by[step, walk[-1]]]
        walk.append(int(start))
        step -= length
    return np.array(walk[::-1])


@helper
def _count(bits: Any) -> Any:
    bits = bits - ((bits >> np.uint64(1)) & np.uint64(0x5555555555555555))
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    return np.int64(
        (((bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)) * np.uint64(0x0101010101010101))
        >> np.uint64(56)
    )


@kernel
def _advance(
    step: int, alive: Array, seen: Array, firsts: Array, moves: Array, rewards: Array, headings: Array, bending: float,
    scores: Array, came_by: Array, sets: Array,
) -> None:  # fmt: skip
    now = step % len(sets)
    for view in alive:
        last = came_by[step, view]
        for move in range(firsts[view], firsts[view + 1]):
            other, later = moves[move, 1], step + moves[move, 2]
            if later >= len(scores):
                continue
            fresh, chord = 0, 0.0
            for word in range(seen.shape[1]):
                fresh += _count(seen[other, word] & ~sets[now, view, word])
            for axis in range(3 if last >= 0 else 0):
                chord += (headings[move, axis] - headings[last, axis]) ** 2
            score = scores[step, view] + fresh + rewards[move] - bending * chord**2
            if score > scores[later, other]:
                scores[later, other], came_by[later, other] = score, move
                then = later % len(sets)
                for word in range(seen.shape[1]):
                    sets[then, other, word] = seen[other, word] | sets[now, view, word]
