"""The canvas of a figure."""

from itertools import count

import numpy as np
from matplotlib import _ignore, _nothing, rcParams


class _Idle:
    """A window, a timer or a lock, whose methods all do nothing."""

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **settings: ()


class FigureCanvasAgg:
    """There is no window, so no event comes."""

    draw = draw_idle = flush_events = mpl_disconnect = blit = copy_from_bbox = restore_region = _nothing
    start_event_loop = stop_event_loop = get_renderer = full_screen_toggle = resize = show = update = _nothing
    toolbar = key_press_handler_id = None
    window = widgetlock = callbacks = _Idle()
    supports_blit, _title, _connections = True, None, count(1)
    manager = canvas = renderer = property(lambda self: self)

    def __init__(self, figure):
        self.figure, figure.canvas = figure, self

    def mpl_connect(self, s, func):
        return next(self._connections)

    def new_timer(self, *args, **settings):
        _ignore("timers, as there is no window")
        return _Idle()

    def set_window_title(self, title):
        self._title = title

    def get_window_title(self):
        return self._title or self.figure.get_label() or f"Figure {self.figure.number}"

    def get_default_filetype(self):
        return rcParams["savefig.format"]

    def get_width_height(self):
        return tuple(round(side * self.figure.dpi) for side in self.figure._inches)

    def get_supported_filetypes(self):
        return dict.fromkeys(("eps", "jpeg", "jpg", "pdf", "png", "svg", "tif", "tiff"), "")

    def buffer_rgba(self):
        return self.figure._pixels(self.figure.dpi)

    def tostring_rgb(self):
        return self.buffer_rgba()[..., :3].tobytes()

    def tostring_argb(self):
        return np.roll(self.buffer_rgba(), 1, -1).tobytes()

    def print_to_buffer(self):
        return self.buffer_rgba().tobytes(), self.get_width_height()

    def print_figure(self, *args, **settings):
        self.figure.savefig(*args, **settings)

    print_png = print_jpg = print_figure


FigureCanvas = FigureCanvasAgg
