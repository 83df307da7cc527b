"""Dates on an axis, which are days from 1970."""

import datetime

import numpy as np
from matplotlib.artist import reals
from matplotlib.ticker import AutoLocator, Formatter, Locator

MO, TU, WE, TH, FR, SA, SU = MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)
_DAY = 86400e6  # microseconds


def date2num(d):
    return reals(d)[()]


def num2date(x, tz=None):
    if np.ndim(x):
        return [num2date(one, tz) for one in x]
    moment = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(microseconds=round(float(x) * _DAY))
    return moment.astimezone(tz) if tz else moment


def num2timedelta(x):
    return [num2timedelta(one) for one in x] if np.ndim(x) else datetime.timedelta(float(x))


def datestr2num(d):
    return date2num(np.array(d, "datetime64[us]"))


def drange(dstart, dend, delta):
    step = delta / datetime.timedelta(1)
    return np.arange(date2num(dstart), date2num(dend) - step * 1e-6, step)


class _Calendar(Locator):
    """Marks every so many of the starts of a unit, whose number within the next larger unit is among some."""

    def __init__(self, unit, number, among, interval, later=0):
        self._unit, self._number, self._among, self._interval, self._later = unit, number, among, interval, later

    def tick_values(self, vmin, vmax):
        low, high = [np.datetime64(round(v * _DAY), "us").astype(f"datetime64[{self._unit}]") for v in (vmin, vmax)]
        if (high - low).astype(int) > 10**6:
            raise ValueError(f"a locator of dates would place a tick for each of {high - low}")
        starts = np.arange(low, high + 1)
        if self._among is not None:
            starts = starts[np.isin(self._number(starts), np.ravel(self._among))]
        return reals(starts[:: self._interval]) + self._later


def YearLocator(base=1, month=1, day=1, tz=None):
    return _Calendar("M", lambda t: (t.astype(int) + 1970 * 12) % (12 * base) + 1, month, 1, day - 1)


def MonthLocator(bymonth=None, bymonthday=1, interval=1, tz=None):
    return _Calendar("M", lambda t: t.astype(int) % 12 + 1, bymonth, interval, bymonthday - 1)


def WeekdayLocator(byweekday=TU, interval=1, tz=None):
    return _Calendar("D", lambda t: (t.astype(int) + 3) % 7, byweekday, interval)


def DayLocator(bymonthday=None, interval=1, tz=None):
    return _Calendar("D", lambda t: (t - t.astype("datetime64[M]")).astype(int) + 1, bymonthday, interval)


def HourLocator(byhour=None, interval=1, tz=None):
    return _Calendar("h", lambda t: t.astype(int) % 24, byhour, interval)


def MinuteLocator(byminute=None, interval=1, tz=None):
    return _Calendar("m", lambda t: t.astype(int) % 60, byminute, interval)


def SecondLocator(bysecond=None, interval=1, tz=None):
    return _Calendar("s", lambda t: t.astype(int) % 60, bysecond, interval)


class AutoDateLocator(Locator):
    def __init__(self, tz=None, minticks=None, maxticks=None, interval_multiples=True):
        self.maxticks = maxticks if isinstance(maxticks, int) else None

    def tick_values(self, vmin, vmax):
        least = (vmax - vmin) / (self.maxticks or max(self._room() - 1, 3))
        if least < 0.5 / 86400:
            return AutoLocator().tick_values(vmin, vmax)
        for days, steps, locator in (
            (1 / 86400, (1, 5, 10, 15, 30), lambda n: SecondLocator(range(0, 60, n))),
            (1 / 1440, (1, 5, 10, 15, 30), lambda n: MinuteLocator(range(0, 60, n))),
            (1 / 24, (1, 2, 3, 6, 12), lambda n: HourLocator(range(0, 24, n))),
            (1, (1, 2, 4, 7, 14), lambda n: DayLocator(range(1, 32 - n // 2, n))),
            (30.4, (1, 2, 3, 4, 6), lambda n: MonthLocator(range(1, 13, n))),
            (365.25, [n * 10**power for power in range(5) for n in (1, 2, 5)], YearLocator),
        ):
            for n in steps:
                if n * days >= least:
                    return locator(n).tick_values(vmin, vmax)
        raise ValueError("the limits are too far apart for dates")


class DateFormatter(Formatter):
    def __init__(self, fmt, tz=None):
        self.fmt, self.tz = fmt, tz

    def __call__(self, x, pos=None):
        return num2date(x, self.tz).strftime(self.fmt)


class AutoDateFormatter(DateFormatter):
    """Writes as much of each date as the step between them needs."""

    def __init__(self, locator=None, tz=None, **formats):
        super().__init__("%Y-%m-%d", tz)

    def format_ticks(self, values):
        step = np.diff(values).min() * 1.001 if len(values) > 1 else 1
        choices = (365, "%Y"), (28, "%Y-%m"), (1, "%Y-%m-%d"), (1 / 24, "%m-%d %H:%M"), (1 / 1440, "%H:%M"), (1 / 86400, "%H:%M:%S")
        self.fmt = next((fmt for least, fmt in choices if step >= least), "%M:%S.%f")
        return super().format_ticks(values)


ConciseDateFormatter, DateLocator = AutoDateFormatter, Locator
