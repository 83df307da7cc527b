"""The current figure and axes, and the functions that draw on them."""

# ruff: noqa: F401
import matplotlib
from matplotlib import _nothing, cm, style
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator, NullLocator

rcParams, rc, rc_context, rcdefaults, get_backend = matplotlib.rcParams, matplotlib.rc, matplotlib.rc_context, matplotlib.rcdefaults, matplotlib.get_backend
get_cmap, colormaps = cm.get_cmap, cm.colormaps
pause = draw = switch_backend = connect = tight_layout = _nothing
_figures = {}  # by number or name; the last is the current one


def figure(num=None, figsize=None, dpi=None, *, clear=False, **options):
    if num is None:
        num = max((n for n in _figures if isinstance(n, int)), default=0) + 1
    num = num.number if isinstance(num, Figure) else num
    fig = _figures[num] = _figures.pop(num, None) or Figure(figsize, dpi, **options)
    fig.number = num
    if clear:
        fig.clear()
    return fig


def gcf():
    return next(reversed(_figures.values())) if _figures else figure()


def gca():
    return gcf().gca()


def gci():
    return next((ax._image for ax in [gca(), *gcf().axes[::-1]] if ax._image), None)


def sca(ax):
    figure(ax.figure).sca(ax)


def get_fignums():
    return list(_figures)


def fignum_exists(num):
    return num in _figures


def close(fig=None):
    if fig == "all":
        _figures.clear()
    elif _figures:
        fig = gcf() if fig is None else fig
        _figures.pop(fig.number if isinstance(fig, Figure) else fig, None)


def ion():
    rcParams["interactive"] = True


def ioff():
    rcParams["interactive"] = False


def isinteractive():
    return rcParams["interactive"]


def show(block=None):
    for fig in list(_figures.values()):
        if fig.axes or fig._texts:
            fig.show()
    if block or block is None and not isinteractive():
        close("all")


def subplots(nrows=1, ncols=1, **options):
    grid = {key: options.pop(key) for key in "sharex sharey squeeze subplot_kw gridspec_kw width_ratios height_ratios".split() if key in options}
    fig = figure(**options)
    return fig, fig.subplots(nrows, ncols, **grid)


def subplot(*args, **settings):
    fig = gcf()
    cell = fig._cell(args)
    same = [ax for ax in fig.axes if ax._cell == cell and not settings]
    return fig.sca(same[0]) if same else fig.add_subplot(cell, **settings)


def subplot2grid(shape, loc, rowspan=1, colspan=1, **settings):
    return subplot(GridSpec(*shape)[loc[0] : loc[0] + rowspan, loc[1] : loc[1] + colspan], **settings)


def axes(arg=None, **settings):
    return gcf().add_subplot(**settings) if arg is None else gcf().add_axes(arg, **settings)


def polar(*args, **options):
    return (gca() if gcf().axes else axes(polar=True)).plot(*args, **options)


def matshow(A, fignum=None, **options):
    return figure(fignum).gca().matshow(A, **options)


def imsave(fname, arr, vmin=None, vmax=None, cmap=None, format=None, origin=None):
    fig = Figure((len(arr[0]) / 72, len(arr) / 72), 72)
    ax = fig.add_axes((0, 0, 1, 1))
    ax.imshow(arr, cmap, vmin=vmin, vmax=vmax, origin=origin, aspect="auto")
    ax.set_axis_off()
    fig.savefig(fname, dpi=72, format=format, transparent=True)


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


def gray():
    set_cmap("gray")


def setp(artists, *pairs, **options):
    for artist in artists if hasattr(type(artists), "__iter__") else [artists]:
        artist.set(**dict(zip(pairs[::2], pairs[1::2])), **options)


def _limits(letter):
    return lambda *args, **named: getattr(gca(), f"{'set' if args or named else 'get'}_{letter}lim")(*args, **named)


def _ticks(index):
    def ticks(ticks=None, labels=None, **options):
        axis = gca()._axes[index]
        if ticks is None:
            axis._style_ticks(**options)
        else:
            axis.set_ticks(ticks, labels, **options)
        return axis.get_ticklocs(), axis._get_ticklabels()

    return ticks


def _method(owner, name):
    return lambda *args, **named: getattr(owner(), name)(*args, **named)


xlim, ylim, xticks, yticks = _limits("x"), _limits("y"), _ticks(0), _ticks(1)
figtext, figlegend, box = _method(gcf, "text"), _method(gcf, "legend"), _method(gca, "set_frame_on")
globals().update({name: _method(gcf, name) for name in "clf savefig suptitle subplots_adjust delaxes".split()})
globals().update({name: _method(gca, "set_" + name) for name in "title xlabel ylabel xscale yscale".split()})
globals().update({name: _method(gca, name) for name in """
    plot semilogx semilogy loglog step stairs stem scatter bar barh bar_label hist hist2d errorbar boxplot pie fill fill_between fill_betweenx
    stackplot hlines vlines axhline axvline axhspan axvspan arrow text annotate imshow pcolormesh pcolor contour contourf clabel quiver
    streamplot legend grid axis margins autoscale tick_params twinx twiny cla minorticks_on minorticks_off ticklabel_format locator_params
""".split()})
