package interp

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
)

const tracedClasses = `import heapq
from abc import ABC
from enum import Enum
from collections import deque, namedtuple
from functools import cache, reduce
Point, line, ring = namedtuple("Point", "x y"), deque([1]), deque(maxlen=3)
class Vec:
    made, unit = 0, 1.5
    def __init__(self, x, y=0.5): self.x, self.y = x, y
    def __add__(self, o): return Vec(self.x + o.x, self.y + o.y) if isinstance(o, Vec) else NotImplemented
    def __mul__(self, k): return type(self)(self.x * k * 0.5, y=self.y * 2)
    __rmul__ = __mul__
    def __neg__(self): return Vec(-self.x, -self.y)
    def __abs__(self): return abs(self.x)
    def __eq__(self, o): return self.x == o.x if isinstance(o, Vec) else NotImplemented
    def __lt__(self, o): return self.x < o.x
    def __bool__(self): return bool(self.x)
    def __call__(self, k, by=1): return self.x * k + by
    def __iter__(self):
        yield self.x
        yield self.y
    def __repr__(self): return f"{type(self).__name__}({self.x!r}, {self.y!r})"
    @property
    def size(self): return self.x * self.unit
    @size.setter
    def size(self, s): self.x = s / self.unit
    @classmethod
    def twin(cls, x):
        Vec.made += 1
        return cls(x, x)
    @staticmethod
    def half(x): return x / 2
    def shift(self, d=1):
        self.x += d
        return self
class Sub(Vec):
    unit = 2
    def __init__(self, x, y=2):
        super().__init__(x, y)
        self.z = None
    def __radd__(self, o): return 0.25
    def __iadd__(self, o): return self.shift(o.x) if isinstance(o, Vec) else NotImplemented
    def shift(self, d=1): return super().shift(d * 2)
class Node:
    __slots__ = ("key", "next")
    def __init__(self, key, next=None): self.key, self.next = key, next
    def __len__(self): return 1 + (0 if self.next is None else len(self.next))
    def __repr__(self): return f"Node({self.key!r})"
    def last(self): return self if self.next is None else self.next.last()
class Checked:
    def __get__(self, o, t): return o.hidden
    def __set__(self, o, v): o.hidden = v
class Box:
    n = Checked()
    def __init__(self): self.items, self.n = [0, 1, 2], 0
    def __getitem__(self, k): return self.items[k]
    def __setitem__(self, k, v): self.items[k] = v
    def __contains__(self, v): return self.items.count(v)
    def __len__(self): return self.n % 3
class Frozen:
    def __init__(self, x): object.__setattr__(self, "x", x)
    def __setattr__(self, name, v): raise AttributeError(name)
    def __repr__(self): return f"Frozen({self.x!r})"
class Tally(dict):
    def __missing__(self, k): return 0
class Down:
    def __init__(self, n): self.n = n
    def __iter__(self): return self
    def __next__(self):
        if self.n <= 0: raise StopIteration
        self.n -= 1
        return self.n
class Pair(tuple):
    def __new__(cls, x, y=0): return tuple.__new__(cls, (x, y))
class Key:
    calls = 0
    def __init__(self, k): self.k = k
    def __hash__(self):
        Key.calls += 1
        return hash((self.k % 9, 'k')) if self.k != 3 else -1
    def __eq__(self, o):
        Key.calls += 1000
        return self.k == o.k if isinstance(o, Key) else NotImplemented
    def __lt__(self, o): return self.k < o.k
    def __repr__(self): return f"Key({self.k})"
class Oops(Exception): pass
class Shape(ABC): pass
class Disc(Shape):
    def __new__(cls, r):
        self = super().__new__(cls) if r % 2 else object.__new__(cls)
        self.r = r
        return self
    def __getattr__(self, name): return len(name) if name != "none" else self.__getattribute__(name)
class Hue(Enum): R, G = 0, 1
raw = bytearray(b"abcdef")
viewed = np.frombuffer(raw, np.uint8)
def risky(k):
    if k % 3 == 0: raise Oops(k)
    return k
def passes(k): return risky(k) + 1
def named(**given): return given
@cache
def kept(*args): return len(log), args
keyed, marked, tallied, heap = {}, set(), Tally(), [Key(5)]
words = ["", "a", "é", "12", "-0.5", "seven 7", "8 bytes.", "nine byte", "nine bytf", "sixteen bytes, 1", "seventeen bytes, 1", "1e3", "eight é", "a\0"]
class Bag:
    def __init__(self): self.rest = iter(list(range(300)))
    def __iter__(self): return self.rest
def adder(k):
    def add(x=k):
        nonlocal k
        k += 1
        return x + k
    return add
def chain(k):
    def down(j): return j if j < 1 else down(j - 1) + k
    return down
def flat(*parts):
    for part in parts: yield from part
def show(items): # the order of instances in a set goes by their addresses
    return sorted(map(repr, items)) if "Node" in repr(items) else items
def logged(f):
    def wrapper(*args, **kwargs): return f(*args, **kwargs)
    return wrapper
@logged
def mix(x, y=1): return x * 2 - y
def count(n, step=1):
    t = 0
    for k in range(n):
        t += step
        if k % 3 != 1: yield t
    return t
def echo():
    got, kept = 0, Vec(0)
    while True:
        try: got = yield got, kept.x
        except KeyError: got = -1
        kept = Vec(got)
def both(n):
    r = yield from count(n, 0.5)
    try: yield r
    finally: log.append("closed")
def forever():
    while True: yield from (Vec(k) for k in both(4))
def grow(n): return Node(n) if n < 1 else Node(grow(n - 1), grow(n - 2))
def weigh(t): return t if not isinstance(t, Node) else 1 + weigh(t.key) + (weigh(t.next) if t.next is not None else 0)
u, v, head, box, tally, seen, table = Vec(1), Sub(2.5), Node(0), Box(), Tally(), {0}, {}
crowd, talk, stream, a = [Vec(1), Sub(2), Vec(0.5), Vec(np.float32(3))], echo(), forever(), np.arange(12.0)
nodes, bag, cursor = [Node(k) for k in range(5)], Bag(), iter(list(range(100)))
next(talk)
`

func init() {
	maps.Copy(loopGrammar, map[string]string{
		"amount": "i|i|i|n|1|0.5|i*0.25|i%2 == 0|a[i%12]|np.int8(i)|np.float32(i)|np.complex64(i)|np.complex128(i)|1j|2**63 + i|(i if i%3 else 0.5)|$vec.x|$vec.y|$vec.size|abs($vec)|$vec(i)|" +
			"$vec(2, by=i)|Vec.half(i)|$vec.half(i)|Vec.unit|$vec.unit|Vec.made|box[i%3]|box.n|len(box)|mix(i)|mix(i, 2)|mix(i, y=3)|tally[$name]|Frozen(i).x|Point(i, $amount).y|getattr($vec, 'x')|sum(k for k in $stream)",
		"vec": "u|u|v|v|crowd[i%4]|Vec($amount)|Sub($amount)|Vec(i, y=n)|($vec + $vec)|($vec * $amount)|($amount * $vec)|(-$vec)|Vec.twin(i)|Sub.twin(i)|$vec.twin(1)|$vec.shift()|$vec.shift(d=i)|" +
			"Vec.shift($vec, 2)|next(stream)|($vec if i%3 else $vec)",
		"thing":   "$amount|$amount|$vec|$vec|None|'text'|(i, $vec)|[$vec, i]|[]|{}|Node($vec)|Frozen($amount)|a[i%9:]|a[:3] * i|range(i)|u.shift|Pair(i, y=$vec)|adder(i)|chain(i)|table.keys()",
		"name":    "i%7|n|-i|(i%3, n%5)|(n, (i, 1))|str(i%4)|'key'|np.int64(i%3)|i%3*1.0|(i%2, 'a')|nodes[i%5]|(nodes[i%2], 1)|Pair(i%3, 1)|Point(i%3, y=1)|'a longer key ' + str(i%3)|'a long constant'",
		"queue":   "line|ring",
		"held":    "Key(i%5)|Key(i%5)|Key(i)|Key(n)|heap[0]|heap[-1]",
		"word":    "words[i%14]|words[i%14]|words[n%14][1:]|(words[n%5] + 'bytes.')|'nine byte'|'a'|(None, 1, 'a', ())[i%4]",
		"attempt": "passes(i)|int($word)|float($word)|table[$name]|keyed[$held]|Vec(risky(i))|next(risky(k) for k in (i, 1))|sum(k for k in Down(risky(i)%3))|crowd[i - 9]|7 // (i%3)|1.5 % (i%2)|next(iter((1,)[:i%2]))",
		"use": "keyed[$held] = $thing|keyed[$held] = keyed.get($held, 0) + 1|log.append($held in keyed)|log.append(keyed.setdefault($held, i))|marked.add($held)|marked.discard($held)|" +
			"log.append($held in marked)|tallied[$held] += 1|log.append(len({Key(k) for k in range(i%4)}))|heapq.heappush(heap, Key(i * 7 % 11))|" +
			"heapq.heappush(heap, Key(i)); log.append(heapq.heappop(heap))|log.append(heapq.heapreplace(heap, Key(n % 13)))|log.append(($word == $word, $word in ('a', None, 'nine bytf')))|" +
			"table[$word] = i|log.append(table.get($word))|seen.add($word)|log.append(($word in seen, hash($word) == hash($word)))|log.append((len($word), $word.startswith('ni')))|" +
			"log.append($word.strip('a1').lower().split(' '))|log.append('-'.join(sorted($word)))|t = {'a': $thing, 2: i}; t['b'] = t[2]; log.append(t)|" +
			"t = {'a': i, 'b': [n]}; log.append((t.get('a'), t.get('c', 1), 'b' in t, len(t), t[('a', 'b')[i%2]]))|log.append({'a': $thing, 'b': 1})|log.append(named(x=i, y=$thing))|" +
			"log.append(mix(**{'x': i}, **named(y=2)))|log.append(kept(i%3))|log.append(kept($name))|log.append(kept(i%2, $word))|del table[$name]|" +
			"log.append(reduce(mix, filter(lambda k: k % 3, range(i * 9))) % 7)|log.append(list(filter(lambda k: k % 5 == 0, range(i * 9))))|" +
			"raw[i%8 - 1] = $amount; log.append(viewed + 1)|t = viewed * 2; raw[i%6] = i; viewed[0] += 1; log.append((t + 1, raw[0], len(raw), [k for k in raw]))|" +
			"log.append((isinstance($thing, Shape), isinstance(Disc(i), Shape), Disc(i).r, Disc(i).four))|log.append(Hue(i%3).name)|log.extend([$thing, i])|t = log; t += (i, $thing)|" +
			"log.append((hasattr($vec, 'w'), getattr($vec, 'z', 1), getattr(Disc(i), 'none', 2)))|x, *y = i, $thing, 2; log.append((*y, x))|*x, y = crowd[:i%3]; log.append(x.copy())|" +
			"table[(0.5, 2.0, -0.0, True, Vec, int, Disc, 1e30, np.float64(2.5))[i%9]] = i|log.append(table.get(i / 2))|log.append([k for k, _ in enumerate('ab', start=i)])",
		"question": "$vec == $vec|$vec != $vec|$vec < $vec|$vec > $vec|$vec == 1|$vec is u|not $vec|box|not box|head|i%4 in box|$name in seen|$name in tally|isinstance($thing, Vec)|" +
			"isinstance($thing, (int, Sub, tuple))|type($vec) is Sub|hasattr($vec, 'z')|head == head.next|head != None|$name == $name|(i%3, n%2) < (1, i%2)|str(i%3) in ('1', 'ab')|$vec.__class__ is Vec|tally|seen",
		"stream": "count(i%6)|count(i%4, 0.5)|both(i%3)|Down(i%4)|$vec|(k * 2 for k in count(i%5))|count(4)|tally|tally.items()|tally.values()|reversed(crowd)|reversed((i, 1))|iter([i, 2])|flat([i], (1, 2), count(2))|Pair(i, 2)",
		"action": "u = $vec|v = $vec|v += $vec|u += $vec|u *= 2|$vec.x = $amount|$vec.y = $amount|$vec.size = $amount|u.x += $amount|crowd[i%4] = $vec|crowd[i%4].x -= 1|$vec.z = $thing|" +
			"log.append($thing)|log.append($thing)|log.append(bool($question))|if $question: log.append(i)|log.append($vec + i)|head = Node($thing, head if i%5 else None)|head.next = Node(i) if i%2 else None|" +
			"head.key = $thing; log.append(head.key)|log.append((len(head), head.last()))|t = Vec(i); t.z = t; log.append(t.z.z)|t = Vec(i); w = Node(t); t.x = 7; log.append(w.key); t.y = n|" +
			"t = $vec; m = t.shift; t.x = 1; log.append(m(i))|box[i%3] = $amount|box.n = n|tally[$name] += 1|table[$name] = $thing|table.setdefault($name, []).append(i)|log.append(table.get($name, (i,)))|" +
			"table.pop($name, 0)|seen.add($name)|seen.add($name)|seen.discard($name)|seen.remove($name)|log.append((len(seen), len(table), len(tally)))|for k in $stream: log.append(k)|" +
			"log.append([k for k in $stream])|x, y = $vec; log.append(y)|log.append(talk.send($amount))|log.append(next(talk))|log.append(next($stream, None))|log.append(next(count(i%3)))|" +
			"t = adder(i); log.append(t() + t(1))|log.append(chain(i)(i%4))|log.append((lambda x, k=i: x + k + n)(1))|t = Vec(i); t.z = lambda: t; log.append(t.z())|tally.pop($name, 0)|log.append(next(cursor, None))|" +
			"for k in tally: tally[k] += 1; tally[i] = 0|log.append(next(k for k in bag))|head = nodes[i%5].next if i%3 else head.next; head = head or Node(1)|nodes[i%5].next = Node(i) if i%2 else None|" +
			"$queue.append($thing)|$queue.appendleft($amount)|log.append($queue.popleft())|line.append(i); log.append((line.pop(), $queue[i%3 - 1], len(line), not ring))|" +
			"$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|$use|log.append($attempt)|log.append($attempt)|log.append($attempt)|" +
			"log.append(weigh(grow(i%6)))|Vec.made += i|Frozen(i).x = 1|t = Vec(a[:3] * i); a[0] += 1; log.append(t.x + 1)|u.z = a[:4] + i; u.z += 1; log.append(u.z)",
		"upset": "Vec.unit = 3|Sub.unit = 0.25|del Sub.unit|Vec.shift = lambda self, d=0: self|Vec.__add__ = lambda s, o: s|del Sub.__iadd__|Sub.__mul__ = lambda s, k: NotImplemented|Vec.size = 4|" +
			"Vec.x = property(lambda s: 9, lambda s, v: None)|u.shift = lambda d=0: u|u.unit = 7|del u.y|u.__class__ = Sub|vars(u)['x'] = 5|vars(crowd[1])|Vec.__init__.__defaults__ = (4,)|Sub.__init__ = lambda s, x, y=0: 1|" +
			"Vec.__getattr__ = lambda s, name: 3|Vec.__setattr__ = lambda s, k, v: object.__setattr__(s, k, 2)|Vec.__bool__ = lambda s: 1|Box.__len__ = lambda s: -1|Vec.half = staticmethod(abs)|" +
			"Shape.register(Vec)|Disc.four = 1|Key.__eq__ = lambda s, o: NotImplemented|Key.__hash__ = lambda s: 1|keyed[1] = 2|Node.__eq__ = lambda s, o: True|Tally.__getitem__ = lambda s, k: 1|talk.close()|stream.close()|log.append(talk.throw(KeyError))|seen = frozenset(seen)|table.clear()|Vec.made = 0.5",
	})
}

// randomObjectLoops returns a script whose classes and instances change while its loops run.
func randomObjectLoops(seed uint64, turns int) string {
	w := &loopWriter{Rand: rand.New(rand.NewPCG(seed, 2)), turns: turns}
	w.WriteString("import numpy as np\nlog, rests = [], np.full(99, -1)\n" + tracedClasses)
	indent := w.IntN(2)
	if indent > 0 {
		w.line(0, "def main(u, v, head, seen):")
	}
	for range 3 {
		w.line(indent, "rests[:] = -1")
		w.line(indent, fmt.Sprintf("for n in range(%d):", turns))
		w.line(indent+1, "i = n % 26")
		for range 1 + w.IntN(3) {
			w.attempt(indent+1, "pass\n"+strings.Repeat("    ", indent+2)+fmt.Sprintf("if rests[%d] < n:\n", w.statements+1)+strings.Repeat("    ", indent+3)+"$action")
		}
		if w.IntN(2) == 0 {
			w.attempt(indent+1, fmt.Sprintf("pass\n%sif n == %d: $upset", strings.Repeat("    ", indent+2), turns/2+w.IntN(turns/4)))
		}
	}
	w.line(indent, "log.extend([u, v, head, show(seen)])")
	if indent > 0 {
		w.line(0, "main(u, v, head, seen)")
	}
	w.line(0, `for entry in log + [crowd, box.items, line, ring, tally, table, a, Vec.made, keyed, marked, tallied, heap, Key.calls, kept.cache_info()]:
    try: print(" ".join(word for word in repr(entry).split() if not word.startswith("0x")))
    except Exception as e: print(type(e).__name__)`)
	return w.String()
}

func TestRandomObjectLoops(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(10))
	native, interpreted := cpu.Active, uint64(0)
	defer func() { cpu.Active = native }()
	for seed := *firstSeed; seed < *firstSeed+*loopCount; seed++ {
		mode, turns := JITForce, 80
		if seed%8 == 1 {
			mode, turns = JITOn, 700
		}
		if cpu.Active = native; seed%5 == 0 {
			cpu.Active = cpu.Portable
		}
		source := randomObjectLoops(seed, turns)
		want := output(t, source, Config{JIT: JITOff})
		got, stats := traced(t, source, Config{JIT: mode, DropVariables: seed%2 == 0})
		if got != want || strings.Contains(want, "Traceback") {
			got, want := firstDifference(got, want)
			t.Fatalf("seed %d:\n%s got: %q\nwant: %q", seed, source[strings.Index(source, "next(talk)"):], got, want)
		}
		if compiledTurns(stats) < turns {
			interpreted++
		}
	}
	if interpreted > *loopCount/5 {
		t.Errorf("%d runs were mostly interpreted", interpreted)
	}
}

func TestObjectsNeedNoCalls(t *testing.T) {
	const setup = "log, total = [], 0\n" + tracedClasses
	for _, body := range []string{
		"u = u * 0.5 + 2 * Vec(i); total += u.size",
		"total += crowd[i % 4].shift(d=0.5).x + Sub.twin(i)(2, by=3)",
		"u.size = i; total += (u < v) + (u != v) + (not u) + abs(-u) + isinstance(u, (int, Sub))",
		"box.n = i; box[i % 3] = len(box); total += box[1] + Frozen(i).x + mix(i, 2)",
		"head = Node((i, [u]), head if i % 9 else None); total += head.key[0]",
		"log.append(Vec(i, None)); total += log[i // 2].x",
		"table[i, 1] = (i, 0.5); tally[i % 999] += 1; total += len(table) + table.setdefault(i % 9, i)",
		"seen.add((i, i % 3)); seen.discard((i - 5, 0)); total += (i // 2, 1) in seen",
		"total += next(talk)[0] is None",
		"keyed[Key(i % 3)] = keyed.get(Key(i % 3), 0) + 1; marked.add(Key(i % 2)); total += Key(4) in marked; tallied[Key(i % 3)] += 1",
		"heapq.heappush(heap, Key(i % 50)); total += heapq.heappop(heap).k",
		"w = words[5 + i % 5]; table[w] = i; seen.add(w); total += len(w) + (w == 'nine byte') + w.startswith('ni') + (w in (None, 'a'))",
		"log.append({'a': i, 'b': 2}); total += mix(i, y=2) + named(x=i)['x'] + kept(i % 5, 1)[1][1]",
		"total += sum(k for k in Vec(i, 2))",
		"raw[i % 6] = i % 200; x, *y = i, 1, 2; log.extend([x, y[0]]); table[i % 4 / 2] = raw[1]; total += int(words[3]) + float(words[4])",
		"total += isinstance(Disc(i), Shape) + isinstance(u, Shape) + Disc(1).four + hasattr(u, 'w') + getattr(u, 'w', 2)",
		"line.append(Point(i, 2)); line.appendleft(1); total += line.popleft() + line[-1].x + len(line)",
		"total += adder(i)() + (lambda k: k + i)(2) + Pair(i)[0]",
		"seen.add(nodes[i % 5]); tally[nodes[i % 3]] += 1; total += sum(k for k in reversed([i, 1])) + sum(n for _, n in tally.items())",
		"total += (i % 3, 'ab') < (1, 'ab') if i % 3 != 1 else ('ab', 'cd')[i % 2] == 'cd'",
	} {
		staysCompiled(t, setup, body)
	}
}

func TestCaughtExceptionsStayCompiled(t *testing.T) {
	for _, attempt := range []string{"passes(i)", "int(words[3 + i % 3])", "{0: 1, 2: 3}[i % 3]", "len(nodes[i % 7])", "1 / (i % 2)", "next(iter((1,)[:i % 2]))"} {
		source := "import numpy as np\nlog, total = [], 0\n" + tracedClasses +
			"for i in range(20_000):\n    try: total += " + attempt + "\n    except (Oops, ValueError, LookupError, ArithmeticError, StopIteration): total -= 1\nprint(total)"
		got, stats := traced(t, source, Config{})
		if got != output(t, source, Config{JIT: JITOff}) || cpu.Active != cpu.Portable && (stats.NativeTurns < 18_000 || stats.Entries > 2000) {
			t.Errorf("%s: %s%+v", attempt, got, stats)
		}
	}
}

func TestShortDecimalsAreReadInTraces(t *testing.T) {
	const source = `import random
random.seed(1)
for _ in range(4000):
    text = "".join(random.choices("0123456789.-/:_ e\xff", [5] * 10 + [6, 4] + [0.3] * 6, k=random.randrange(10)))
    try: print(repr(text), float(text))
    except ValueError: print("no float")
    try: print(int(text))
    except ValueError: print("no int")`
	if got, want := firstDifference(output(t, source, Config{JIT: JITForce}), output(t, source, Config{JIT: JITOff})); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestGeneratorsAreInlined(t *testing.T) {
	source := "import numpy as np\nlog = []\n" + tracedClasses + "print(sum(k for k in (j * 2 for j in both(30_000))))"
	got, stats := traced(t, source, Config{})
	if got != output(t, source, Config{JIT: JITOff}) || cpu.Active != cpu.Portable && (stats.NativeTurns < 30_000 || stats.Entries+stats.Calls > 2000) {
		t.Errorf("%s%+v", got, stats)
	}
}

func TestFunctionsAreHotWithoutALoop(t *testing.T) {
	const source = "def f(x): return (x * 3 + 1) % 7 + (x * x - 2) % 5 + x // 3 - (x & 4)\nprint(sum(map(f, range(5000))))"
	if got, stats := traced(t, source, Config{}); got != output(t, source, Config{JIT: JITOff}) || stats.Entries < 3000 {
		t.Errorf("%s%+v", got, stats)
	}
}

func TestElementsOfASubclassNeedNoCalls(t *testing.T) {
	const setup = "import numpy as np\nclass Grid(np.ndarray): pass\ng, total = np.ones((4, 3)).view(Grid), 0\n"
	staysCompiled(t, setup, "g[i % 4, 1] = i; total += g[i % 3, -2]")
}
