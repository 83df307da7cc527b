package special_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

// domains gives the interval of the arguments, where that is not -4 to 4.
var domains = map[string][2]float64{
	"erfinv": {-1, 1}, "ndtri": {0, 1}, "logit": {0, 1}, "xlogy": {0, 4}, "xlog1py": {0, 4}, "factorial": {0, 100},
	"gamma": {0, 20}, "gammaln": {0, 20}, "psi": {0, 20}, "beta": {0, 20}, "betaln": {0, 20}, "comb": {0, 100},
}

// BenchmarkUfuncs times 10,000 uniform arguments, as testdata/timing.py does for SciPy.
func BenchmarkUfuncs(b *testing.B) {
	const n = 10_000
	rng := random.NewRandomState(1)
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		domain, ok := domains[name]
		if !ok {
			domain = [2]float64{-4, 4}
		}
		op, _ := np.LookupOp(name)
		for _, dt := range []dtype.DType{dtype.Float32, dtype.Float64} {
			draw := func() *np.Array { return rng.Uniform(domain[0], domain[1], random.WithSize(n)).AsType(dt) }
			operands := []any{draw()}
			switch name {
			case "comb":
				x := np.Floor(draw())
				operands = []any{x, np.Floor(x.Mul(draw()).Div(domain[1]))}
			case "beta", "betaln", "xlogy", "xlog1py":
				operands = append(operands, draw())
			}
			out, _ := op.Call(operands)
			b.Run(name+"/"+dt.Name(), func(b *testing.B) {
				for b.Loop() {
					op.Call(operands, np.Out(out))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/element")
			})
		}
	}
}
