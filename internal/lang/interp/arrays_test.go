package interp

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/vm/tracer"
)

var arrayLoopCount = flag.Uint64("arrays", 40, "how many random array programs to compare")

// digest shows a result's type, layout and bits, but for the payloads of NaNs.
const arrayPrelude = `import numpy as np
def ramp(shape, dtype):
    x = np.sin(np.arange(np.prod(shape)) * 1.3 + len(dtype)).reshape(shape) * 37.7
    if dtype[0] == "c": x = x + 1j * np.cos(x)
    return x > 0 if dtype == "?" else x.astype(np.int64 if dtype[0] in "ui" else dtype).astype(dtype)
def digest(x):
    if isinstance(x, (list, tuple)): return [digest(y) for y in x]
    if not isinstance(x, np.ndarray): return repr(x)
    if x.dtype.names: return [digest(x[name]) for name in x.dtype.names]
    strides = [s for n, s in zip(x.shape, x.strides) if n > 1 and x.size]
    bits = np.frombuffer(np.where(x != x, x.dtype.type(0), x).tobytes(), np.uint8).astype(np.int64)
    return x.dtype.name, x.shape, strides, x.flags.writeable, int((x != x).sum()), int((bits * (np.arange(bits.size) * 7919 % 10007 + 1)).sum())
def blend(p, q): return p + q * 2
def poke(p):
    p[...] = p[::-1]
    return 1
def other(p):
    for _ in range(3): p = p + p
    return p
class Box: pass
rng, log, box, table = np.random.default_rng(1), [], Box(), {}
np.random.seed(2)
`

// arrayGrammar gives forms by shape: V has n elements, W has k, M is n × k, Q is k × k and T is 3 × n × k.
// B is a mask for V, I holds positions in V, S is a scalar and X is anything. Where nesting runs out, one of the first three is taken.
var arrayGrammar = map[string]string{
	"dtype": "'f8'|'f8'|'f8'|'f8'|'f8'|'f8'|'f8'|'f8'|'f4'|'f4'|'i8'|'i8'|'i4'|'u1'|'i2'|'?'|'u8'|'c16'|'c16'|'c8'",
	"to":    "np.float32|float|int|np.uint8|'i2'|bool|complex|a.dtype",
	"op":    "+|+|+|-|-|*|*|*|/|/|//|%|&|^",
	"cmp":   "<|<=|==|!=|>|>=",
	"each":  "-|abs|np.sqrt|np.exp|np.tanh|np.floor|np.square|np.sign|np.conj|np.real|np.copy|np.array|np.asarray|np.flip|np.round|np.zeros_like|np.ones_like|np.ascontiguousarray|other",
	"both":  "np.maximum|np.minimum|np.add|np.hypot|np.logical_or|np.fmax|blend|blend",
	"fold":  "sum|sum|sum|sum|max|min|mean|var|std|any|all|prod",
	"arg":   "argmax|argmin",
	"mode":  "'constant'|'edge'|'wrap'|'reflect'",
	"N":     "2|0.5|i|3|-1|1.5|(i-4)|(i*0.25)|np.float32(1.1)|np.int8(3)|True|1j|np.nan|-0.0|300",
	"S": "$N|s|a[i]|$V.$fold()|$M.$fold()|np.sum($T)|$V.$arg()|$M.$arg()|($V @ $V)|np.dot($W, $W)|np.linalg.norm($V)|np.linalg.norm($M)|np.trace($Q)|$V[i%n]|$M[-1, i%k]|np.count_nonzero($M)|np.ptp($V)|np.linalg.det($Q)|$V[$B].sum()|np.allclose($V, $V)|np.array_equal($M, $M)|np.vdot($V, $V)|np.linalg.norm($V, 1)|np.searchsorted(ladder, $V[0].real)|rng.normal(1, i+1)|rng.integers(i+1)|np.random.rand()|np.random.randint(-3, 9)|poke(a[:n])|sum($W)|$V.std(ddof=1)|np.median($V)|np.median($M)|rng.binomial(i, 0.3)|np.random.poisson(i*2.5)|rng.gamma(i*0.3+0.2)|np.random.beta(0.5, i+1)|rng.choice(n)|np.random.choice(n)|$V[:1].item()|np.interp(0.3*i, ladder, ladder**2)|np.round($V[0], 2)|np.einsum('ij,ij', $M, $M)|" +
		"np.average($V, weights=$V)|np.einsum('ii', $Q)|np.tensordot($M, $M)|np.where($S > 0, $S, 1)|np.array($S)|np.random.choice($V)|rng.choice(n, p=np.arange(n)/(n*(n-1)/2))|$V.sum(dtype=float)|np.hypot(*$V[:2])",
	"V": "x|a[i:i+n]|b[:n]|y|y|x|a[:2*n:2]|b[:n][::-1]|m[:n, i%5]|($V $op $V)|($V $op $V)|($V $op $S)|($S $op $V)|$each($V)|$both($V, $V)|($V ** $N)|($V ** $V)|$V.astype($to)|$V.copy()|($M @ $W)|$M.$fold(axis=1)|$M.$arg(1)|$T.$fold(axis=(0, 2))|" +
		"np.where($B, $V, $S)|np.clip($V, -3, $N)|np.roll($V, i-7)|np.roll($V, 1)|np.cumsum($V)|np.maximum.accumulate($V)|$V[$I]|$M[$I, i%k]|$M[np.arange(n), $I%k]|np.take($M, $I)|np.arange(i, i+n)|np.zeros(n)|np.full(n, $N)|np.ones(n, dtype=$to)|" +
		"np.concatenate(($V[1:], $V[:1]))|np.append($V[:-1], $S)|np.linalg.norm($M, axis=1)|np.add.reduce($M, axis=1)|np.searchsorted(ladder, $V.real)|np.split(np.hstack([$V, $V]), 2)[1]|np.diff(np.pad($V, (1, 0), $mode))|rng.random(n)|np.random.randn(n)|rng.integers(2, 99, size=n)|np.einsum('ij,j->i', $M, $W)|np.sort($V)|np.fft.fft($V)|np.fft.ifft($V)|np.interp($V, ladder, ladder**2)|np.bincount($I%n, minlength=n)|np.bincount($I%n, $V, n)|$V.round(1)|sum(z for z in ($V, $V))|sum([$V, $N])|rng.choice(9, n)|np.random.binomial(40, 0.6, n)|np.random.randint(i+1, size=n)|$V[None].squeeze()|" +
		"np.linspace(0, i, n)|np.arange(0.5, n/2+0.3, 0.5)|np.nan_to_num($V)|np.r_[$V[1:], 1]|np.kron($V, [2])|np.einsum('ij,ij->i', $M, $M)|rng.permutation($V)|rng.normal($V, 2)|np.random.choice(n, n, replace=False)|np.divide($V, $V, out=np.ones(n), where=$B)|" +
		"np.gradient($V, 0.3)|np.convolve($V, $V[:2], 'same')|np.select([$B, $B], [$V, $N], $V)|np.polyval($W, $V)|np.delete(np.append($V, 1), i%n)|$M[range(n), $I%k]|np.fft.irfft($V, n)|np.nansum($M, axis=1)|" +
		"np.take_along_axis($M, $M.argmax(1, keepdims=True), 1)[:, 0]|np.digitize($V.real, ladder)|records['u'][:n]|box.v",
	"W": "w|b[3:3+k]|m[i, :k]|($W $op $W)|($W $op $S)|$each($W)|($V @ $M)|($M.T @ $V)|$M.$fold(axis=0)|np.$fold($T, (0, 1))|$M.$arg(axis=0)|$M[i%n]|np.linalg.solve($Q, $W)|np.diag($Q)|$Q.dot($W)|rng.uniform(-1, 2, k)|np.random.exponential(2.0, size=k)|np.median($M, axis=0)|np.average($M, 0, $V)",
	"M": "p|m[:n, :k]|f[i:i+n, 1:1+k]|p|q|m[:2*n:2, :k][:, ::-1]|t[1, :n, :k]|($M $op $M)|($M $op $M)|($M $op $W)|($V[:, None] $op $M)|($V[:, None] $op $W[None])|($M $op $S)|$each($M)|$both($M, $W)|$M.astype($to)|$M.copy()|($M @ $Q)|($M @ $Q.T)|np.outer($V, $W)|np.subtract.outer($V, $W)|" +
		"$T.$fold(axis=0)|($M - $M.$fold(axis=1, keepdims=True))|($M * $M.$fold(0, keepdims=True))|np.where($M > 0, $M, $W)|np.roll($M, (i-3, 1), axis=(0, 1))|np.roll($M, 2)|np.roll($M, -1, 1)|$M.cumsum(axis=0)|np.cumprod($M, 1)|$M[$I]|$M[:, $I[:1].repeat(k)%k]|$M.ravel().reshape(n, -1)|$M.T.flatten().reshape((k, n)).T|" +
		"np.vstack([$W, $M[1:]])|np.column_stack(($V, $M[:, 1:]))|np.tile($W, (n, 1))|np.triu($M, 1)|np.tril($M)|np.eye(n, k)|np.zeros((n, k))|np.pad($M, 1, mode=$mode)[2:, :-2]|np.broadcast_to($W, (n, k))|np.full_like($M, 2)|rng.normal(size=(n, k))|np.sort($M, axis=1)|np.fft.fft($M, axis=0)|np.fft.ifft2($M)|np.sort($M, 0)|$M.argsort(0)|np.random.normal(1, 2, (n, k))|$M[np.ix_($I, np.arange(k))]|" +
		"np.c_[$V, $M[:, 1:]]|np.block([[$M[:1]], [$M[1:]]])|np.rot90($M.T)|np.einsum('i,j', $V, $W)|np.tensordot($T, $T[:, 0, 0], (0, 0))",
	"Q": "r|m[i:i+k, :k]|f[:k, :k]|($M.T @ $M)|($Q @ $Q)|($Q + np.eye(k) * 50)|np.diag($W)|np.linalg.inv($Q)|np.linalg.cholesky(np.eye(k) * 3 + 1)|np.einsum('ji,jk->ik', $M, $M)|$Q.T",
	"T": "t[:, :n, :k]|t[::-1, i:i+n, :k]|u[:, :n, :k]|($T $op $M)|($T $op $T)|($T $op $W)|$each($T)|np.stack([$M, $M, $M])|np.array([$M, $M, $M])|($T @ $Q)|np.cumsum($T, axis=1)|np.stack(($M, $M, $M), axis=2).transpose(2, 0, 1)|$T[[2, 0, 1]]|$T[..., ::-1]|$T[:, $I]",
	"B": "(x $cmp 0)|(a[i:i+n] > 0)|(b[:n] $cmp y)|($V $cmp $S)|(~$B)|($B & $B)|np.isclose($V, $V)",
	"I": "picks[:n]%n|picks[i:i+n]%n-1|np.arange(n)[::-1]|(picks[:n]%n).astype(np.int32)|$M.argmax(axis=1)%n|np.argsort($V)",
	"X": "$V|$M|$S|$S|$S|$V|$M|$W|$Q|$T|$V[$B]|$M[$B]|$M[$M > 0]|np.nonzero($B)|np.flatnonzero($M)|$T.$fold(axis=(1, 2))|$T.$fold(axis=-1)|$T.$arg(axis=1)|$T[0, :, $I%k]|($T @ $W)|($V @ $T)|np.einsum('aij,aik->ajk', $T, $T)|np.cross($T[:, 0].T, a[:3])|np.cross(a[i:i+3], b[:3])|" +
		"np.array([[$S, 0], [1.5, $S]])|$V[i:]|($V[:i] * 2).sum()|$V[[0, -1, i%n]]|a[picks[:3]*i*9]|$V.imag|np.repeat($M, 2, axis=0)|np.expand_dims($V, 1)|np.swapaxes($T, 0, 2)|np.diff($M, axis=0)|np.diff($V, 2)|($V, [$M])|(x is y)|np.bincount($I%n)|np.fft.rfft($V.real)|np.fft.irfft($V)|np.argwhere($M > 0)|np.nonzero($M)|np.atleast_2d($V)",
	"aug": "+=|+=|-=|*=|/=",
	"statement": "log.append($X)|log.append($X)|log.append($X)|log.append($X)|log.append($X)|log.append($X)|x = $V|x = $V|y = $V|x, y = y, $V|y = x|w = $W|p = $M|p, q = $M, p|r = $Q|s = $S|x $aug $V|x $aug $S|p $aug $W|p $aug $M|w $aug $W|" +
		"x[:] = $V|x[1:] $aug x[:-1]|x[:-1] = $V[1:]|x[i%n] = $S|x[::-1] = x|a[i:i+n] = $V|a[1:1+n] $aug a[:n]|b[:2*n:2] = b[1:2*n:2] * 2|m[:n, :k] = $M|m[:n, 0] = m[:n, 1] + $V|f[i, :k] $aug $W|p[i%n] = $W|p[:, 0] = $S|r[...] = r.T|t[:, :n, :k] = $M|" +
		"x[$B] = $S|x[$B] $aug 2|a[$I] = $V|x[$I] $aug $V|p[$I] = $W|p[$B] = 0|p[p > 1] = $N|p[[0, -1]] = p[[-1, 0]]|np.add.at(x, $I, $V)|np.maximum.at(p, $I, $W)|np.multiply($V, $S, out=x)|x.fill($N)|np.copyto(p, $W)|np.fill_diagonal(r, 2)|rng.shuffle(x)|np.clip($V, -9, 9, out=x)|np.add(x[::-1], 1, out=x, where=$B)|" +
		"z = $V; x[0] = 1; log.append(z)|z = $V; poke(x); log.append(z + 1)|z = $M; v = z[0]; z += 1; log.append(v)|z = $V; log.append(z); z[0] = 3|z = $V; log.append(z * z + z)|x = $V if i%3 else $V|x = x.astype($to) if i == 9 else x|z = $V; log.append((z + 1)[i//12*n])|" +
		"z = $V + 0; log.append(list(map(other, [y]))); log.append(z)|for j in range(n): x[j] = $V[j]|for row in $M: w = w + row|grown = np.append(grown, $S)|" +
		"box.v = $V|box.v, x = $V, box.v|z = box.v; box.v = z[::-1] + $S; log.append(z)|table[i%2] = $M; log.append(table.get(1))|box.m = $M; log.append(digest(box.m))|x.sort()|records['u'][:n] $aug $V|records['v'][i:i+n, :k] = $M",
}

// arrayHazards are statements that show one mistake each, which random ones seldom do. Programs take them in turn.
var arrayHazards = []string{
	"wave[1:41] $aug wave[:40]",                                                     // an operand overlaps the destination
	"shifted[:40] = wave[:40] + i",                                                  // as another array
	"wave[60-4*i:100-4*i] = wave[:40] + i",                                          // or only in later turns
	"wave[picks[:40]] = wave[i:i+40]",                                               // or in a scatter
	"z = wave[:40] * $N; wave[i] = turn; log.append(z)",                             // a write precedes a result that was put off
	"log.append(wave[i:i+11].sum())",                                                // the order of a sum in registers
	"log.append(wave[i:i+300].reshape(3, 4, 25).sum((1, 2)))",                       // and over several axes
	"log.append(($V.real.astype('f4') * (i*0.1), $B.astype('i1') + i))",             // Python's numbers give only their kind
	"z = f[i:i+20, 1:4] * $N; s = s if turn%13 < 12 else len(log); log.append(z)",   // a guard fails before a result is computed
	"z = [w, frozen, r.diagonal()][(i == 7) + 2*(i == 9)]; z[0] = i; log.append(z)", // an array cannot be written
	"log.append(wave[picks[:30] + i*35])",                                           // an index is out of range
	"log.append((f[i:i+3, :4].astype(complex), f[i:i+7, :4].cumsum(0)))",            // a kept array has its layout
	"box.v = wave[i:i+300].cumsum(); z = box.v; box.v = x + 0; log.append(z[:9])",   // and keeps its memory
}

var arraySymbol = regexp.MustCompile(`\$[a-zA-Z]+`)

func expandArrays(r *rand.Rand, form string, depth int) string {
	return arraySymbol.ReplaceAllStringFunc(form, func(symbol string) string {
		forms := strings.Split(arrayGrammar[symbol[1:]], "|")
		if depth <= 0 && len(symbol) == 2 {
			forms = forms[:3]
		}
		text := expandArrays(r, forms[r.IntN(len(forms))], depth-1-r.IntN(2))
		if len(symbol) == 2 || strings.HasPrefix(text, "-") && len(text) > 1 {
			return "(" + text + ")"
		}
		return text
	})
}

// randomArrayLoop returns a program whose statements all work in its first turn. Later ones may raise.
func randomArrayLoop(t *testing.T, seed uint64, turns int) string {
	r := rand.New(rand.NewPCG(seed, 1))
	n, k := []int{2, 3, 4, 5, 9, 17, 40, 150}[r.IntN(8)], []int{1, 2, 3, 3, 4, 8, 11}[r.IntN(7)]
	setup := expandArrays(r, "a, b, m, t = ramp(400, $dtype), ramp(400, $dtype), ramp((400, 12), $dtype), ramp((3, 180, 12), $dtype)\n"+
		"f, u, ladder, picks = ramp((12, 200), $dtype).T, ramp((12, 3, 160), $dtype).transpose(1, 2, 0), np.arange(-40.0, 40, 3), np.arange(400) ** 2 % 101\n"+
		"wave, frozen = ramp(400, 'f8'), ramp(9, 'f8')\nshifted, frozen.flags.writeable = wave[1:], False\n"+
		"records = np.ones(170, [('t', 'u1'), ('u', $dtype), ('v', $dtype, 12)])\n", 0)
	fresh := "x, y, w, p, q, r = a[5:5+n].copy(), b[:n] * 1, b[:k].copy(), m[:n, :k].copy(), f[:n, :k] * 1, m[3:3+k, :k].copy(); box.v = x + 1"
	start := []string{fmt.Sprintf("n, k, s, grown = %d, %d, 0.5, np.zeros(0)", n, k), fresh}
	body := []string{"i = turn % 13"}
	if seed%3 == 0 {
		body = append(body, fmt.Sprintf("if turn %% 4 == 3: n, k = %d + turn %% 3, %d - turn %% 8 // 4; %s", n-r.IntN(2), k+1, fresh))
	}
	write := func(turns int, body []string) string {
		lines := append(append([]string{}, start...), fmt.Sprintf("for turn in range(%d):\n    ", turns)+strings.Join(body, "\n    "), "log.append((x, y, w, p, q, r, s, grown))")
		text := strings.Join(lines, "\n")
		if seed%4 != 1 {
			text = "def main():\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\nmain()"
		}
		return arrayPrelude + setup + text + "\n"
	}
	form := arrayHazards[seed%uint64(len(arrayHazards))]
	for tries, wanted := 0, len(body)+2+r.IntN(4); len(body) < wanted && tries < 20; tries++ {
		statement := expandArrays(r, form, 2+r.IntN(3))
		if output(t, write(2, append(body[:len(body):len(body)], statement)), Config{JIT: JITOff}) == "" {
			body = append(body, "try:\n        "+statement+"\n    except Exception as e: log.append(str(e))")
			form = "$statement"
		}
	}
	return write(turns, body)
}

// runArrayLoop returns the digests of what a program leaves, and what the tracer did before those were taken.
func runArrayLoop(t *testing.T, source string, config Config) (digests string, stats tracer.Stats) {
	var out strings.Builder
	config.Stdout = &out
	s := NewSession(config)
	defer s.Close()
	for _, text := range []string{source, "for entry in log + [a, b, m, t, f, records, wave, box.v, rng.random()]: print(digest(entry))"} {
		stats = s.JITStats()
		program, err := Compile("t.py", text)
		if err == nil {
			_, err = s.Run(t.Context(), program)
		}
		if err != nil {
			t.Fatalf("%v with --jit %v in\n%s", err, config.JIT, strings.TrimPrefix(source, arrayPrelude))
		}
	}
	return out.String(), stats
}

func TestRandomArrayLoops(t *testing.T) {
	native, failures, runs, interpreted, calling := cpu.Active, 0, 0, 0, 0
	defer func() { cpu.Active = native }()
	for seed := *firstSeed; seed < *firstSeed+*arrayLoopCount && failures < 6; seed++ {
		mode, turns := JITForce, 30
		if seed%5 == 3 { // forcing makes a bridge of nearly every guard that fails, so the interpreter seldom takes over
			mode, turns = JITOn, tracer.DefaultThreshold+40
		}
		cpu.Active = native
		source := randomArrayLoop(t, seed, turns)
		want, _ := runArrayLoop(t, source, Config{JIT: JITOff})
		for _, level := range []cpu.Level{native, cpu.Portable} {
			cpu.Active = level
			got, stats := runArrayLoop(t, source, Config{JIT: mode, DropVariables: seed%2 == 0, Recycler: &core.Recycler{Scrub: true}})
			if runs++; compiledTurns(stats) < 15 {
				interpreted++
			} else if stats.Calls > 2*strings.Count(source, "log.append")*turns {
				calling++
				t.Logf("seed %d on %v: %+v", seed, level, stats)
			}
			if got != want {
				got, want := firstDifference(got, want)
				t.Errorf("seed %d on %v:\n%s\n got: %q\nwant: %q", seed, level, strings.TrimPrefix(source, arrayPrelude), got, want)
				failures++
				break
			}
		}
	}
	// A few programs raise in most of their turns, or use what traces leave to the runtime.
	if interpreted > runs/5 || calling > runs/5 {
		t.Errorf("of %d runs, %d were mostly interpreted and %d made many calls", runs, interpreted, calling)
	}
}

// Each family of operation runs without residual calls, on tiny, constant and changing shapes.
func TestArrayLoopsNeedNoCalls(t *testing.T) {
	const setup = "total, rng, m, x = 0, np.random.default_rng(1), np.sin(np.arange(400.0)).reshape(20, 20) + 9 * np.eye(20), np.ones(20)\n" +
		"def soft(v): return np.exp(v - v.max(axis=-1, keepdims=True))\nclass Box: pass\nbox, points = Box(), np.ones(20, [('at', float, 2), ('speed', float)])"
	for _, body := range []string{
		"x = soft(m[i % 20] * x) / 2; total += x.sum()",
		"total += (m[:i % 19 + 1, 2:] * x[2:]).mean(axis=0).argmax()",
		"x[1:] -= 0.1 * x[:-1]; x[x < 0.1] = 1; total += np.cumsum(x)[-1]",
		"total += m[x > m[i % 20]].sum() + m[[i % 20, 3], ::-2].std()",
		"np.add.at(x, np.argsort(m[i % 20])[:5], 1e-3); total += np.median(x)",
		"z = m[:4, :4] * 1j; total += np.trace(z @ z.conj().T).real + (m @ m[i % 20]) @ x[::-1]",
		"total += np.linalg.solve(m[:3, :3], np.cross(x[:3], [i, 1, 2])).sum() + np.linalg.det(m)",
		"total += np.einsum('ij,kj->ik', m[:5], m[5:9]).max() + abs(np.fft.rfft(x * i)).sum()",
		"total += np.roll(np.pad(np.concatenate((x, m[i % 20])), 2, 'edge'), i % 7).astype(np.float32)[3]",
		"total += rng.normal(0, 2, size=(3, 4)).sum() + rng.binomial(9, 0.5) + np.where(rng.random(20) < 0.5, x, 0).sum()",
		"total += np.average(m, 0, x).sum() + np.linspace(0, i + 1, 9)[3] + np.arange(0, 1, 0.1).sum() + np.r_[x, 1][i % 21] + np.nan_to_num(x).sum()",
		"total += np.block([[m, m]]).sum() + np.kron(x, [1, i]).sum() + np.tensordot(m, np.rot90(m)) + np.einsum('ii,ij->', m, m) + np.linalg.norm(x * 1j)",
		"total += np.argwhere(m > 0.5).sum() + np.unravel_index(m[:i % 19 + 1].argmax(), np.shape(m))[1] + np.where(i % 2, 1, 2) + np.hypot(*x[:2])",
		"rng.shuffle(x); total += rng.choice(x, 3, replace=False).sum() + rng.choice(20, p=x / 20) + rng.normal(x, 2).sum() + rng.permutation(9)[0]",
		"total += np.divide(1, m, out=np.zeros_like(m), where=m > 0).sum() + np.array([i, 1], ndmin=2).T[0, 0] + np.isclose(total * 1.0, 0)",
		"total += np.gradient(m, 0.5)[1][3, i % 20] + np.convolve(x, m[i % 20], 'same').sum() + np.correlate(x, x[:3])[0] + np.polyval(x[:3], m).max()",
		"total += np.select([m > 1, m < 0], [m, 2], -1).sum() + np.take(m, [i % 20, 1], 1).sum() + np.delete(x, i % 20).sum() + m[range(20), m.argmax(1)].sum()",
		"total += np.nanmean(m) + np.nanmax(m, 0)[1] + sum(x) + max(m[i % 20]) + m.T[m > 0].sum() + np.meshgrid(x, x)[0].item(1, 2) + sum(x[:3].tolist())",
		"total += np.fft.irfft2(np.fft.rfft2(m)).sum() + abs(np.fft.fftshift(np.fft.fft(x, 32)))[16] + np.lib.stride_tricks.sliding_window_view(x, 3).sum()",
		"points['at'] += points['speed'][:, None]; points['speed'] = x; total += points['at'][i % 20, 1]",
		"box.small = x[:3] + i; box.row = m[i % 20] * 2; total += box.small[0] + box.row[1]",
	} {
		staysCompiled(t, setup, body)
	}
}

func TestEndlessArrayLoopsYield(t *testing.T) {
	for _, body := range []string{"a = np.sin(a)", "a += a.sum(axis=0) * 0", "a = a @ np.eye(100)"} {
		program, _ := Compile("t.py", "import numpy as np\na = np.ones((100, 100))\nwhile True: "+body)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(100*time.Millisecond, func() {
			runtime.GC() // which cannot end while native code holds on
			cancel()
		})
		s := NewSession(Config{JIT: JITForce})
		if _, err := s.Run(ctx, program); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", body, err)
		}
		s.Close()
	}
}
