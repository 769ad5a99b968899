"""The user's wait for a local server to read: how fast it reads, and how long that has taken."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from ..request_stats import RequestStats

_MAX_TIMED = 30  # requests, the latest, from which a speed is taken
_MIN_READ_TOKENS = 256  # the time for fewer is lost in the server's overhead
_MIN_CONTRAST = 2  # between two requests, in tokens read for each one written
_MAX_SECONDS_SHOWN = 120  # a longer time is given in minutes, and likewise in hours


class Waited(NamedTuple):
    """The seconds that some requests spent on reading, and those that stock's would have."""

    lean: float
    stock: float


def reading_speed(records: Sequence[RequestStats], model: str) -> float | None:
    """The tokens that the server reads in a second for this model, going by these requests; None until they show it.

    A reply takes a time for each token read and another for each written, and servers seldom say which was which. But
    two replies with different shares of both give the first. The median over all pairs ignores one that had to wait
    for the model to load.
    """
    timed = [record for record in records if record.model == model and record.seconds and record.output][-_MAX_TIMED:]
    points = sorted((one.read / one.output, one.seconds / one.output, one.read) for one in timed)
    slopes = [
        (longer - shorter) / (more - less)
        for (less, shorter, _), (more, longer, read) in combinations(points, 2)
        if read >= _MIN_READ_TOKENS and more >= less * _MIN_CONTRAST
    ]
    seconds = median(slopes) if slopes else 0.0
    return 1 / seconds if seconds > 0 else None


def time_waited(records: Sequence[RequestStats], latest: Sequence[RequestStats] = ()) -> Waited | None:
    """The wait for those of the requests whose speed is known, from themselves or else from the `latest` ones.

    What the server read beyond our estimate it had lost, or its template had changed. Stock is charged that too.
    """
    models = {record.model for record in records if record.seconds}
    speeds = {model: reading_speed(records, model) or reading_speed(latest, model) for model in models}
    lean = stock = 0.0
    for record in records:
        if record.seconds and (speed := speeds[record.model]):
            lost = max(record.read - record.fresh * record.scale, 0)
            lean += record.read / speed
            stock += (record.stock_fresh * record.scale + lost) / speed
    return Waited(lean, stock) if stock else None


def duration(seconds: float) -> str:
    """A time for people, no more exact than an estimate deserves."""
    if seconds < _MAX_SECONDS_SHOWN:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
    minutes = seconds / 60
    return f"{minutes:.0f} min" if minutes < _MAX_SECONDS_SHOWN else f"{minutes / 60:,.1f} h"
