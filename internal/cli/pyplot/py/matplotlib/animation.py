"""Animations. save writes a GIF, and show runs the frames and saves the last."""

import os
from contextlib import contextmanager
from itertools import count, islice, tee
from types import SimpleNamespace

import _matplotlib
from matplotlib import _absent, _ignore, _nothing, _warn, rcParams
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
        if not hasattr(outfile, "write") and os.path.splitext(outfile)[1].lower() != ".gif":
            outfile = os.path.splitext(outfile)[0] + ".gif"
            _warn(f"writes films only as GIF, and so {outfile!r}")
        dpi = dpi or rcParams["savefig.dpi"]
        self.fig, self.outfile, self.dpi, self._frames = fig, outfile, fig.dpi if dpi == "figure" else dpi, []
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


FFMpegWriter = FFMpegFileWriter = ImageMagickWriter = ImageMagickFileWriter = HTMLWriter = MovieWriter = PillowWriter


class _Writers(dict):
    is_available, list = dict.__contains__, dict.keys


writers = _Writers.fromkeys(("pillow", "ffmpeg", "imagemagick", "html"), PillowWriter)


class Animation:
    pause = resume = _init_draw = _nothing
    _count = None

    def __init__(self, fig, interval=200, repeat_delay=0, repeat=True, blit=False, cache_frame_data=True, event_source=None):
        self._fig, self._interval, self._played, self._stopped, fig._animation = fig, interval, False, False, self
        self.event_source = SimpleNamespace(start=_nothing, stop=lambda: setattr(self, "_stopped", True), interval=interval)

    def _steps(self):
        self._init_draw()
        frames, most = self.new_frame_seq(), self._count or 1000
        for frame in islice(frames, most):
            yield self._draw_frame(frame)
        if not self._count and list(islice(frames, 1)):
            _warn(f"stops an animation of unknown length after {most} frames; save_count sets another number")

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

    def to_jshtml(self, fps=None, embed_frames=True, default_mode=None):
        from base64 import b64encode
        from io import BytesIO

        self.save(film := BytesIO(), fps=fps)
        return f'<img src="data:image/gif;base64,{b64encode(film.getvalue()).decode()}">'

    def to_html5_video(self, embed_limit=None):
        return self.to_jshtml()

    def __getattr__(self, name):
        raise _absent(type(self).__name__, name)


TimedAnimation = Animation


class FuncAnimation(Animation):
    def __init__(self, fig, func, frames=None, init_func=None, fargs=None, save_count=None, **timing):
        super().__init__(fig, **timing)
        self._frames = range(frames) if hasattr(frames, "__index__") and not hasattr(frames, "__len__") else first(frames, count)
        self._func, self._init, self._args = func, init_func, fargs or ()
        self._count = len(self._frames) if hasattr(self._frames, "__len__") else save_count or 100 * (frames is None)

    def new_frame_seq(self):
        if hasattr(self._frames, "__next__"):
            self._frames, frames = tee(self._frames)
            return frames
        return iter(self._frames() if callable(self._frames) else self._frames)

    def _init_draw(self):
        """Without a function for this, matplotlib runs the first frame once more, which moves a simulation on."""
        if self._init:
            self._init()
            return
        for frame in islice(self.new_frame_seq(), 1):
            self._draw_frame(frame)

    def _draw_frame(self, frame):
        self._func(frame, *self._args)


class ArtistAnimation(Animation):
    def __init__(self, fig, artists, *args, **timing):
        super().__init__(fig, *args, **timing)
        self._frames, self._count = artists, len(artists)

    def new_frame_seq(self):
        return iter(self._frames)

    def _init_draw(self):
        self._shown = [artist for frame in self._frames for artist in frame]

    def _draw_frame(self, frame):
        for artists, visible in ((self._shown, False), (frame, True)):
            for artist in artists:
                artist.set_visible(visible)
        self._shown = frame
