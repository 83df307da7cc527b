"""Rows of separated values."""

import _csv

_SETTINGS = "delimiter quotechar escapechar doublequote skipinitialspace lineterminator quoting strict".split()
_field_limit = 131072


class Dialect:
    delimiter, quotechar, escapechar, lineterminator = ",", '"', None, "\r\n"
    doublequote, skipinitialspace, strict, quoting = True, False, False, _csv.QUOTE_MINIMAL


class excel(Dialect):
    pass


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(Dialect):
    lineterminator, quoting = "\n", _csv.QUOTE_ALL


_dialects = {"excel": excel, "excel-tab": excel_tab, "unix": unix_dialect}


def get_dialect(name):
    if name not in _dialects:
        raise _csv.Error("unknown dialect")
    return _dialects[name]


def list_dialects():
    return list(_dialects)


def register_dialect(name, dialect="excel", **settings):
    _dialects[name] = _settled(dialect, settings)


def unregister_dialect(name):
    get_dialect(name)
    del _dialects[name]


def _settled(base, settings):
    base, dialect = get_dialect(base) if isinstance(base, str) else base, Dialect()
    if settings.get("quotechar", "") is None:
        settings.setdefault("quoting", _csv.QUOTE_NONE)
    for name in _SETTINGS:
        setattr(dialect, name, settings.pop(name, getattr(base, name, getattr(Dialect, name))))
    for name in settings:
        raise TypeError(f"this function got an unexpected keyword argument {name!r}")
    if dialect.quotechar is None and dialect.quoting != _csv.QUOTE_NONE:
        raise TypeError("quotechar must be set if quoting enabled")
    return dialect


def field_size_limit(new_limit=None):
    global _field_limit
    old, _field_limit = _field_limit, _field_limit if new_limit is None else new_limit
    return old


def reader(csvfile, /, dialect="excel", **settings):
    return _csv._reader(csvfile, _settled(dialect, settings), _field_limit)


def writer(csvfile, /, dialect="excel", **settings):
    return _csv._writer(csvfile, _settled(dialect, settings))


class DictReader:
    def __init__(self, f, fieldnames=None, restkey=None, restval=None, dialect="excel", **settings):
        self.reader, self.restkey, self.restval = reader(f, dialect, **settings), restkey, restval
        self._names = None if fieldnames is None else list(fieldnames)

    @property
    def fieldnames(self):
        if self._names is None:
            self._names = next(self.reader, None)
        return self._names

    @fieldnames.setter
    def fieldnames(self, names):
        self._names = names

    @property
    def line_num(self):
        return self.reader.line_num

    def __iter__(self):
        return self

    def __next__(self):
        names, row = self.fieldnames, []
        while not row:
            row = next(self.reader)
        record = dict(zip(names, row))
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        elif len(row) < len(names):
            record.update(dict.fromkeys(names[len(row) :], self.restval))
        return record


class DictWriter:
    def __init__(self, f, fieldnames, restval="", extrasaction="raise", dialect="excel", **settings):
        if extrasaction.lower() not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({extrasaction}) must be 'raise' or 'ignore'")
        self.writer, self.fieldnames = writer(f, dialect, **settings), list(fieldnames)
        self.restval, self.extrasaction = restval, extrasaction.lower()

    def writeheader(self):
        return self.writer.writerow(self.fieldnames)

    def writerow(self, rowdict):
        if self.extrasaction == "raise" and (extra := [key for key in rowdict if key not in self.fieldnames]):
            raise ValueError(f"dict contains fields not in fieldnames: {repr(extra)[1:-1]}")
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts):
        for row in rowdicts:
            self.writerow(row)


def _is_number(text):
    try:
        complex(text)
    except ValueError:
        return False
    return True


class Sniffer:
    def sniff(self, sample, delimiters=None):
        """Takes the first delimiter that gives each whole row the same number of fields."""
        lines = sample.splitlines(True)
        for delimiter in delimiters or ",\t;|: ":
            rows = [row for row in reader(lines, delimiter=delimiter) if row]
            widths = {len(row) for row in rows[:-1] or rows}
            if len(widths) == 1 and widths != {1}:
                spaced = all(field[:1] == " " for field in rows[0][1:])
                return _settled(excel, {"delimiter": delimiter, "skipinitialspace": spaced})
        raise _csv.Error("Could not determine delimiter")

    def has_header(self, sample):
        """Each column votes on whether its first cell is unlike the rest, which are all numbers or of one length."""
        first, *rows = reader(sample.splitlines(True), self.sniff(sample))
        votes = 0
        for title, *cells in zip(first, *[row for row in rows[:21] if len(row) == len(first)]):
            kinds = {"number" if _is_number(cell) else len(cell) for cell in cells}
            if len(kinds) == 1:
                votes += -1 if (_is_number(title) if "number" in kinds else len(title) in kinds) else 1
        return votes > 0
