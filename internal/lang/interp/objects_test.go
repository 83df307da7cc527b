package interp

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var objectCount = flag.Uint64("objects", 40, "how many random programs with classes and generators to compare")

// classPrelude has classes and generators with random bodies. All numbers stay small, and each is printed in the end.
const classPrelude = `g, log = 1, []
def cut(v): return v % 1009
class Oops(Exception):
    def __init__(self, code):
        super().__init__(code)
        self.code = code
class Base:
    k, made = 3, 0
    def __init__(self, u, v=$number):
        self.u, self.v, self.link = u, v, None
        $extra
    def m(self, x): return cut($value)
    def n(self, x, by=2): return cut(self.m(x) * by)
    @@property
    def p(self):
        x = 1
        return cut($value)
    @@p.setter
    def p(self, x): self.v = cut($value)
    @@classmethod
    def make(cls, x): return cls(cut(x + cls.k))
    @@staticmethod
    def s(x): return x + 1
    def __add__(self, o): return type(self)(cut(self.u + o.u), self.v) if isinstance(o, Base) else NotImplemented
    def __radd__(self, x): return cut($value)
    def __mul__(self, x): return Base(cut($value), self.v)
    def __neg__(self): return Base(self.v, self.u)
    def __lt__(self, o): return self.u < o.u
    def __eq__(self, o): return self.u == o.u
    def __hash__(self): return int(self.u) % 5
    def __bool__(self): return self.u > $number
    def __len__(self): return int(self.u) % 4
    def __getitem__(self, x): return cut($value)
    def __setitem__(self, key, x): self.u = cut(key + x)
    def __contains__(self, x): return x > self.u
    def __call__(self, x):
        global g
        g = cut(g + $value)
        return g
    def __iter__(self):
        yield self.u
        self.v = cut(self.v + 1)
        yield self.v
    def __enter__(self):
        self.u = cut(self.u + 1)
        return self.v
    def __exit__(self, kind, e, trace): return kind is Oops and e.code % 2 == 0
    def risky(self, x):
        if int(x) % 7 == 0: raise Oops(int(x))
        return x
    def __repr__(self): return f"{type(self).__name__}({self.u}, {self.v})"
class Left(Base):
    def __init__(self, u, v=1):
        super().__init__(u, v)
        $extra
    def m(self, x): return cut(super().m(x) + $value)
class Right(Base):
    k = $number
    def __iadd__(self, o):
        self.u = cut(self.u + o.u)
        return self
    def m(self, x): return cut($value - super().m(x))
class Both(Left, Right):
    def __radd__(self, x): return Base(cut(x.u - self.u)) if isinstance(x, Base) else cut(super().__radd__(x) + 1)
class Slim:
    __slots__ = ("u", "v")
    def __init__(self, u): self.u = self.v = u
class Count:
    def __init__(self, n): self.n = n
    def __iter__(self): return self
    def __next__(self):
        self.n -= 1
        if self.n < 0: raise StopIteration
        return self.n
def walk(self, n):
    x = 0
    for j in range(n):
        x = cut($value)
        if j % 3 != 1: yield x
    return n
def nested(self):
    x = yield from walk(self, 3)
    try: yield from ($value for _ in range(2))
    finally: self.v = cut(self.v + x)
def server(self):
    x = 1
    while True:
        try:
            sent = yield x
            x = cut($value + (sent or 0))
        except Oops as e: x = e.code
def started(gen):
    next(gen)
    return gen
def rebind(v):
    global g
    g = v
`

var classGrammar = map[string]string{
	"number": "0|1|2|7|100|0.5|2.25",
	"term":   "x|x|self.u|self.u|self.v|self.k|g|$number",
	"value":  "$term + $term|$term * $term|$term - $term|($term if $term > $term else $term)",
	"extra":  "pass|pass|Base.made += 1|self.w = u|if u > 300: self.w = v",
	"class":  "Base|Base|Left|Right|Both",
	"name":   "a|b|c",
	"object": "$name|$name|$name|pool[i % len(pool)]|$class(i)|$class($scalar, v=t)|$class.make(i)|($name + $name)|($name * 2)|(-$name)|($name.link or $name)",
	"scalar": "i|t|g|$number|$name.u",
	"amount": "$object.u|$object.v|$object.k|$object.p|$object.m($scalar)|$object.n($scalar)|$object.n(x=i, by=3)|$object.s(t)|$object[$scalar]|$object($scalar)|" +
		"($scalar + $object)|len($object)|($object < $object)|($object == $object)|($object != $object)|(not $object)|($scalar in $object)|($name is $name)|" +
		"isinstance($object, $class)|getattr($object, 'w', 5)|$class.k|Base.made|g|slim.u|next(stream)|stream.send($scalar)|sum($object)|sum(walk($object, 4))|" +
		"max(nested($object))|next(nested($object), 0)|sum(Count(i % 4))|sum(o.u for o in pool)|min(pool).u|table.get($object, 3)|([$name] == [$name])|method(i)",
	"step": "t = cut(t + $amount)|t = cut(t * 3 + $amount - $amount)|t = cut($amount + g + $amount + g)|$name.u = cut($amount)|$name.v = cut($name.v + $amount)|" +
		"$name.p = $amount|$name[i] = $amount|$name = $object|$name += $object|$name.link = $object|pool[i % 3] = $object|slim.u = cut(slim.v + $amount)|" +
		"Base.k = cut($amount)|if $object: t += 1|table[$class(i % 9)] = i|log.append($amount)|rebind(cut($amount))|x, y = $object; t = cut(t + x - y)|" +
		"for x in walk($object, i % 5): t = cut(t + x)|for x in Count(3): t += x|for x in nested($object):\n\tt = cut(t + x)\n\tif i % 4 == 0: keep = x|" +
		"try: t = cut(t + $object.risky(i))\nexcept Oops as e: t += e.code % 3|try:\n\tif i % 5 == 0: raise Oops(i)\nexcept Oops as e: t += 1\nfinally: t += 2|" +
		"try:\n\twith $object as x: t = cut(x + $name.risky(i))\nexcept Oops: t += 5|if i % 9 == 0: t += stream.throw(Oops(i))|" +
		"match $object:\n\tcase Both(u=x): t = cut(t + x)\n\tcase Left() ¦ Right(): t += 2\n\tcase _: t += 3",
	"change": "$class.m = lambda self, x: cut($value)|$class.k = $number|$name.m = lambda x: 4|$name.k = 9|$name.u = 1.5|$name.v = True|$name.z = 1|vars($name)|" +
		"$class.__add__ = lambda self, o: o|$class.__bool__ = lambda self: self.v > 1|$class.p = property(lambda self: 8, lambda self, x: None)|" +
		"$class.k = property(lambda self: 6); $class.make = classmethod(lambda cls, x: cls(x)); Base.k = Left.k = Right.k = Both.k = 2|$name.__class__ = $class|" +
		"$class.__getattr__ = lambda self, name: 11|$class.__setattr__ = lambda self, name, x: object.__setattr__(self, name, x if name != 'v' else 2)|" +
		"$class.__init__ = lambda self, u, v=0: Base.__dict__['first'](self, v, u)|x = $name; del x.v; x.v = 3|stream.close(); stream = started(server($name))|" +
		"Base.n.__defaults__ = (5,)|method = $name.n|pool.append($class(i))|if 'm' in Left.__dict__: del Left.m",
}

// randomObjects returns a program whose classes, methods and fields change in the middle of a hot loop.
func randomObjects(seed uint64, turns int) string {
	w := &loopWriter{Rand: rand.New(rand.NewPCG(seed, 1)), grammar: classGrammar}
	indent := int(seed % 2)
	write := func(indent int, form string) {
		for line := range strings.Lines(w.expand(form, 10)) {
			w.WriteString(strings.Repeat("    ", indent) + strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ") + "\n")
		}
	}
	write(0, classPrelude+"Base.first = Base.__init__")
	if indent > 0 {
		write(0, "def main():")
	}
	write(indent, "a, b, c, t, slim, table = $class(1), $class(2), $class(3), 0, Slim(4), {}\npool, stream, method = [a, $class(5), $class(6)], started(server(b)), c.m")
	write(indent, fmt.Sprintf("for i in range(%d):", turns))
	for range 2 + w.IntN(5) {
		write(indent+1, "$step")
		if w.IntN(2) == 0 {
			write(indent+1, fmt.Sprintf("if i == %d:\n\t$change", turns/2+w.IntN(turns/2)))
		}
	}
	write(indent, "print(a, b, c, t, slim.u, pool, list(table.values()), g, Base.made, log)")
	if indent > 0 {
		write(0, "main()")
	}
	return w.String()
}

// cpython returns what each program prints, or nil if there is no Python 3.13 to ask.
func cpython(t *testing.T, programs []string) (outputs []string) {
	const driver = `import contextlib, io, json, sys
assert sys.version_info >= (3, 13)
outputs = []
for source in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        try: exec(source, {"__name__": "__main__"})
        except Exception as e: print(type(e).__name__)
    outputs.append(out.getvalue())
json.dump(outputs, sys.stdout)`
	input, err := json.Marshal(programs)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("PYTHON"), "python3"), "-c", driver)
	cmd.Stdin = strings.NewReader(string(input))
	text, err := cmd.Output()
	if err != nil {
		t.Logf("not compared with CPython; set PYTHON to version 3.13 or later: %v", err)
	} else if err := json.Unmarshal(text, &outputs); err != nil {
		t.Fatal(err)
	}
	return outputs
}

func TestRandomObjectPrograms(t *testing.T) {
	var programs []string
	for i := range *objectCount {
		turns := 40
		if i%4 >= 2 {
			turns = 700 // past the threshold of JITOn
		}
		programs = append(programs, randomObjects(*firstSeed+i, turns))
	}
	oracle, turns := cpython(t, programs), 0
	for i, source := range programs {
		want, _ := traced(t, source, Config{JIT: JITOff})
		if strings.Contains(want, "Traceback") {
			t.Fatalf("seed %d fails:\n%s\n%s", *firstSeed+uint64(i), want, source[strings.Index(source, "Base.first ="):])
		}
		got, stats := traced(t, source, Config{JIT: []JITMode{JITForce, JITOn}[i/2%2]})
		turns += compiledTurns(stats)
		outputs := map[string]string{"traced": got}
		if oracle != nil {
			outputs["CPython"] = oracle[i]
		}
		for who, got := range outputs {
			if got != want {
				got, want := firstDifference(got, want)
				t.Errorf("seed %d: %s gives\n%s\nand the interpreter\n%s\n%s", *firstSeed+uint64(i), who, got, want, source[strings.Index(source, "Base.first ="):])
			}
		}
	}
	if turns == 0 {
		t.Error("no loop ran compiled")
	}
}
