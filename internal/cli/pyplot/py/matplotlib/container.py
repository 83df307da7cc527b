"""The artists that one call draws, which share an entry in a legend."""

from matplotlib.artist import flatten


class Container(tuple):
    _fields = ()

    def __new__(cls, parts, label=None, axes=None):
        made = super().__new__(cls, parts)
        made._label, made._axes = label or "", axes
        vars(made).update(zip(cls._fields, parts))
        if axes:
            axes.containers.append(made)
        return made

    def __repr__(self):
        return f"<{type(self).__name__} object of {len(self)} artists>"

    def get_label(self):
        return self._label

    def set_label(self, label):
        self._label = label

    def get_children(self):
        return [part for part in flatten(self) if part is not None]

    def remove(self):
        for part in self.get_children():
            part.remove()
        self._axes.containers[:] = [other for other in self._axes.containers if other is not self]

    def _copy(self):
        return self

    def _key(self, page, box, scale=1):
        for part in self.get_children()[:1]:
            part._key(page, box, scale)


class BarContainer(Container):
    errorbar = None
    patches = property(list)


class StemContainer(Container):
    _fields = "markerline", "stemlines", "baseline"


class ErrorbarContainer(Container):
    lines = property(tuple)

    def _key(self, page, box, scale=1):
        for bars in self[2][-1:]:
            x = (box[0] + box[2]) / 2
            page.line([(x, box[1] - 1), (x, box[3] + 1)], bars.get_color(), *bars._pens()(0))
        if self[0]:
            self[0]._key(page, box, scale)
