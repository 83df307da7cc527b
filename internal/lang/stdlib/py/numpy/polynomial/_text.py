"""How the classes of numpy.polynomial print: in Unicode, in ASCII and in LaTeX."""

import numpy as np
from numpy.polynomial.polyutils import format_float

_RAISED, _LOWERED = (str.maketrans("0123456789", digits) for digits in ("⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"))


def set_default_printstyle(style):
    if style not in ("unicode", "ascii"):
        raise ValueError(f"Unsupported format string '{style}'. Valid options are 'ascii' and 'unicode'")
    Printing._style = style


def _is_negative(c):
    """NaN counts, and what has no order does not."""
    try:
        return not c >= 0
    except TypeError:
        return False


class Printing:
    _style = "unicode"

    def __repr__(self):
        coef, domain, window = (repr(a)[len("array(") : -1] for a in (self.coef, self.domain, self.window))
        return f"{type(self).__name__}({coef}, domain={domain}, window={window}, symbol={self.symbol!r})"

    def __str__(self):
        return format(self, self._style)

    def _argument(self, show):
        """Returns the variable as the domain maps it, and whether that is more than the symbol."""
        offset, scale = self.mapparms()
        text = self.symbol if scale == 1 else show(scale) + self.symbol
        return text if offset == 0 else f"{show(offset)} + {text}", offset != 0 or scale != 1

    def _term(self, degree, argument, style):
        name, power = self.basis_name, str(degree)
        if style == "ascii":
            return f" {name}_{power}({argument})" if name else f" {argument}" + f"**{power}" * (degree > 1)
        return f"·{name}{power.translate(_LOWERED)}({argument})" if name else f"·{argument}" + power.translate(_RAISED) * (degree > 1)

    def __format__(self, style):
        if not style:
            return str(self)
        if style not in ("ascii", "unicode"):
            raise ValueError(f"Unsupported format string '{style}' passed to {type(self)}.__format__. Valid options are 'ascii' and 'unicode'")
        width = max(np.get_printoptions()["linewidth"], 1)
        argument, compound = self._argument(format_float)
        lines = [format_float(self.coef[0])]
        for degree in range(1, len(self.coef)):
            c = self.coef[degree]
            sign, size = ("-", -c) if _is_negative(c) else ("+", c)
            term = format_float(size, parens=True) + self._term(degree, f"({argument})" if compound else argument, style)
            lines[-1] += " " + sign
            if len(lines[-1] + term) + (3 if degree < len(self.coef) - 1 else 1) < width:
                lines[-1] += " " + term
            else:
                lines.append(term)
        return "\n".join(lines)

    @staticmethod
    def _repr_latex_scalar(x, parens=False):
        return rf"\text{{{format_float(x, parens=parens)}}}"

    def _repr_latex_(self):
        """Notebooks call this. Terms that are zero are grey."""
        show, terms = self._repr_latex_scalar, []
        argument, compound = self._argument(show)
        for degree, c in enumerate(self.coef):
            if degree == 0:
                term = show(c)
            elif np.iscomplexobj(c):
                term = f" + ({show(c)})"
            else:
                term = f" - {show(-c, parens=True)}" if _is_negative(c) else f" + {show(c, parens=True)}"
            if self.basis_name:
                term += rf"\,{{{self.basis_name}}}_{{{degree}}}({argument})"
            elif degree:
                term += r"\," + (rf"\left({argument}\right)" if compound else argument) + f"^{{{degree}}}" * (degree > 1)
            terms.append(rf"\color{{LightGray}}{{{term}}}" if c == 0 else term)
        return rf"${self.symbol} \mapsto {''.join(terms)}$"
