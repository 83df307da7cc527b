"""Wrapping and indenting text."""

import re as _re

_BLANKS = " \t\n\r\v\f"
# A word may break after a hyphen between letters, and on both sides of a dash.
_LETTER, _WORD_END = r"[^\W\d]", r"""[\w!"'&.,?]"""
_BREAK = (
    rf"(?:(?<={_LETTER}{_LETTER}-)|(?<={_LETTER}-{_LETTER}-))(?={_LETTER}-?{_LETTER})"
    rf"|(?<={_WORD_END})(?=--+\w)|(?<={_WORD_END}--)(?=\w)|(?<={_WORD_END}---)(?=\w)"
)


class TextWrapper:
    def __init__(self, width=70, initial_indent="", subsequent_indent="", expand_tabs=True, replace_whitespace=True,
                 fix_sentence_endings=False, break_long_words=True, drop_whitespace=True, break_on_hyphens=True,
                 tabsize=8, *, max_lines=None, placeholder=" [...]"):
        self.width, self.initial_indent, self.subsequent_indent = width, initial_indent, subsequent_indent
        self.expand_tabs, self.tabsize, self.replace_whitespace = expand_tabs, tabsize, replace_whitespace
        self.fix_sentence_endings, self.drop_whitespace = fix_sentence_endings, drop_whitespace
        self.break_long_words, self.break_on_hyphens = break_long_words, break_on_hyphens
        self.max_lines, self.placeholder = max_lines, placeholder

    def _pieces(self, text):
        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        if self.replace_whitespace:
            text = _re.sub(f"[{_BLANKS}]", " ", text)
        if self.fix_sentence_endings:
            text = _re.sub(r"""([a-z][.!?]["']?) (?! )""", r"\1  ", text)
        pieces = _re.findall(f"[{_BLANKS}]+|[^{_BLANKS}]+", text)
        if self.break_on_hyphens:
            return [part for piece in pieces for part in (_re.split(_BREAK, piece) if "-" in piece else (piece,))]
        return pieces

    def _take_line(self, waiting, room):
        line, used = [], 0
        while waiting and used + len(waiting[-1]) <= room:
            used += len(waiting[-1])
            line.append(waiting.pop())
        if waiting and len(waiting[-1]) > room and self.break_long_words:
            word, cut = waiting[-1], room - used if room >= 1 else 1
            hyphen = word.rfind("-", 0, cut)
            if self.break_on_hyphens and hyphen > 0 and word[:hyphen].strip("-"):
                cut = hyphen + 1
            line.append(word[:cut])
            waiting[-1] = word[cut:]
        elif waiting and not line:
            line.append(waiting.pop())
        if self.drop_whitespace and line and not line[-1].strip():
            line.pop()
        return line

    def _shorten(self, lines, indent, line):
        while line and (not line[-1].strip() or len(indent + "".join(line) + self.placeholder) > self.width):
            line.pop()
        if line:
            return lines + [indent + "".join(line) + self.placeholder]
        if lines and len(lines[-1].rstrip() + self.placeholder) <= self.width:
            return lines[:-1] + [lines[-1].rstrip() + self.placeholder]
        return lines + [indent + self.placeholder.lstrip()]

    def wrap(self, text):
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None and len(self.placeholder.lstrip()) > self.width:
            raise ValueError("placeholder too large for max width")
        waiting, lines = self._pieces(text)[::-1], []
        while waiting:
            indent = self.subsequent_indent if lines else self.initial_indent
            if lines and self.drop_whitespace and not waiting[-1].strip():
                waiting.pop()
            line = self._take_line(waiting, self.width - len(indent))
            if not line:
                continue
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                more = any(piece.strip() or not self.drop_whitespace for piece in waiting)
                if more or len(indent + "".join(line)) > self.width:
                    return self._shorten(lines, indent, line)
            lines.append(indent + "".join(line))
        return lines

    def fill(self, text):
        return "\n".join(self.wrap(text))


def wrap(text, width=70, **options):
    return TextWrapper(width, **options).wrap(text)


def fill(text, width=70, **options):
    return TextWrapper(width, **options).fill(text)


def shorten(text, width, **options):
    return fill(" ".join(text.split()), width, max_lines=1, **options)


def dedent(text):
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    common = min(margins, default="")
    while not max(margins, default="").startswith(common):
        common = common[:-1]
    return "\n".join(line[len(common) :] for line in lines)


def indent(text, prefix, predicate=None):
    wanted = predicate or str.strip
    return "".join(prefix + line if wanted(line) else line for line in text.splitlines(True))
