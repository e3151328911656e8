"""Elapsed and CPU time, against a target."""

import statistics
import time
from collections.abc import Callable


def timed(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> tuple[float, float]:
    began, used = time.perf_counter(), clock()
    work()
    return time.perf_counter() - began, clock() - used


def slow_end(times: list[tuple[float, float]]) -> tuple[float, ...]:
    """The 95th percentile."""
    return tuple(statistics.quantiles(each, n=20, method="inclusive")[-1] for each in zip(*times, strict=True))


def report(what: str, times: tuple[float, ...], target: float) -> bool:
    elapsed, cpu = times
    print(f"{what:<58}{elapsed:8.3f} s elapsed{cpu:8.3f} s CPU   target {target:g} s", flush=True)
    return elapsed < target
