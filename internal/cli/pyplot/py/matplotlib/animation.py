"""Animations. save writes a GIF, and show runs the frames and saves the last."""

import os
from contextlib import contextmanager
from itertools import count, islice
from types import SimpleNamespace

import _matplotlib
from matplotlib import _ignore, _nothing, _warn, rcParams
from matplotlib.artist import first
from matplotlib.image import write

# Each frame is a GIF file with its own palette, so a film is one header, their bodies and one last byte.
_HEADER, _LOOP = 13, b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


class PillowWriter:
    def __init__(self, fps=5, *args, **settings):
        self.fps = fps

    @classmethod
    def isAvailable(cls):
        return True

    def setup(self, fig, outfile, dpi=None):
        stem, ending = os.path.splitext(outfile)
        if ending.lower() != ".gif":
            _warn(f"writes films only as GIF, and so {stem + '.gif'!r}")
        dpi = dpi or rcParams["savefig.dpi"]
        self.fig, self.outfile, self.dpi, self._frames = fig, stem + ".gif", fig.dpi if dpi == "figure" else dpi, []
        self._refusal, self._drawn = None, False

    def grab_frame(self, facecolor=None, **settings):
        self._frames.append(_matplotlib.encode("gif", self.fig._pixels(self.dpi, facecolor=facecolor), max(round(100 / self.fps), 1)))
        if not self._drawn:  # some frames may be empty, but not all
            try:
                self.fig._arrange(None, self.fig._check)
                self._drawn = True
            except ValueError as refusal:
                self._refusal = refusal

    def finish(self):
        if not self._frames:
            raise ValueError("the animation has no frames")
        if not self._drawn:
            raise self._refusal
        write(self.outfile, b"".join([self._frames[0][:_HEADER], _LOOP, *[frame[_HEADER:-1] for frame in self._frames], b";"]))

    @contextmanager
    def saving(self, fig, outfile, dpi=None):
        self.setup(fig, outfile, dpi)
        yield self
        self.finish()


FFMpegWriter = FFMpegFileWriter = ImageMagickWriter = ImageMagickFileWriter = MovieWriter = PillowWriter


class _Writers(dict):
    is_available, list = dict.__contains__, dict.keys


writers = _Writers.fromkeys(("pillow", "ffmpeg", "imagemagick"), PillowWriter)


class Animation:
    pause = resume = _nothing

    def __init__(self, fig, interval=200, repeat_delay=0, repeat=True, blit=False, cache_frame_data=True, event_source=None):
        self._fig, self._interval, self._played, self._stopped, fig._animation = fig, interval, False, False, self
        self.event_source = SimpleNamespace(start=_nothing, stop=lambda: setattr(self, "_stopped", True), interval=interval)

    def _play(self):
        """Runs the frames, unless save has just done so."""
        _ignore("all but the last frame of an animation that is shown")
        for _ in () if self._played else self._steps():
            if self._stopped:
                break

    def save(self, filename, writer=None, fps=None, dpi=None, *, savefig_kwargs=None, progress_callback=None, **encoding):
        writer = writer if isinstance(writer, PillowWriter) else PillowWriter(fps or 1000 / max(self._interval, 1))
        with writer.saving(self._fig, filename, dpi):
            for i, _ in enumerate(self._steps()):
                if progress_callback:
                    progress_callback(i, self._count)
                writer.grab_frame(**savefig_kwargs or {})
        self._played = True

    def __getattr__(self, name):
        raise AttributeError(f"numjit's {type(self).__name__} has no {name!r}; save writes a GIF")


class FuncAnimation(Animation):
    def __init__(self, fig, func, frames=None, init_func=None, fargs=None, save_count=None, **timing):
        super().__init__(fig, **timing)
        self._frames = range(frames) if hasattr(frames, "__index__") and not hasattr(frames, "__len__") else first(frames, count)
        self._func, self._init, self._args = func, init_func, fargs or ()
        self._count = len(self._frames) if hasattr(self._frames, "__len__") else save_count

    def _steps(self):
        if self._init:
            self._init()
        frames, most = iter(self._frames() if callable(self._frames) else self._frames), self._count or (100 if self._frames is count else 1000)
        for frame in islice(frames, most):
            yield self._func(frame, *self._args)
        if not self._count and self._frames is not count and list(islice(frames, 1)):
            _warn(f"stops an animation of unknown length after {most} frames; save_count sets another number")


class ArtistAnimation(Animation):
    def __init__(self, fig, artists, *args, **timing):
        super().__init__(fig, *args, **timing)
        self._frames, self._count = artists, len(artists)

    def _steps(self):
        before = [artist for frame in self._frames for artist in frame]
        for frame in self._frames:
            for artists, visible in ((before, False), (frame, True)):
                for artist in artists:
                    artist.set_visible(visible)
            before = frame
            yield
