"""Only literal_eval: there are no syntax trees."""

import re as _re

_STRING = r"""(?i:[bru]|br|rb)?(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_NUMBER = r"0[xob][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d+)?j?"
_ATOM = rf"(?>{_STRING}|(?i:{_NUMBER})|True|False|None|set\(\))"
_LITERAL = _re.compile(rf"(?:[-+\s,:(\[{{]|(?:{_ATOM}|[)\]}}])(?=\s*(?:[-+,:)\]}}]|$)))*+")


def literal_eval(text):
    """After a value comes only a separator or a closing bracket, so nothing is called, indexed or looked into."""
    if not _LITERAL.fullmatch(text):
        raise ValueError(f"malformed node or string: {text[:60]!r}")
    return eval(text.strip(), {})
