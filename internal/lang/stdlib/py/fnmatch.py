"""The shell's patterns for names."""

import re as _re


def _translated(match):
    token = match[0]
    if token[0] == "*":
        return ".*"
    if len(token) == 1:
        return "." if token == "?" else _re.escape(token)
    negated = token[1] == "!"
    return "[" + "^" * negated + _re.sub(r"[\\^\[\]]", r"\\\g<0>", token[1 + negated : -1]) + "]"


def translate(pat):
    return "(?s:" + _re.sub(r"(?s)\*+|\[!?+\]?+[^\]]*\]|.", _translated, pat) + r")\Z"


def fnmatchcase(name, pat):
    return _re.match(translate(pat), name) is not None


def fnmatch(name, pat):
    return fnmatchcase(str(name), pat)


def filter(names, pat):
    matches = _re.compile(translate(pat)).match
    return [name for name in names if matches(name)]
