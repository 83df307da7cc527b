"""Locators place ticks, and formatters write them."""

import math

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import first, reals

_MOST = 1000  # ticks on an axis


class TickHelper:
    axis = None

    def set_axis(self, axis):
        self.axis = axis


class Locator(TickHelper):
    def __call__(self):
        return self.tick_values(*sorted(self.axis.get_view_interval()))

    def set_params(self, **settings):
        vars(self).update(settings)

    def _room(self):
        return max(min(self.axis.get_tick_space(), 9), 1) if self.axis else 9


def _multiples(step, low, high, offset=0):
    """Returns those from the last at or below low to the first at or above high."""
    start, end = math.floor((low - offset) / step + 1e-10), math.ceil((high - offset) / step - 1e-10)
    return (float(start) + np.arange(0, end - start + 1, (end - start) // _MOST + 1)) * step + offset


class FixedLocator(Locator):
    def __init__(self, locs, nbins=None):
        self.locs = reals(locs).ravel()

    def tick_values(self, vmin, vmax):
        return self.locs


class NullLocator(FixedLocator):
    def __init__(self):
        super().__init__([])


class MultipleLocator(Locator):
    def __init__(self, base=1.0, offset=0.0):
        self.base, self.offset = base, offset

    def tick_values(self, vmin, vmax):
        return _multiples(self.base, vmin, vmax, self.offset)


IndexLocator = MultipleLocator


class LinearLocator(Locator):
    def __init__(self, numticks=11):
        self.numticks = first(numticks, 11)

    def tick_values(self, vmin, vmax):
        return np.linspace(vmin, vmax, self.numticks)


class MaxNLocator(Locator):
    def __init__(self, nbins=10, *, steps=(1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10), integer=False, symmetric=False, prune=None, min_n_ticks=2):
        self.nbins, self.steps, self.integer, self.symmetric, self.prune, self.min_n_ticks = nbins, steps, integer, symmetric, prune, min_n_ticks

    def tick_values(self, vmin, vmax):
        """Takes the least round step that gives few enough ticks, or a smaller one if too few of those would show."""
        if self.symmetric:
            vmin, vmax = -max(-vmin, vmax), max(-vmin, vmax)
        if vmax - vmin <= 1e-14 * max(-vmin, vmax):
            vmin, vmax = vmin - (1e-13 * abs(vmin) or 1e-13), vmax + (1e-13 * abs(vmax) or 1e-13)
        bins = self._room() if self.nbins in ("auto", None) else self.nbins
        least = max(vmax / bins - vmin / bins, 1e-300)
        power = math.floor(math.log10(least))
        steps = sorted({float(f"{s}e{p}") for s in (1, *self.steps) for p in (power - 1, power, power + 1)} - {math.inf})
        if self.integer and math.floor(vmax) - math.ceil(vmin) + 1 >= self.min_n_ticks:
            steps = [s for s in steps if s == round(s) and s >= 1] or [1]
        start = next((i for i, step in enumerate(steps) if step >= least), len(steps) - 1)
        for step in steps[start::-1]:
            ticks = _multiples(step, vmin, vmax)
            if ((ticks >= vmin) & (ticks <= vmax)).sum() >= self.min_n_ticks:
                break
        return ticks[self.prune in ("lower", "both") : len(ticks) - (self.prune in ("upper", "both"))]


class AutoLocator(MaxNLocator):
    def __init__(self):
        super().__init__("auto", steps=(1, 2, 2.5, 5, 10))


class AutoMinorLocator(Locator):
    def __init__(self, n=None):
        self.ndivs = n

    def tick_values(self, vmin, vmax):
        major = np.unique(self.axis.get_majorticklocs())
        if len(major) < 2:
            return major[:0]
        step = major[1] - major[0]
        parts = self.ndivs if isinstance(self.ndivs, int) else 5 if round(10 ** (math.log10(step) % 1), 6) in (1, 2.5, 5, 10) else 4
        return _multiples(step / parts, vmin, vmax, major[0])


class LogLocator(Locator):
    def __init__(self, base=10.0, subs=(1.0,), numticks=None):
        self.base, self.subs, self.numticks = float(base), subs, numticks

    def tick_values(self, vmin, vmax):
        low, high = [math.log(max(v, 1e-300), self.base) for v in (vmin, vmax)]
        decades, automatic = math.floor(high + 1e-9) - math.ceil(low - 1e-9) + 1, self.subs is None or isinstance(self.subs, str)
        stride = max(-(-decades // max(self.numticks or self._room(), 2)), 1)
        powers = self.base ** np.arange(math.floor(low / stride) * stride, min(math.ceil(high) + stride, 308 / math.log10(self.base)), stride)
        subs = np.arange(1 if self.subs == "all" else 2, self.base) if automatic else reals(self.subs)
        if automatic and (stride > 1 or decades > 10):
            return powers[:0]
        ticks = np.outer(powers, subs).ravel()
        return AutoLocator().tick_values(vmin, vmax) if automatic and self.base > 2 and ((ticks >= vmin) & (ticks <= vmax)).sum() < 2 else ticks


class SymmetricalLogLocator(Locator):
    def __init__(self, base=10, linthresh=2, subs=None):
        self.base, self.linthresh = float(base), linthresh

    def tick_values(self, vmin, vmax):
        low, high = [math.log(max(v, self.linthresh), self.base) for v in (0, max(-vmin, vmax))]
        powers = self.base ** np.arange(math.floor(low), math.ceil(high) + 1, (high - low) // (7 if vmin < 0 < vmax else 14) + 1)
        return np.concatenate([-powers[::-1], [0], powers])


class Formatter(TickHelper):
    def format_ticks(self, values):
        return [self(value, i) for i, value in enumerate(values)]

    def format_data(self, value):
        return self(value)

    def get_offset(self):
        return ""

    @staticmethod
    def fix_minus(s):
        return s.replace("-", "−") if rcParams["axes.unicode_minus"] else s


class FuncFormatter(Formatter):
    def __init__(self, func):
        self.func = func

    def __call__(self, x, pos=None):
        return self.func(x, pos)


class NullFormatter(Formatter):
    def __call__(self, x, pos=None):
        return ""


class FixedFormatter(FuncFormatter):
    def __init__(self, seq):
        super().__init__(lambda x, pos: seq[pos] if pos is not None and pos < len(seq) else "")


class FormatStrFormatter(FuncFormatter):
    def __init__(self, fmt):
        super().__init__(lambda x, pos: fmt % x)


class StrMethodFormatter(FuncFormatter):
    def __init__(self, fmt):
        super().__init__(lambda x, pos: fmt.format(x=x, pos=pos))


def as_formatter(how):
    if isinstance(how, str):
        return StrMethodFormatter(how) if "{" in how else FormatStrFormatter(how)
    return how if isinstance(how, Formatter) else FuncFormatter(how)


def _decimals(values):
    """Returns the fewest that write all the values well."""
    slack = 1e-3 * (np.ptp(values) or abs(values).max() or 1) / max(len(values), 1) if len(values) else 1
    return next((n for n in range(16) if (abs(np.round(values, n) - values) < slack).all()), 16)


class ScalarFormatter(Formatter):
    """Takes out of the labels what they have in common: a large offset, and an extreme power of ten."""

    def __init__(self, useOffset=None, useMathText=None, useLocale=None):
        self._use_offset, self._math = first(useOffset, rcParams["axes.formatter.useoffset"]), first(useMathText, rcParams["axes.formatter.use_mathtext"])
        self._scientific, self._limits, self.offset, self.orderOfMagnitude, self._places = True, rcParams["axes.formatter.limits"], 0, 0, None

    def set_scientific(self, on):
        self._scientific = on

    def set_powerlimits(self, lims):
        self._limits = lims

    def set_useOffset(self, val):
        self._use_offset = val

    def get_useOffset(self):
        return self._use_offset

    def set_useMathText(self, val):
        self._math = val

    def format_ticks(self, values):
        values = reals(values)
        low, high = sorted(self.axis.get_view_interval()) if self.axis else (-math.inf, math.inf)
        seen = values[(values >= low) & (values <= high)]
        self.offset, self.orderOfMagnitude = 0 if isinstance(self._use_offset, bool) else self._use_offset, 0
        if self._use_offset is True and len(seen) > 1 and seen.min() < seen.max():
            unit = 10.0 ** math.ceil(math.log10(min(np.ptp(seen), 1e308)))
            self.offset = np.trunc(seen[abs(seen).argmin()] / unit) * unit if abs(seen).min() >= 1000 * unit else 0
        if self._scientific and (largest := abs(seen - self.offset).max(initial=0)):
            power, (least, most) = math.floor(math.log10(largest)), self._limits
            self.orderOfMagnitude = least if least == most != 0 else 0 if least < power < most else power
        self._places = _decimals((values - self.offset) / 10.0**self.orderOfMagnitude)
        return super().format_ticks(values)

    def __call__(self, x, pos=None):
        x = (x - self.offset) / 10.0**self.orderOfMagnitude
        return self.fix_minus(f"{x:g}" if self._places is None else f"{round(x, self._places) + 0.0:.{self._places}f}")

    def get_offset(self):
        power = self.orderOfMagnitude
        return self.fix_minus((rf"$\times10^{{{power}}}$" if self._math else f"1e{power}") * bool(power) + f"{self.offset:+.12g}" * bool(self.offset))


class LogFormatter(Formatter):
    """Writes the powers of the base. It writes the values between only where the axis is too short to show two of those."""

    def __init__(self, base=10.0, labelOnlyBase=False, minor_thresholds=None):
        self._base, self._only_base = base, labelOnlyBase

    def __call__(self, x, pos=None):
        if x == 0:
            return "0"
        power = math.floor(math.log(abs(x), self._base) + 1e-9)
        factor = round(abs(x) / float(self._base) ** power, 8)
        if factor != 1 and self.axis:
            low, high = sorted(self.axis.get_view_interval())
            decades = math.log(high / low, self._base) if low > 0 else 2
            if self._only_base or decades > 1 or decades > 0.4 and factor not in (2, 3, 4, 6):
                return ""
        return self.fix_minus("-" * bool(x < 0) + self._write(abs(x), factor, power))

    def _write(self, x, factor, power):
        return f"{x:g}"


class LogFormatterExponent(LogFormatter):
    def _write(self, x, factor, power):
        return f"{math.log(x, self._base):.3g}"


class LogFormatterSciNotation(LogFormatter):
    def _write(self, x, factor, power):
        return "$" + rf"{factor:g}\times" * bool(factor != 1) + ("e" if self._base == math.e else f"{self._base:g}") + f"^{{{power}}}$"


LogFormatterMathtext = LogFormatterSciNotation


class PercentFormatter(Formatter):
    def __init__(self, xmax=100, decimals=None, symbol="%", is_latex=False):
        self.xmax, self.decimals, self.symbol, self._places = xmax, decimals, symbol, 0

    def format_ticks(self, values):
        self._places = min(_decimals(100 * reals(values) / self.xmax), 5)
        return super().format_ticks(values)

    def __call__(self, x, pos=None):
        return self.fix_minus(f"{100 * x / self.xmax:.{first(self.decimals, self._places)}f}{self.symbol or ''}")


class EngFormatter(Formatter):
    def __init__(self, unit="", places=None, sep=" ", *, usetex=None, useMathText=None):
        self.unit, self.places, self.sep = unit, places, sep

    def __call__(self, x, pos=None):
        power = min(max(math.floor(math.log10(abs(x)) / 3 + 1e-9), -8), 8) if x else 0
        ending = "yzafpnµm kMGTPEZY"[power + 8].strip() + self.unit
        return self.fix_minus(format(x / 1000.0**power, "g" if self.places is None else f".{self.places}f")) + (ending and self.sep + ending)

    format_eng = __call__
