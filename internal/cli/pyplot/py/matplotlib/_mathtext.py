"""Turns a label with simple $...$ parts into runs of plain text."""

import re

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega".split()
_SYMBOLS = {name: chr(0x3B1 + i) for i, name in enumerate(_GREEK)}
_SYMBOLS.update({name.title(): chr(0x391 + i) for i, name in enumerate(_GREEK)})
_SYMBOLS.update(zip(
    "times cdot pm infty partial sum prod int sqrt approx sim neq leq le geq ge to rightarrow leftarrow circ degree prime hbar ell "
    "langle rangle ldots dots varepsilon varphi vartheta ast vert mid equiv AA quad , ; :".split(),
    "×·±∞∂∑∏∫√≈~≠≤≤≥≥→→←°°′ħℓ⟨⟩……εφθ*||≡Å    ",
))
_SYMBOLS.update(zip(
    "mp div ne ll gg propto perp parallel nabla in cdots leftrightarrow Rightarrow uparrow downarrow odot bullet star dagger lVert rVert lvert rvert lbrace rbrace | "
    "triangle cap oint simeq varrho lt gt % # qquad".split() + [" "],
    "∓÷≠≪≫∝⊥‖∇∈…↔⇒↑↓⊙•*†‖‖||{}‖Δ∩∮≃ρ<>%#  ",
))
_SYMBOLS.update(dict.fromkeys("mathtt mathscr mathfrak mathregular mathdefault textit bm displaystyle limits big Big bigg cal tt sf mathrm mathbf mathit mathcal mathbb mathsf boldsymbol text textrm textbf operatorname rm bf it left right !".split(), ""))
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "widetilde": "\u0303", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0304", "dot": "\u0307", "ddot": "\u0308", "vec": "\u0350"}


def _atom(tokens, rise, scale):
    """Takes one symbol or group from the end of tokens."""
    if scale < 1 and tokens[-1:] == ["\\circ"]:  # as in ^\circ, which is high already
        return [(tokens.pop() and "°", 0, 1)]
    token = tokens.pop() if tokens else ""
    if token == "{":
        found = []
        while tokens and tokens[-1] != "}":
            found += _atom(tokens, rise, scale)
        del tokens[-1:]
        return found
    if token in ("^", "_"):
        return _atom(tokens, rise + scale * (0.4 if token == "^" else -0.2), scale * 0.7)
    name = token[1:] if token[:1] == "\\" else None
    if name in ("frac", "dfrac", "tfrac"):
        parts = [_atom(tokens, rise, scale), _atom(tokens, rise, scale)]
        over, under = [p if len(p) < 2 else [("(", rise, scale), *p, (")", rise, scale)] for p in parts]
        return [*over, ("/", rise, scale), *under]
    if name == "sqrt":
        return [("√(", rise, scale), *_atom(tokens, rise, scale), (")", rise, scale)]
    if name in _ACCENTS:
        return [*_atom(tokens, rise, scale), (_ACCENTS[name], rise, scale)]
    return [(token if name is None else _SYMBOLS.get(name, name), rise, scale)]


def runs(line):
    """Returns the text, rise and size of each run, the last two as shares of the font's size."""
    if "$" not in line:
        return [(line, 0, 1)]
    parts = re.split(r"(?<!\\)\$", line)
    found = []
    for i, part in enumerate(parts if len(parts) % 2 else [line]):
        tokens = re.findall(r"\\[a-zA-Z]+|\\.|.", part)[::-1] if i % 2 else []
        pieces = [] if i % 2 else [(part.replace("\\$", "$"), 0, 1)]
        while tokens:
            pieces += _atom(tokens, 0, 1)
        for piece in pieces:
            if found and found[-1][1:] == piece[1:]:
                found[-1] = (found[-1][0] + piece[0], *piece[1:])
            elif piece[0]:
                found.append(piece)
    return found
