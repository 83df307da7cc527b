"""The current figure and axes, and the functions that draw on them."""

# ruff: noqa: F401
import atexit as _atexit
from contextlib import ExitStack as _ExitStack

import matplotlib
import numpy as np
from matplotlib import _absent, _ignore, _nothing, cm, cycler, get_backend, interactive, rc, rc_context, rcdefaults, rcParams, rcParamsDefault, set_loglevel, style
from matplotlib._frame import cell_of as _cell_of
from matplotlib.artist import Artist, getp, setp
from matplotlib.artist import take as _take
from matplotlib.axes import Axes, Subplot
from matplotlib.cm import colormaps, get_cmap, register_cmap
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import Figure, figaspect
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.image import imread, imsave
from matplotlib.lines import Line2D
from matplotlib.patches import Arrow, Circle, Polygon, Rectangle
from matplotlib.text import Annotation, Text
from matplotlib.ticker import (
    AutoLocator, FixedFormatter, FixedLocator, FormatStrFormatter, Formatter, FuncFormatter, IndexLocator, LinearLocator, Locator, LogFormatter,
    LogFormatterExponent, LogFormatterMathtext, LogLocator, MaxNLocator, MultipleLocator, NullFormatter, NullLocator, ScalarFormatter,
)

draw = draw_all = draw_if_interactive = switch_backend = connect = disconnect = subplot_tool = _nothing
get, isinteractive = getp, matplotlib.is_interactive
_figures = {}  # by number; the last is the current one


def __getattr__(name):
    home = {"Button": "widgets", "Slider": "widgets", "Widget": "widgets", "PolarAxes": "projections", "MouseButton": "backend_bases"}.get(name)
    if name != "mlab" and not home:
        raise _absent("module 'matplotlib.pyplot'", name)
    return getattr(getattr(matplotlib, home), name) if home else matplotlib.mlab


def _number(num):
    """Returns the number of the open figure that num stands for, or None."""
    return next((n for n, fig in _figures.items() if num is fig or not isinstance(num, Figure) and num in (n, fig._label)), None)


def figure(num=None, figsize=None, dpi=None, facecolor=None, edgecolor=None, *, clear=False, FigureClass=Figure, **options):
    known = _number(num)
    fig = _figures.pop(known) if known is not None else num if isinstance(num, Figure) else FigureClass(figsize, dpi, facecolor=facecolor, edgecolor=edgecolor, **options)
    if known is None:
        fig.number = max(_figures, default=0) + 1 if num is None or isinstance(num, (str, Figure)) else int(num)
        fig._label = num if isinstance(num, str) else fig._label
    _figures[fig.number] = fig
    if clear:
        fig.clear()
    return fig


def gcf():
    return next(reversed(_figures.values())) if _figures else figure()


def gca(**settings):
    return gcf().gca(**settings)


def gci():
    return gcf()._current and gca()._image or gcf()._image


def sci(im):
    gca()._image = im


def sca(ax):
    figure(ax.figure).sca(ax)


def get_fignums():
    return sorted(_figures)


def get_figlabels():
    return [_figures[n]._label for n in get_fignums()]


def fignum_exists(num):
    return _number(num) is not None


def get_current_fig_manager():
    return gcf().canvas


def close(fig=None):
    for number in list(_figures) if fig == "all" else list(_figures)[-1:] if fig is None else [_number(fig)]:
        if number is not None:
            _figures.pop(number)._close()


_atexit.register(close, "all")


def _restoring(key, value):
    """Sets an entry of rcParams, until the end of the with statement if there is one."""
    stack = _ExitStack()
    stack.callback(rcParams.update, {key: rcParams[key]})
    rcParams[key] = value
    return stack


def ion():
    return _restoring("interactive", True)


def ioff():
    return _restoring("interactive", False)


def xkcd(*args, **settings):
    _ignore("xkcd")
    return _ExitStack()


def pause(interval):
    """Returns at once."""


def show(block=None):
    for number in get_fignums():
        if _figures[number].axes or _figures[number].artists:
            _figures[number].show()
    if block or block is None and not isinteractive():
        close("all")


_GRID = "sharex", "sharey", "subplot_kw", "gridspec_kw", "width_ratios", "height_ratios"


def subplots(nrows=1, ncols=1, **options):
    grid = _take(options, *_GRID, "squeeze")
    fig = figure(**options)
    return fig, fig.subplots(nrows, ncols, **grid)


def subplot_mosaic(mosaic, **options):
    grid = _take(options, *_GRID, "empty_sentinel", "per_subplot_kw")
    fig = figure(**options)
    return fig, fig.subplot_mosaic(mosaic, **grid)


def subplot(*args, **settings):
    fig, cell = gcf(), _cell_of(gcf(), args)
    for ax in fig.axes:
        if ax._cell == cell and (not settings or vars(ax).get("_settings") == settings):
            return fig.sca(ax)
    ax = fig.add_subplot(cell, **settings)
    ax._settings = settings
    return ax


def subplot2grid(shape, loc, rowspan=1, colspan=1, fig=None, **settings):
    return (fig or gcf()).add_subplot(GridSpec(*shape).new_subplotspec(loc, rowspan, colspan), **settings)


def axes(arg=None, **settings):
    return gcf().add_subplot(**settings) if arg is None else gcf().add_axes(arg, **settings)


def delaxes(ax=None):
    (ax or gca()).remove()


def twinx(ax=None):
    return (ax or gca()).twinx()


def twiny(ax=None):
    return (ax or gca()).twiny()


def polar(*args, **options):
    return gca(projection="polar").plot(*args, **options)


def matshow(A, fignum=None, **options):
    return (gca() if fignum == 0 else figure(fignum, figaspect(A)).add_axes((0.15, 0.09, 0.775, 0.775))).matshow(A, **options)


def colorbar(mappable=None, cax=None, ax=None, **options):
    if not (mappable or gci()):
        raise RuntimeError("No mappable was found to use for colorbar creation")
    return gcf().colorbar(mappable or gci(), cax, ax, **options)


def clim(vmin=None, vmax=None):
    gci().set_clim(vmin, vmax)


def set_cmap(cmap):
    rcParams["image.cmap"] = cmap
    if _figures and gci():
        gci().set_cmap(cmap)


def box(on=None):
    gca().set_frame_on(not gca().get_frame_on() if on is None else on)


def _limits(letter):
    return lambda *args, **named: getattr(gca(), f"{'set' if args or named else 'get'}_{letter}lim")(*args, **named)


def _ticks(index):
    def ticks(ticks=None, labels=None, *, minor=False, **options):
        axis = gca()._axes[index]
        if ticks is None:
            axis._look("minor" if minor else "major").style(**options)
            return axis.get_ticklocs(minor=minor), axis.get_ticklabels(minor)
        return ticks, axis.set_ticks(ticks, labels, minor=minor, **options)

    return ticks


def _method(owner, name):
    return lambda *args, **named: getattr(owner(), name)(*args, **named)


xlim, ylim, xticks, yticks = _limits("x"), _limits("y"), _ticks(0), _ticks(1)
figtext, figlegend = _method(gcf, "text"), _method(gcf, "legend")
globals().update({name: _method(gcf, name) for name in "clf savefig suptitle subplots_adjust tight_layout waitforbuttonpress ginput figimage findobj".split()})
globals().update({name: _method(gca, "set_" + name) for name in "title xlabel ylabel xscale yscale rgrids thetagrids".split()})
globals().update({name: _method(gca, name) for name in [*Axes._parts, *"""
    plot plot_date grouped_bar semilogx semilogy loglog step stairs stem scatter bar barh broken_barh bar_label errorbar fill fill_between fill_betweenx stackplot
    hlines vlines eventplot axhline axvline axhspan axvspan axline arrow text annotate imshow spy pcolormesh pcolor
    legend grid axis margins autoscale tick_params cla minorticks_on minorticks_off ticklabel_format locator_params
""".split()]})
globals().update({name: lambda name=name: set_cmap(name) for name in """
    autumn bone cool copper flag gray hot hsv inferno jet magma nipy_spectral pink plasma prism spring summer viridis winter
""".split()})
