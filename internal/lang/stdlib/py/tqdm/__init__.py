"""A stand-in for tqdm, which draws numjit's own progress bar, and only on a terminal."""

import _tqdm
import sys as _sys
from time import monotonic as _now

# The submodules that choose a display are this one.
auto = autonotebook = notebook = std = _sys.modules[__name__]
_sys.modules.update({f"tqdm.{name}": auto for name in ("auto", "autonotebook", "notebook", "std")})
_CLEAR = "\r\x1b[K"
_open = []


class tqdm:
    def __init__(self, iterable=None, desc=None, total=None, leave=True, file=None, *, disable=False, initial=0, postfix=None, **styling):
        self.iterable, self.desc, self.leave, self.n, self.postfix = iterable, desc or "", leave, initial, postfix
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total
        self.fp = file or _sys.stderr
        self.disable = disable or not (hasattr(self.fp, "isatty") and self.fp.isatty())
        self._started = self._drawn = _now()
        self._next_look = initial
        if not self.disable:
            _open.append(self)

    def __len__(self):
        return len(self.iterable) if self.total is None else self.total

    def __iter__(self):
        return iter(self.iterable) if self.disable else self._counted()

    def _counted(self):
        for item in self.iterable:
            yield item
            self.update()
        self.close()

    def update(self, n=1):
        self.n += n
        if self.n >= self._next_look and not self.disable:
            # The clock is read about every 10 ms.
            now = _now()
            self._next_look = self.n + self.n * 0.01 / max(now - self._started, 0.01)
            if now - self._drawn >= 0.1:
                self.refresh()

    def refresh(self):
        if not self.disable:
            self._drawn = _now()
            text = _tqdm._line(self.desc.rstrip(": "), self.n, self.total or 0, self._drawn - self._started)
            self.fp.write(_CLEAR + (f"{text}, {self.postfix}" if self.postfix else text))

    def close(self, *exception):
        if not self.disable:
            _open.remove(self)
            self.refresh()
            self.fp.write("\n" if self.leave and not _open else _CLEAR)
            self.disable = True

    __exit__ = close

    def __enter__(self):
        return self

    def reset(self, total=None):
        self.n, self._next_look, self.total, self._started = 0, 0, total or self.total, _now()

    def set_description(self, desc=None, refresh=True):
        self.desc = desc or ""

    def set_postfix_str(self, s="", refresh=True):
        self.postfix = s

    def set_postfix(self, ordered_dict=None, refresh=True, **values):
        values = {**(ordered_dict or {}), **values}
        self.postfix = ", ".join(f"{key}={format(value, '.3g' if isinstance(value, float) else '')}" for key, value in values.items())

    set_description_str = set_description

    @staticmethod
    def write(s, file=None, end="\n"):
        if _open:
            _open[-1].fp.write(_CLEAR)
        print(s, file=file, end=end)


tqdm_notebook = tqdm


def trange(*args, **options):
    return tqdm(range(*args), **options)
