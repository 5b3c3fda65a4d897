"""Time rivals by turns in one run, so that a busy machine slows them all alike."""

import statistics
import time


def by_turns(rivals, rounds=7, summary=statistics.median, clock=time.perf_counter):
    """The median, or another `summary`, of the seconds that each of these functions takes."""
    times = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            start = clock()
            work()
            times[name].append(clock() - start)
    return {name: summary(taken) for name, taken in times.items()}
