"""A stand-in for animations: show runs the frames, and saves the last."""

from itertools import islice

from matplotlib import _ignore


class FuncAnimation:
    def __init__(self, fig, func, frames=None, init_func=None, fargs=None, save_count=None, **timing):
        self._func, self._frames, self._init, self._args, self._most = func, frames, init_func, fargs or (), save_count or 100
        fig._animation = self

    def _play(self):
        _ignore("all but the last frame of an animation")
        frames = self._most if self._frames is None else self._frames() if callable(self._frames) else self._frames
        frames = range(frames) if hasattr(frames, "__index__") and not hasattr(frames, "__len__") else frames
        if self._init:
            self._init()
        for frame in frames if hasattr(frames, "__len__") else islice(frames, self._most):
            self._func(frame, *self._args)

    def __getattr__(self, name):
        raise AttributeError(f"numjit's FuncAnimation has no {name!r}: it writes no films, so call savefig for each frame")
