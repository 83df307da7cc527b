"""Containers laid out to fit a width."""

import sys as _sys


def _sorted(items, key=lambda item: item):
    try:
        return sorted(items, key=key)
    except TypeError:
        pass
    groups = {}
    for item in items:
        kind = type(key(item))
        groups.setdefault(str(float if kind in (int, bool) else kind), []).append(item)
    return [item for kind in sorted(groups) for item in (_sorted(groups[kind], key) if len(groups) > 1 else groups[kind])]


_BRACKETS = {list.__repr__: "[]", tuple.__repr__: "()", dict.__repr__: "{}"}


class PrettyPrinter:
    def __init__(self, indent=1, width=80, depth=None, stream=None, *, compact=False, sort_dicts=True, underscore_numbers=False):
        if indent < 0 or depth is not None and depth <= 0 or not width:
            raise ValueError("indent must be >= 0, depth > 0 and width != 0")
        self._indent, self._width, self._depth, self._stream = indent, width, depth, stream
        self._compact, self._sort_dicts, self._underscores = compact, sort_dicts, underscore_numbers

    def pprint(self, object):
        print(self.pformat(object), file=self._stream or _sys.stdout)

    def pformat(self, object):
        return self._layout(object, 0, 0, ())

    def _pairs(self, mapping):
        return _sorted(mapping.items(), lambda pair: pair[0]) if self._sort_dicts else list(mapping.items())

    def _flat(self, x, within):
        """Returns x on one line. within holds the identities of the containers around it."""
        if self._underscores and type(x) is int:
            return f"{x:_}"
        brackets = _BRACKETS.get(type(x).__repr__)
        if not brackets or not x:
            return repr(x)
        if self._depth and len(within) >= self._depth:
            inside = "..."
        elif id(x) in within:
            return f"<Recursion on {type(x).__name__} with id={id(x)}>"
        elif brackets == "{}":
            inside = ", ".join(f"{self._flat(k, (*within, id(x)))}: {self._flat(v, (*within, id(x)))}" for k, v in self._pairs(x))
        else:
            inside = ", ".join(self._flat(item, (*within, id(x))) for item in x)
        return brackets[0] + inside + "," * (brackets == "()" and len(x) == 1) + brackets[1]

    def _layout(self, x, column, after, within):
        """Returns x as it starts at a column, with room for so many characters after it."""
        flat = self._flat(x, within)
        if len(flat) <= self._width - column - after or id(x) in within:
            return flat
        within, name, printer = (*within, id(x)), type(x).__name__, type(x).__repr__
        opened = column + len(name) + 1
        if printer is str.__repr__:
            return self._text(x, column, after, len(within) == 1)
        if printer is dict.__repr__:
            return self._mapping(self._pairs(x), column, after, within)
        if printer in _BRACKETS:
            start, end = _BRACKETS[printer]
            return self._sequence(start, x, "," * (end == ")" and len(x) == 1) + end, column, after, within)
        if type(x) is set and x:
            return self._sequence("{", _sorted(x), "}", column, after, within)
        if type(x) is frozenset and x:
            return name + "(" + self._sequence("{", _sorted(x), "})", opened, after, within)
        if type(x).__module__ == "collections" and x:
            inside = self._collection(x, name, opened, after + 1, within)
            return f"{name}({inside})" if inside else flat
        if getattr(printer, "__module__", None) in ("dataclasses", "types"):
            return self._record(x, flat.partition("(")[0], column, after, within)
        return flat

    def _collection(self, x, name, column, after, within):
        if name == "OrderedDict":
            return self._layout(list(x.items()), column, after, within)
        if name == "Counter":
            return self._mapping(x.most_common(), column, after, within)
        if name == "defaultdict":
            return f"{x.default_factory!r},\n{' ' * column}" + self._mapping(self._pairs(x), column, after, within)
        if name == "deque":
            limit = "" if x.maxlen is None else f",\n{' ' * column}maxlen={x.maxlen}"
            return self._sequence("[", x, "]", column, 1 if limit else after, within) + limit
        return None

    def _record(self, x, name, column, after, within):
        declared = getattr(x, "__dataclass_fields__", None)
        names = [f.name for f in declared.values() if f.repr] if declared else list(vars(x))
        column += len(name) + 1
        parts = [f"{key}={self._layout(getattr(x, key), column + len(key) + 1, after if key == names[-1] else 1, within)}" for key in names]
        return name + "(" + (",\n" + " " * column).join(parts) + ")"

    def _mapping(self, pairs, column, after, within):
        column, parts = column + self._indent, []
        for key, value in pairs:
            label = self._flat(key, within) + ": "
            parts.append(label + self._layout(value, column + len(label), after + 1 if len(parts) == len(pairs) - 1 else 1, within))
        return "{".ljust(self._indent) + (",\n" + " " * column).join(parts) + "}"

    def _sequence(self, start, items, end, column, after, within):
        column, lines, open_line = column + self._indent, [], False
        for position, item in enumerate(items, 1):
            last = position == len(items)
            flat = self._flat(item, within) if self._compact else None
            room = self._width - column - (after + len(end) + 1 if last else 1)
            if open_line and len(lines[-1]) + 2 + len(flat) <= room:
                lines[-1] += ", " + flat
            else:
                open_line = self._compact and len(flat) <= room
                lines.append(flat if open_line else self._layout(item, column, after + len(end) if last else 1, within))
        return start.ljust(self._indent) + (",\n" + " " * column).join(lines) + end

    def _text(self, text, column, after, outermost):
        import re

        column, after, pieces = column + outermost, after + outermost, []
        words = [word for line in text.splitlines(True) for word in re.findall(r"\S*\s*", line) if word]
        for position, word in enumerate(words, 1):
            room = self._width - column - (after if position == len(words) else 0)
            if pieces and not pieces[-1].endswith("\n") and len(repr(pieces[-1] + word)) <= room:
                pieces[-1] += word
            else:
                pieces.append(word)
        if len(pieces) <= 1:
            return repr(text)
        joined = ("\n" + " " * column).join(map(repr, pieces))
        return f"({joined})" if outermost else joined


def pprint(object, stream=None, indent=1, width=80, depth=None, **options):
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pformat(object, indent=1, width=80, depth=None, **options):
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pp(object, *args, sort_dicts=False, **options):
    pprint(object, *args, sort_dicts=sort_dicts, **options)


def saferepr(object):
    return PrettyPrinter()._flat(object, ())
