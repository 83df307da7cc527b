//go:build unix

package sweep

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/script"
)

// once is a target that runs one script, and hands its error to check.
func once(src string, patience time.Duration, limit script.Option, check func(err error)) target {
	return target{
		name: src, patience: patience,
		slots: func() []slot { return nil },
		spell: func([]arg) string { return src },
		call: func(w *worker, _ []arg) error {
			_, err := script.Eval(w.ctx, "import math\n"+withHelpers(src)+"\n0", nil, limit, script.WithOutput(heapProbe{}))
			if e, ok := errors.AsType[*script.Error](err); ok && e.Type == "SystemError" {
				panic(bug{e.Message, e.Traceback()})
			}
			check(err)
			return err
		},
	}
}

// A heapProbe notes how much is alive when a script prints.
type heapProbe struct{}

var probed int

func (heapProbe) Write(p []byte) (int, error) {
	probed = liveHeap()
	return len(p), nil
}

func liveHeap() int {
	runtime.GC()
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	return int(heap[0].Value.Uint64())
}

// hoards are values to keep without end. The variable kept is the one before.
var hoards = lines(`
[kept]¦(kept, i + 0.5)¦{1: kept}¦{i}¦{}¦[]¦set()¦slice(kept)¦ValueError(kept)¦(lambda k: lambda: k)(kept)¦(v for v in [kept])¦map(abs, [kept])¦filter(None, [kept])¦zip([kept])¦iter([kept])¦reversed([kept])¦[kept].append¦{1: kept}.items()
str(i) * 50¦f'{i:99}'¦'%99d' % i¦s[1:] + 'a'¦s.upper()¦s.split('a')¦s.encode()¦bytes(999)¦hex(i)¦range(i)¦i * 1j¦s.partition('a')¦s.upper()[:9]¦dict.fromkeys(range(9))¦list(s)¦np.str_(s.upper())
np.zeros(2)¦np.zeros(16)¦np.zeros(300)¦a[1:]¦a + 1¦a.reshape((1,) * 63 + (-1,))¦a[0] + 1¦np.array(1.)¦a.tolist()¦a.tobytes()¦a.shape¦repr(a)¦np.array2string(a)¦a.flat¦np.nditer(a)¦np.broadcast(a, a)¦np.split(a, 9)¦np.poly1d(a)
np.dtype('U%d' % i)¦np.dtype([(s + str(i), 'i4')])¦np.dtype('i4,' * (99 + i))¦np.zeros(1, 'i4,V999')[0]¦np.vectorize(abs)¦np.busdaycalendar(holidays=np.arange(999).astype('M8[D]'))¦np.get_printoptions()¦np.ndindex((1,) * 64)
np.array([kept, 1], object, ndmax=1)¦np.array([s.upper()], object)¦np.array([s], 'T') + 'a'¦np.array([s], object) * 2¦a.astype(object)¦a.astype('T')¦np.strings.upper(np.array(s, 'T'))¦np.array([(1, [s.upper()])], 'i1,O')¦np.char.split(s, 'b')¦np.dtype('f8', metadata={1: s.upper()})¦np.dtypes.StringDType(na_object=s + str(i))¦np.frompyfunc([s.upper()].count, 1, 1)
np.random.default_rng(i)¦np.random.RandomState(i)¦np.random.MT19937(i)¦np.random.SeedSequence(i, pool_size=99)¦g.get_state()¦g.bytes(999)¦np.random.Philox(i).state`)

func TestHoardsMeetTheMemoryLimit(t *testing.T) {
	const limit, slack = 1 << 20, 10
	var all []target
	for _, value := range hoards {
		keep := "all.append(" + value + ")"
		if strings.Contains(value, "kept") {
			keep = "kept = " + value
		}
		src := "a, s, g, all, kept = np.arange(99.), 'ab' * 500, np.random.RandomState(1), [], None\n" +
			"spare = (lambda: [s * 200])()\ndef hoard():\n global kept\n for i in range(10**9): " + keep + "\ntry: hoard()\nexcept MemoryError: spare.clear(); print()"
		hoard := once(src, 3*time.Second, script.WithMemoryLimit(limit), func(error) {})
		call := hoard.call
		hoard.spell = func([]arg) string { return keep }
		hoard.call = func(w *worker, args []arg) error {
			before := liveHeap()
			probed = 0
			if err := call(w, args); probed == 0 || probed-before > slack*limit {
				panic(bug{cause: fmt.Sprintf("it held %d times its limit, and ended with %v", (probed-before)/limit, err)})
			}
			return nil
		}
		all = append(all, hoard)
	}
	sweep(t, all)
}

// Each of these fits in memory, and takes long. M is a large matrix, v a long vector, and s a long string.
var longWork = lines(`
M @ M @ M @ M @ M @ M¦M.astype(int) @ M.astype(int)¦M.astype('f2') @ M.astype('f2')¦(M > 9) @ (M > 9)¦np.linalg.svd(M)¦np.linalg.svd(M * 1j)¦np.linalg.svdvals(M)¦np.linalg.eig(M)¦np.linalg.eigvals(M + 1j)¦np.linalg.eigh(M)¦np.linalg.eigvalsh(M * 1j)
np.linalg.lstsq(M, M)¦np.linalg.pinv(M)¦np.linalg.qr(M)¦np.linalg.inv(M)¦np.linalg.matrix_power(M, 2**62)¦np.roots(v[:1200])¦np.poly(v)¦np.polyfit(v[:1200], v[:1200], 1100)¦np.polyval(v, v)¦np.polydiv(v, v[:500000])¦np.poly1d(v[:9]) ** 10**6¦np.polyder(v, 10**6)¦np.polyint(v[:9], 10**5)
np.convolve(v, v)¦np.correlate(v * 1j, v, 'full')¦np.convolve(v > 0, v > 0)¦np.einsum('ij,kl,jk,li,ik,jl', M, M, M, M, M, M)¦np.diff(v, 10**6)¦np.add.reduceat(v, np.arange(10**6) % 2 * 999999)¦np.pad(v[:2], 4 * 10**6, 'reflect')¦np.pad(M, 1, lambda *a: M @ M)
np.sort(np.strings.add(s[:99], v[:10**5].astype('U9')))¦np.isin(v[:10**5].astype(str), v[:10**5].astype(str))¦np.unique(M, axis=0)¦np.lexsort(np.broadcast_to(v, (999, len(v))))¦np.partition(v, np.arange(10**6))¦np.quantile(v, v)¦np.histogram(v, 'stone')¦np.searchsorted(np.full(9, s[:10**6]), np.broadcast_to(s[:10**6], 10**6))
np.median(np.lib.stride_tricks.sliding_window_view(v, 10**5), axis=1)¦np.broadcast_to(s, 10**6) == np.array(s)¦np.strings.count(np.broadcast_to(s, 10**6), 'b')¦np.strings.find(s, s[:10**6] + 'b')¦np.strings.strip(s, 'b' * 10**6 + 'a')¦np.strings.str_len(np.broadcast_to(np.array('', 'U4000000'), 10**6))¦np.broadcast_to(np.array('0' * 10**6), 10**6).astype(float)
np.array2string(v, threshold=10**9)¦np.array2string(v, threshold=10**9, max_line_width=10**9)¦v.astype('U24').astype(float)¦np.busday_offset('2020-01-01', v * 10**9 // 1, holidays=np.arange(10**6).astype('M8[D]'))¦np.fft.fft(v, 1000003)¦np.fft.fft(np.broadcast_to(v, (999, len(v))), out=np.lib.stride_tricks.as_strided(v * 1j, (999, len(v)), (0, 16)))
g.multivariate_normal(v[:1200], M)¦g.choice(10**6, 10**6 - 1, False, v / v.sum())¦g.multivariate_hypergeometric(np.full(10**6, 999), 10**8, size=9)¦g.zipf(1 + 1e-15, 10**6)¦np.random.zipf(1 + 1e-15)¦np.random.hypergeometric(10**9, 10**9, 10, 10**7)¦g.bit_generator.spawn(10**5)¦np.random.SeedSequence(1, pool_size=10**6)¦np.random.SeedSequence(np.arange(10**6), pool_size=9999)¦np.random.MT19937(1).jumped(2**62)
s.strip('b' * 10**6 + 'a')¦(s[:10**6] + 'b' + s[:10**6]) in s¦s.rfind('b' + s[:10**6])¦s.replace('', 'b')¦s.title().swapcase()¦s.rsplit('a')¦s.startswith((s + 'b',) * 10**6)¦sorted([s, s[:-1] + 'b'] * 10**6)¦set([s] * 10**6)¦[s] * 10**6 == [s[:-1] + 'a'] * 10**6¦[s[i] for i in range(10**6)]¦('é' * 10**6)[::-1]¦int('0' * 10**7)¦float('1' * 10**7)¦('%s' * 10**6) % (('',) * 10**6)¦('{0}' * 10**6).format('')¦np.dtype('i4,' * 10**6)¦np.einsum('a' * 10**7, v)
(o := M.astype(object)) @ o¦np.sort(v.astype(object))¦np.unique(v.astype('T'))¦np.isin(o := v.astype(object), o)¦np.broadcast_to(np.array(s, 'T'), 10**6) < s + 'b'¦np.sort(np.array([s, s[:-1] + 'a'] * 10**5, 'T'))¦np.strings.count(np.broadcast_to(np.array(s, 'T'), 10**6), 'b')¦np.broadcast_to(np.array(s, 'T'), 10**6).max()¦np.broadcast_to(np.array('0' * 10**6, 'T'), 10**6).astype(float)¦np.array(nest(1, 60, 2), object)¦np.full(10**5, 3, object).prod()
sum([[1] * 999] * 10**4, [])¦sum(range(2**62))¦math.fsum(range(2**62))¦math.comb(2**62, 2**61)¦math.factorial(2**62)¦pow(3, 2**62, 7)¦1 ** 2**62¦round(1, -2**62)¦round(1.5, 2**62)¦0.5 in range(2**62)¦{i << 40: 1 for i in range(10**6)}¦hash(nest(1, 60, 2, tuple))¦nest(1, 60, 2) == nest(1, 60, 2)¦isinstance(1, nest(str, 60, 2, tuple))¦nest(1, 60, 3, lambda v: slice(*v)) == nest(1, 60, 3, lambda v: slice(*v))¦np.testing.assert_equal(nest(1, 60, 2), nest(1, 60, 2))¦np.dtype(nest('i4', 60, 2, lambda v: list(zip('ab', v))))`)

func TestLongWorkStops(t *testing.T) {
	inputs := map[string]string{"M": "g.random((1200, 1200))", "v": "g.random(10**6)", "s": "'a' * 4 * 10**6"}
	var all []target
	for _, work := range longWork {
		src := "g = np.random.default_rng(1)\n"
		words := strings.FieldsFunc(work, func(c rune) bool { return strings.ContainsRune(" ()[],.", c) })
		for name, value := range inputs {
			if slices.Contains(words, name) {
				src += name + " = " + value + "\n"
			}
		}
		long := once(src+"while True: r = "+work, time.Duration(*calls)*5*time.Millisecond, script.WithMemoryLimit(heapLimit/2), func(error) {})
		long.name, long.spell = work, func([]arg) string { return work }
		all = append(all, long)
	}
	sweep(t, all)
}
