"""Expands the templates of calls.txt, which explains their notation, into random cases."""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DTYPES = {
    "b": ["?"],
    "i": ["i1", "i2", "i4", "i8", "i8"],
    "u": ["u1", "u1", "u2", "u4", "u8"],
    "f": ["f2", "f4", "f4", "f8", "f8", "f8"],
    "d": ["f4", "f8", "f8"],
    "c": ["c8", "c16"],
    "l": ["i8", "i4"],
    "S": ["S1", "S3", "S6"],
    "U": ["U1", "U3", "U6"],
    "M": [f"M8[{unit}]" for unit in ["Y", "M", "W", "D", "D", "h", "m", "s", "s", "ms", "us", "ns", "15m"]],
    "m": [f"m8[{unit}]" for unit in ["Y", "M", "W", "D", "D", "h", "m", "s", "s", "ms", "us", "ns", "15m"]],
    "D": ["M8[D]"],
    "V": ["i4,f8", "u1,S3", "f4,?,i2", ">i2,U3", "c8,M8[D]"],
}
GROUPS = {"z": "biiiuu", "r": "biiiuufffff", "n": "biiiuufffffcc", "x": "biiiuufffffccSUMmV"}
WORDS = ["", "a", "b", "ab", "Ab c", " x ", "10", "-3", "2.5", "abab", "B", "it's", "a\tb"]
SPECIAL = ["np.nan", "np.inf", "-np.inf", "-0.0", "0.0", "1.0", "-1.0", "0.5"]
EXTREME = ["1e-5", "65504.0", "1e-40", "3e38", "5e-324", "1.7e308", "1e16", "-1e10", "123456.789", "2.5", "710.0"]
LAYOUTS = ["{}.T", "{}.T", "{}[::-1]", "{}[..., ::-1]", "spaced({})", "unaligned({})", "broadcast", "rolled"]
TOKEN = re.compile(r"\{([^{}]*)\}")
LEAF = re.compile(r"@(\w?)\(([^,]+),([^)]*)\)|\$(\w+)")


@dataclass
class Case:
    """Statements, the last an expression, and how closely its value must agree."""

    template: str
    precision: str
    lines: list[str]


class Table:
    """The rules and templates of calls.txt."""

    def __init__(self, only: str) -> None:
        self.rules: dict[str, str] = {}
        self.templates: list[tuple[str, str, str]] = []
        self.weights: list[int] = []
        area = ""
        for number, line in enumerate(Path(__file__).with_name("calls.txt").read_text().splitlines(), 1):
            if rule := re.fullmatch(r"\$(\w+) = (.*)", line):
                self.rules[rule[1]] = "{" + re.sub(r" ?\| (?=.)", "|", rule[2]) + "}"
            elif line.startswith("["):
                area = line.strip("[]")
            elif (row := re.fullmatch(r"(\d+)([=~%]) +(.*)", line)) and re.search(only, f"{area}:{number} {line}"):
                self.templates.append((f"{area}:{number}", row[2], row[3]))
                self.weights.append(int(row[1]))

    def case(self, seed: str) -> Case:
        rng = random.Random(seed)
        name, precision, text = rng.choices(self.templates, self.weights)[0]
        draw = Draw(rng, self.rules, extremes=precision != "%")
        body = draw.expand(text).replace("!or", "|")
        return Case(name, precision, draw.setup + body.split(" ; "))


class Draw:
    """The random choices of one case. Its first array decides what axes and indices fit."""

    def __init__(self, rng: random.Random, rules: dict[str, str], extremes: bool) -> None:
        self.rng, self.rules, self.extremes = rng, rules, extremes
        self.setup: list[str] = []
        self.shape: list[int] = []
        self.dtype = "f8"
        self.lengths: dict[str, int] = {}
        self.leaves: dict[str, Callable[[], object]] = {
            "axis": self.axis,
            "axes": lambda: tuple(rng.sample(range(len(self.shape)), rng.randint(0, len(self.shape)))),
            "permutation": lambda: tuple(rng.sample(range(len(self.shape)), len(self.shape))),
            "shape": lambda: tuple(self.dimensions("A")),
            "reshape": self.reshape,
            "index": self.index,
            "position": lambda: self.position(min(self.shape, default=1)),
            "positions": lambda: self.positions(min(self.shape, default=1)),
            "slice": lambda: self.slice(max(self.shape, default=1)),
            "dtype": lambda: repr(self.pick_dtype("n")),
            "anydtype": lambda: repr(self.pick_dtype("x")),
            "element": lambda: self.element(self.dtype, self.style()),
            "real": lambda: self.element("f8", self.style()),
            "int": lambda: rng.randint(-4, 9),
            "count": lambda: rng.choice([0, 1, 1, 2, 2, 3, 3, 4, 5, 7]),
        }

    def expand(self, text: str) -> str:
        replaced = 1
        while replaced:
            text, replaced = TOKEN.subn(lambda m: self.choose(m[1]), text)
        return LEAF.sub(self.leaf, text)

    def choose(self, options: str) -> str:
        if options.startswith("?"):
            return options[1:] if self.rng.random() < 0.3 else ""
        return self.rng.choice(options.split("|"))

    def leaf(self, m: re.Match[str]) -> str:
        if not m[4]:
            return self.array(m[1] or f"x{len(self.setup)}", m[2], m[3])
        return self.expand(self.rules[m[4]]) if m[4] in self.rules else str(self.leaves[m[4]]())

    def length(self) -> int:
        return self.rng.choice([0, 1, 1, 1] + [2, 3, 3, 4, 5] * 4 + [7, 8, 9])

    def dimensions(self, spec: str) -> list[int]:
        rng, shape = self.rng, []
        for letter in spec:
            if letter == "=":
                shape += self.shape
            elif letter == "B":
                kept = self.shape[rng.choice([0, 0, 0, rng.randint(0, len(self.shape))]) :]
                shape += [1 if rng.random() < 0.15 else n for n in kept]
            elif letter in "AL":
                ndim = 1 if letter == "L" else rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4])
                axes = [self.length() for _ in range(ndim)]
                if axes and len(axes) < 4 and not self.setup and rng.random() < 0.12:
                    huge = letter == "A" and rng.random() < 0.04
                    longer = 70001 // max(1, math.prod(axes)) if huge else rng.choice([16, 17, 33, 65, 130, 300])
                    axes[rng.randrange(ndim)] = longer
                shape += axes
            elif letter == "H":
                axes = [rng.randint(1, 9) for _ in range(rng.randint(0, 2))]
                axes.insert(rng.randint(0, len(axes)), rng.choice([2100, 2100, 4099, 9000]) // math.prod(axes) + 1)
                shape += axes
            elif letter == "E":
                shape += self.dimensions(rng.choice(["", "", "", "s", "st"]))
            else:
                shape.append(int(letter) if letter.isdigit() else self.lengths.setdefault(letter, self.length()))
        return shape

    def pick_dtype(self, kinds: str) -> str:
        kind = self.rng.choice("".join(GROUPS.get(k, k) for k in kinds))
        if kind == "=":
            return self.dtype
        dtype = self.rng.choice(DTYPES[kind])
        return ">" + dtype if kind not in "bSV" and self.rng.random() < 0.07 else dtype

    def style(self) -> str:
        return self.rng.choice(["small", "small", "digits", "special"])

    def element(self, dtype: str, style: str) -> str:
        rng, code = self.rng, dtype.lstrip(">")
        odd = style == "special" and rng.random() < 0.4
        if "," in dtype:
            return "(" + ", ".join(self.element(field, style) for field in dtype.split(",")) + ")"
        if code == "?":
            return str(rng.random() < 0.6)
        if code[0] in "SU":
            return ascii(rng.choice(WORDS).encode() if code[0] == "S" else rng.choice([*WORDS, "é", "日本"]))
        if code[0] in "Mm":
            return "'NaT'" if odd else str(rng.randint(-40, 200))
        if code[0] == "c":
            return f"complex({self.element('f8', style)}, {self.element('f8', style)})"
        if style == "positive":
            return str(rng.randint(1, 5))
        if code[0] == "f":
            if odd:
                return rng.choice(SPECIAL + EXTREME * self.extremes)
            return str(round(rng.uniform(-9, 9), 3) if style == "digits" else rng.randint(-12, 20) / 4)
        bits = 8 * int(code[1])
        low, high = (0, 2**bits - 1) if code[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
        if odd and self.extremes:
            return str(rng.choice([low, high, high - 1, 0, high // 2 + 1, rng.randint(low, high)]))
        return str(rng.randint(max(low, -99), 120) if style == "digits" else rng.randint(max(low, -4), 9))

    def array(self, name: str, kinds: str, spec: str) -> str:
        rng, shape = self.rng, self.dimensions(spec)
        dtype = self.pick_dtype(kinds.rstrip("+.-"))
        style = {"+": "positive", ".": "digits", "-": "small"}.get(kinds[-1]) or self.style()
        if not self.setup:
            self.shape, self.dtype = shape, dtype
        layout = rng.choice(["{}"] * 8 + LAYOUTS)
        stored = shape
        if not shape:
            layout = rng.choice(["{}", "{}", "{}[()]"])
        elif layout == "{}.T":
            stored = shape[::-1]
        elif layout == "rolled":
            layout, stored = "np.moveaxis({}, 0, -1)", shape[-1:] + shape[:-1]
        elif layout == "broadcast":
            layout, stored = f"np.broadcast_to({{}}, {tuple(shape)})", [rng.choice([1, n]) for n in shape]
        size = math.prod(stored)
        text = f"np.array([{', '.join(self.element(dtype, style) for _ in range(min(size, 40)))}], {dtype!r})"
        if size > 40:
            text += f"[np.random.default_rng({rng.randrange(99)}).integers(40, size={size})]"
        if len(stored) != 1:
            text += f".reshape({tuple(stored)})"
        self.setup.append(f"{name} = {layout.format(text)}")
        return name

    def axis(self) -> int:
        return self.position(len(self.shape))

    def position(self, n: int) -> int:
        return self.rng.randrange(-n, n) if n and self.rng.random() < 0.98 else self.rng.choice([n, -n - 1])

    def positions(self, n: int) -> list[int]:
        return [self.position(n) for _ in range(self.lengths.setdefault("p", self.length()))]

    def slice(self, n: int) -> str:
        start, stop = (self.rng.choice(["", self.rng.randint(-n - 1, n + 1)]) for _ in range(2))
        return f"{start}:{stop}" + self.rng.choice(["", "", "", ":2", ":-1", ":-2", ":3"])

    def reshape(self) -> tuple[int, ...]:
        shape = self.rng.sample(self.shape, len(self.shape)) + [1] * self.rng.randint(0, 1)
        if len(shape) > 1 and self.rng.random() < 0.5:
            shape[:2] = [self.rng.choice([-1, shape[0] * shape[1]])]
        return tuple(shape)

    def index(self) -> str:
        rng, parts = self.rng, []
        for n in self.shape[: rng.randint(1, 4)]:
            mask = f"np.arange({n}) % {rng.randint(1, 3)} == 0"
            fancy = rng.choice([str(self.positions(n)), f"np.array({self.positions(n)}, 'i2')[:, None]", mask])
            parts.append(rng.choice([str(self.position(n)), self.slice(n), self.slice(n), ":", fancy, fancy]))
        for extra, chance in [("None", 0.15), ("...", 0.15), ("True", 0.02), ("False", 0.01)]:
            if rng.random() < chance:
                parts.insert(rng.randint(0, len(parts)), extra)
        return ", ".join(parts) or "()"
