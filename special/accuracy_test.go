package special_test

import (
	"flag"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/special"
)

var reference = flag.String("reference", "testdata/reference.txt", "the output of testdata/reference.py")

type function func(x, y *np.Array) *np.Array

func unary(f func(any, ...np.Option) *np.Array) function {
	return func(x, _ *np.Array) *np.Array { return f(x) }
}

func binary(f func(any, any, ...np.Option) *np.Array) function {
	return func(x, y *np.Array) *np.Array { return f(x, y) }
}

var functions = map[string]function{
	"erf": unary(special.Erf), "erfc": unary(special.Erfc), "erfinv": unary(special.Erfinv),
	"ndtr": unary(special.Ndtr), "ndtri": unary(special.Ndtri), "log_ndtr": unary(special.LogNdtr),
	"gamma": unary(special.Gamma), "gammaln": unary(special.GammaLn), "psi": unary(special.Digamma),
	"beta": binary(special.Beta), "betaln": binary(special.BetaLn), "comb": binary(special.Comb),
	"factorial": unary(special.Factorial), "expit": unary(special.Expit), "logit": unary(special.Logit),
	"xlogy": binary(special.XLogY), "xlog1py": binary(special.XLog1pY),
}

// A sample holds arguments, and the exact results as sums of two floats.
type sample struct{ x, y, high, low []float64 }

func readSamples(t *testing.T) map[string]sample {
	text, err := os.ReadFile(*reference)
	if err != nil {
		t.Fatal(err)
	}
	samples := map[string]sample{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		number := func(i int) float64 {
			x, err := strconv.ParseFloat(fields[i], 64)
			if err != nil {
				t.Fatal(err)
			}
			return x
		}
		key, n := fields[0]+fields[1], len(fields)
		s := samples[key]
		samples[key] = sample{append(s.x, number(2)), append(s.y, number(n-3)), append(s.high, number(n-2)), append(s.low, number(n-1))}
	}
	return samples
}

// worstError returns the greatest error of f in units of the last place, and its index.
func (s sample) worstError(f function, dt dtype.DType) (worst float64, at int) {
	result := f(np.Wrap(s.x).AsType(dt), np.Wrap(s.y).AsType(dt))
	info := dtype.FInfo(result.DType())
	for i, got := range np.Values[float64](result) {
		if math.IsInf(got, 0) && math.Abs(s.high[i]) > info.Max || got == 0 && s.high[i] == 0 {
			continue
		}
		_, exponent := math.Frexp(s.high[i])
		ulps := math.Abs(got-s.high[i]-s.low[i]) / max(math.Ldexp(info.EpsNeg, exponent), info.SmallestSubnormal)
		if math.IsNaN(ulps) {
			return math.Inf(1), i
		}
		if ulps > worst {
			worst, at = ulps, i
		}
	}
	return worst, at
}

func TestAccuracy(t *testing.T) {
	samples := readSamples(t)
	for name, f := range functions {
		var errors []float64
		for _, dt := range []dtype.DType{dtype.Float32, dtype.Float64} {
			s := samples[name+strconv.Itoa(8*dt.ItemSize())]
			worst, at := s.worstError(f, dt)
			if errors = append(errors, worst); worst > 4 || len(s.x) == 0 {
				t.Errorf("%s of %v (%v, %v) is %.2f ULP from %v", name, dt, s.x[at], s.y[at], worst, s.high[at])
			}
		}
		t.Logf("| `%s` | %.2f | %.2f |", name, errors[0], errors[1])
	}
}

func TestWholeResultsAreExact(t *testing.T) {
	want, row := 1.0, []float64{1}
	for n := range 51 {
		if got := np.Item[float64](special.Factorial(n)); n <= 22 && got != want {
			t.Errorf("%d! = %v, want %v", n, got, want)
		}
		if got := special.Comb(n, np.Arange(0, n+1, 1)); !np.ArrayEqual(got, row) {
			t.Errorf("row %d of Pascal's triangle is %v", n, got)
		}
		want, row = want*float64(n+1), np.Values[float64](np.Convolve(row, []float64{1, 1}))
	}
}
