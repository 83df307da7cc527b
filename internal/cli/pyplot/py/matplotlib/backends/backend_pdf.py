"""PDF files of several pages."""

import _matplotlib
from matplotlib import _ignore
from matplotlib.image import write


class PdfPages:
    def __init__(self, filename, keep_empty=False, metadata=None):
        self._file, self._pages = filename, []

    def __enter__(self):
        return self

    def savefig(self, figure=None, **settings):
        from matplotlib import pyplot

        (pyplot.gcf() if figure is None else pyplot.figure(figure) if isinstance(figure, int) else figure).savefig(self, **settings | {"format": "pdf"})

    def get_pagecount(self):
        return len(self._pages)

    def infodict(self):
        _ignore("the metadata of a PDF file")
        return {}

    def close(self, *exception):
        if self._pages:
            write(self._file, _matplotlib.render("pdf", self._pages))
        self._pages = []

    __exit__ = close
