package interp

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

const loopPrelude = `import math
import numpy as np
def ramp(n, dtype, scale=37.7): return (np.sin(np.arange(n) * 1.3 + n) * scale).astype(np.int64 if np.dtype(dtype).kind == "u" else dtype).astype(dtype)
def show(x):
    if isinstance(x, np.ndarray): return (x.dtype.name, x.shape, x.flags.c_contiguous, x.tolist())
    if isinstance(x, (list, tuple)): return (type(x).__name__, [show(y) for y in x])
    return x
def pair(x, y=2): return y, x
def bump(x):
    global g
    g = x
    a[1] += 1
    return x
def steps(x):
    n = 0
    for k in range(20):
        if x < k: break
        n += k
    else: n = -1
    return n
def counter():
    n = 0
    def tick(by):
        nonlocal n
        n += by
        return n
    return tick
def scaled(by): return lambda x: x * by
closure = scaled(1.5)
def twice(r): return np.cumsum(r) + r
def down(n): return 0 if n <= 0 else n + down(n - 1)
def tree(n, x):
    if n < 2: return x
    a[n] += 1
    try: left = tree(n - 1, x + n)
    except OverflowError: left = 0
    for k in range(n % 3): left = left * 2
    return left - tree(n - 2, x)
def rebind():
    global fixed
    fixed = fixed + 1
rng = np.random.default_rng(1)
tick, log, g, fixed, rests = counter(), [], 1, 3, np.full(99, -1)
`

// loopGrammar lists the forms of each symbol. A form that is listed twice is twice as likely.
// Where nesting runs out, the first form that a symbol has is taken.
var loopGrammar = map[string]string{
	"dtype": "'f8'|'f8'|'f8'|'f8'|'f8'|'f8'|'f8'|'i8'|'i8'|'f4'|'i4'|'u1'|'i1'|'?'|'u8'|'f2'|'c16'|'c8'|'u4'|'>f8'",
	"var":   "x|y|z",
	"const": "0|1|2|3|-1|7|255|-128|1000003|2**31|2**53+1|4611686018427387904|9223372036854775807|-9223372036854775807|0xFFFFFFFFFFFFFFFF|" +
		"0x9E3779B97F4A7C15|0.5|-0.0|2.0|1.5|-3.25|1e308|1e-320|math.inf|math.nan|True|False|1j|(0.5-2j)",
	"leaf":  "$var|$var|$var|i|i|(i-5)|(i*0.37-2)|$const|$const|$small|g|fixed|a[$index]|b[$index]|m[$index,$index]|m[$index][$index]|l[$index]|v[$index]",
	"small": "1|2|3|5|0.5|1.25|i|(i%3)",
	"index": "i%3|i%3|i%3|i%5|i%4-3|0|1|-1|2|i|np.int8(i%3)|i%11",
	"op":    "+|+|+|-|-|*|*|/|//|%|**|&|¦|^|<<|>>",
	"ring":  "+|-|*|*|^|<<",
	"cmp":   "<|<=|==|!=|>|>=",
	"unary": "-|~|+|abs|int|float|bool|round|complex|math.floor|math.ceil|math.sqrt|math.exp|math.log|math.sin|math.tan|math.tanh|math.isnan|" +
		"math.erf|math.isqrt|math.fabs|np.sqrt|np.abs|np.exp|np.log|np.cos|np.floor|np.sign|np.isfinite|np.round|np.square|np.float32|np.float64|np.int64|" +
		"np.uint8|np.uint64|np.int32|np.float16|np.complex64|steps|pair|closure",
	"binary": "min|max|min|max|pow|complex|math.hypot|math.log|math.atan2|math.pow|math.fmod|math.gcd|np.maximum|np.minimum|np.power|np.float_power|np.fmod|np.hypot|np.logical_and",
	"int":    "i|i|(i*7919+3)|(i-9)|$var|int(b[$index])|0x9E3779B97F4A7C15|6364136223846793005|13|$const",
	"expr": "$leaf|$leaf|($expr $op $expr)|($expr $op $leaf)|($leaf $op $small)|($int $op $int)|$unary($expr)|$unary($leaf)|$binary($expr, $expr)|" +
		"($expr if $test else $expr)|($test)|divmod($expr, $leaf)[i%2]|pair($expr)[1]|np.clip($expr, $small, $leaf)|$fold|$fold|down(i%9)|tree(i%7, $leaf)|down(i*50)|len($row)|" +
		"(($int $ring $int $ring $int) $mask)|(x is None)|closure($leaf)|pow($int, $int, $int)|[$expr, $leaf][i%2]|($expr).real|d.get(i%4, 0)|rng.random()|rng.integers(9)|ord(s[$index])|" +
		"$gather($expr for k in $items)|$gather(k * $small for k in $items if k $cmp $leaf)|($test and $expr)",
	"mask":   "& 0xFFFFFFFFFFFFFFFF|& 0xFFFFFFFF|% 2**64|% 2**32|% 1000000007|% (2**61-1)|& $int|% $int",
	"gather": "sum|sum|min|max|any|all",
	"test":   "i%3 == 0|i > 9|$expr $cmp $expr|$leaf $cmp $leaf|$leaf $cmp $leaf $cmp $leaf|not $leaf|$test or $test|$leaf in (1, 2, 5.0)|s[$index] $cmp s[$index]|s[$index] == 'a'|i%4 in d",
	"cut":    ":3|:3|i%5:i%5+3|:i|:i|1:i+1|:i*17|3:i*17+3|i*17::-1|:2*i:2|:|-3:|i-4:i",
	"part":   "a[$cut]|a[$cut]|b[$cut]|v|w|m[$index, $cut]|m[$cut, $index]|m[i%5:i%5+3, 1:4]|m[:2, i%3:i%3+2]|m.T[:3, :3]|m[i:i+7]|m[$index]",
	"row": "$part|$part|$product|$twin|$twin|($row $op $leaf)|($small $op $row)|($row $op $row)|($row * $small + $small)|$each($row)|($row $cmp $small)|np.maximum($row, $leaf)|" +
		"np.array([$leaf, $small, $small])|np.zeros(3)|$part.copy()|($row ** 2)|np.clip($row, -1, 5)|$choice|twice($twin)|np.cumsum($twin)",
	"twin":    "(a[@] $op b[@])|(a[@] * a[@])|(a[@] * $small - m[@, 1])|(a[@] + bump($small) * b[@])|(b[@] $cmp a[@])",
	"product": "(m[:3, :3] @@ v)|(m[i%3:i%3+4, :4] @@ a[2:6])|(a[:5] @@ m[:5, 1:6])|np.dot(m[:3, 1:5], m[2:6, :4])|(m[:5, ::2] @@ b[:3])|((m[:4, :4] * 2) @@ b[:4])",
	"choice":  "np.where(a[@] > 0, b[@], $small)|np.where(b[@], $leaf, a[@])",
	"each":    "-|abs|np.sqrt|np.abs|np.exp|np.sin|np.floor|~",
	"fold":    "a[$cut].sum()|($row).sum()|($row).sum()|np.sum($row)|($row).$what()|np.$what($row)|np.dot(a[@], $other[@])|(a[@] * 2).dot(m[@, 2])|(m[@, 0] @@ (a[@] + 1))|np.linalg.norm($row)|np.count_nonzero($row)|$gather($row)|$gather([x, $leaf])",
	"other":   "a|a|b",
	"what":    "max|min|mean|var|std|any|all|argmin|argmax",
	"items":   "range(3)|range(i%5)|range(i, 0, -3)|reversed(range(i%4))|reversed(range(1, i, 3))|a[:i%4]|l[:4]|(1, 2.5)|[x, y]|[-1, 0, 1]|v[:3]|reversed(b[:3])|s[:3]|[q for _, q in enumerate(a[:2], i)]|[p + q for p, q in zip(l, b[:3])]",
	"simple": "$var = $expr|$var = $expr|$var $op= $expr|log.append($expr)|log.append($expr)|log.append($expr)|x, y = y, $expr|x, z = pair($expr, y=z)|" +
		"a[$index] = $expr|b[$index] $op= $expr|m[$index, $index] = $expr|l[$index] = $expr|v[$index] = $expr|d[i%5] = $expr|g = $expr|" +
		"v = $row|w = $row|w = v|v $op= $small|v += $row|$part = $row|$part = $leaf|$part *= $small|a[@] $op= b[@]|b[@] = $twin|a[@] -= $small * a[@]|" +
		"a[1:][@] = a[@] + 1|log.append($row)|log.append($fold)|log.append($fold)|x, y, z = $row|l.append($expr)|l = [x, y, $leaf, 1, 2]|log.append(l.pop())|" +
		"a[i+1] = a[i] * $small + b[i]|m[n+1, 1] = m[n, 1] $op $leaf|x = $leaf if $test else $expr|log.append([$twin, $row][i%2])|l[0] = $twin; log.append(l[0] + l[0]); l[0] = 1|" +
		"a, b = b, a|x = tick($leaf) + bump($leaf)|w = $twin; a[0] += 1; log.append(w.sum())|t = [x, v]; t[1][0] = 4; log.append(t)|" +
		"v = w * $small; v[$index] = $leaf; v *= 2|m[i%3, 1:] = m[i%3, :-1]|m[1:4, 2:5] += m[:3, :3]|v[:] = v[::-1]|t = v + 1; u = t; u += w; log.append((t is u, t))|t = a[:20] * 2; u = t[3:]; u[0] = $leaf; log.append(t)|" +
		"t = a[:20] + 1; u = t * 2; t -= u; a[:20] = t; log.append(u)|t = v * 2; u = t[::-1]; t[i%3] = 7; w = u + t|t = a[i:i+3]; a[i] = $leaf; v = t + 0; t[1] = 2|v -= v[0]|a[@] /= a[1]|" +
		"m[:3, :3] += m[:3, :3].T|m[:3, :3] -= m[0, :3]|t = np.zeros(3); t[i%3] += $leaf; t[i%2] += 1; log.append(t)|log.append((v + 1).base is None and a[1:].base is not None)|k2 = (i%3, 1); m[k2] += 1|x = sum(m.shape) + a.size",
	"numbers": "ints|ints|ints|floats|floats|naturals|complexes|bools|typed($dtype)|typed($dtype)|typed($dtype)",
	"operation": "x $op y|x $op y|x $op y|x $cmp y|x $op $const|$const $op y|$unary(x)|$unary(y)|$binary(x, y)|$binary(x, $const)|divmod(x, y)|(x $op y) $op x|(x ^ y) $op $small|" +
		"x.item()|x.conjugate()|x.bit_count()|$gather((x, y))|b'ab'[x]|not x|pow(x, y, 1009)|np.clip(x, y, 3)|x in (y, 2)|$gather(k for k in (x, y, x))|[k for k in reversed(range(x % 5, y % 11, 2))]|(np.array([1, 5], $dtype) $op x).tolist()",
	"plain": "if b[i] $cmp $small: $var = $var $op $small|if i%3: g = i; x = g + 1; g = x * 2|if b[i] $cmp $small: g += 1; y = g|if i%2: fixed = i|" +
		"if b[i] $cmp a[i]: x, y = y, x|if i%3: z += i // (i%3)|for k in range(1, i): a[k] = a[k-1] $op $small|" +
		"for k in range(i, 0, -1): m[k-1, 2] = m[k, 2] + b[k] if b[k] > 0 else m[k, 2]|for k in range(9): b[k+1] = b[k] + 1; a[k+1] = 3",
	"rare": "rebind()|print(show(v))|a = a[::-1]|b = a|a = a.astype('f4')|x = 1.5|y = np.float32(2)|a.flags.writeable = False|v.shape = (1, -1)|m = m.T|b = a.view('i1')[:450]|b = a.view('u1')[3:3-a.itemsize].view(a.dtype)|b = a.view(f'u{min(a.itemsize, 8)}')[:450]|" +
		"b = np.broadcast_to(a[1], 450)|m = np.broadcast_to(a[:6], (450, 6))|m = np.asfortranarray(m)|b = m[:, 1]|v = m[1, :3]|w = a[2::-1]|x = np.array(3)|v = np.array(2.5)|w = v[:1]|" +
		"a[:9] = [0.0, -0.0, 1, np.nan, np.inf, -0.0, 0, -np.inf, 1] if a.dtype.kind == 'f' else 0|a[:] = -a[0] * 0|b.dtype = f'i{min(b.itemsize, 8)}'|m.shape = (900, 3)|a = a.byteswap().view(a.dtype.newbyteorder())|s = 'añb' * 9",
}

var symbol = regexp.MustCompile(`\$[a-z]+`)

// A loopWriter writes a random script of loops.
type loopWriter struct {
	*rand.Rand
	strings.Builder
	statements, turns int
	grammar           map[string]string // comes before loopGrammar
}

// expand fills in the symbols of a form. Each @ of one form is the same slice, and @@ is the operator.
func (w *loopWriter) expand(form string, depth int) string {
	if strings.Contains(form, "@") {
		form = strings.NewReplacer("@@", "@", "@", w.expand("$cut", 1)).Replace(form)
	}
	return symbol.ReplaceAllStringFunc(form, func(name string) string {
		forms := strings.Split(cmp.Or(w.grammar[name[1:]], loopGrammar[name[1:]]), "|")
		if depth <= 0 && (name == "$expr" || name == "$row" || name == "$test" || name == "$item" || name == "$vec" || name == "$amount") {
			forms = forms[:1]
		}
		return w.expand(strings.ReplaceAll(forms[w.IntN(len(forms))], "¦", "|"), depth-1)
	})
}

func (w *loopWriter) line(indent int, form string) {
	fmt.Fprintf(w, "%s%s\n", strings.Repeat("    ", indent), w.expand(form, 3))
}

// attempt writes a statement that rests for a while if it raises, so that the others are traced.
func (w *loopWriter) attempt(indent int, form string) {
	w.statements++
	w.line(indent, fmt.Sprintf("try:\n%sif rests[%d] < n: %s", strings.Repeat("    ", indent+1), w.statements, form))
	w.line(indent, fmt.Sprintf("except Exception as err: log.append(type(err).__name__); rests[%d] = n + 40", w.statements))
}

func (w *loopWriter) block(indent, nesting int) {
	for range 1 + w.IntN(2+nesting) {
		switch choice := w.IntN(16); {
		case choice > 7 || nesting == 0:
			w.attempt(indent, "$simple")
		case choice == 0:
			w.attempt(indent, fmt.Sprintf("pass\n%sif n == %d: $rare", strings.Repeat("    ", indent+1), w.IntN(w.turns)))
		case choice == 1:
			w.line(indent, "if i%7 == 6: continue")
		case choice == 2 || choice == 7:
			w.line(indent, "try:")
			w.line(indent+1, "$plain")
			w.line(indent, "except Exception as e: log.append(type(e).__name__)")
		case choice <= 4:
			w.line(indent, "if i%3 == 0 or i > 17:")
			w.block(indent+1, nesting-1)
			w.line(indent, "else:")
			w.block(indent+1, nesting-1)
		default:
			w.line(indent, "for $var in $items:")
			w.block(indent+1, nesting-1)
			w.line(indent+1, "if i%5 == 4: break")
		}
	}
}

const operandTables = `ints = [0, 1, -1, 2, 3, -7, 63, 64, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)]
floats = [0.0, -0.0, 1.0, 2.0, 0.5, -1.0, -2.5, 3.7, 1e19, 1e308, math.inf, math.nan]
naturals = [2**63, 5, 0xFFFFFFFFFFFFFFFF, 0x9E3779B97F4A7C15, 0, 13, -3]
complexes = [0j, 1+0j, 2+0j, 1j, -0.5+2j, 3-0.25j, 1e200+1e200j, complex(math.inf, 1), complex(0, math.nan)]
bools = [False, True, True, False, True]
def pairs(xs, ys): return list(zip(xs * len(ys), sum(([y] * len(xs) for y in ys), []))) * 2
def typed(dtype): return list(np.array(ints if np.dtype(dtype).kind in "iub" else floats).astype(dtype))
`

// randomOperators returns a script that applies operations to all pairs of awkward numbers of two types.
func (w *loopWriter) randomOperators() string {
	w.WriteString(loopPrelude + operandTables)
	for range 10 {
		w.line(0, `for x, y in pairs($numbers, $numbers):
    try: log.append($operation)
    except Exception as e: log.append(type(e).__name__)
print(log)
log.clear()`)
	}
	return w.String()
}

// randomLoop returns the script for a seed, which prints all that it has computed.
func randomLoop(seed uint64, turns int) string {
	w := &loopWriter{Rand: rand.New(rand.NewPCG(seed, 0)), turns: turns}
	if seed%3 == 0 {
		return w.randomOperators()
	} else if seed%5 < 2 {
		return w.randomContainers()
	}
	w.WriteString(loopPrelude)
	w.line(0, "a, b, m = ramp(450, $dtype), ramp(450, $dtype), ramp(2700, $dtype).reshape(450, 6)")
	indent := min(w.IntN(3), 1)
	if indent > 0 {
		w.line(0, "def main(a, b, m):\n    global g, fixed")
	}
	w.line(indent, "x, y, z, v, w, l, d, s = $const, $small, $const, ramp(3, $dtype), ramp(3, 'f8'), [1, 2.5, 3, 4, 5], {}, 'abca' * 9")
	w.line(indent, "try: $rare\n"+strings.Repeat("    ", indent)+"except Exception: pass")
	w.line(indent, "try:")
	w.line(indent+1, fmt.Sprintf("for n in range(%d):", turns))
	w.line(indent+2, "i = (n + 1) % 26")
	w.block(indent+2, 2)
	w.line(indent, "finally: print(show([x, y, z, v, w, l, a, b, m[:12], m.sum(0)]), d)")
	if indent > 0 {
		w.line(0, "try: main(a, b, m)\nexcept Exception as e: print(e)")
	}
	w.line(0, "print(g, fixed, tick(0))\nfor entry in log: print(repr(show(entry)))")
	return w.String()
}
