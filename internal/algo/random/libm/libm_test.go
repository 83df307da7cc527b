package libm

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

// Each ufunc is within 0.75 units in the last place, so the two may differ by one, but not often.
func TestAgreesWithTheUfuncs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	wide := func(least, most int) float64 { return math.Ldexp(1+r.Float64(), least+r.IntN(most-least)) }
	signed := func() float64 { return math.Copysign(wide(-60, 10), r.NormFloat64()) }
	special := []float64{0, 1, -1, 0.5, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(), 709.7, -745}
	for _, each := range []struct {
		u    *ops.Ufunc
		f    func(x, y float64) float64
		draw func() float64
	}{
		{ops.Log, func(x, _ float64) float64 { return Log(x) }, r.Float64},
		{ops.Log, func(x, _ float64) float64 { return Log(x) }, func() float64 { return wide(-1074, 1023) }},
		{ops.Log1p, func(x, _ float64) float64 { return Log1p(x) }, signed},
		{ops.Exp, func(x, _ float64) float64 { return Exp(x) }, signed},
		{ops.Expm1, func(x, _ float64) float64 { return Expm1(x) }, signed},
		{ops.Power, func(x, y float64) float64 { return Pow(x, y) }, func() float64 { return wide(-12, 6) }},
	} {
		const samples = 20000
		different := 0
		for i := range samples {
			x, y := each.draw(), signed()
			if i < len(special)*len(special) && (each.u != ops.Power || special[i%len(special)] >= 0) {
				x, y = special[i%len(special)], special[i/len(special)]
			}
			got, want := each.f(x, y), scalar.Float(each.u, []float64{x, y}[:each.u.In]...)
			if got == want || math.IsNaN(got) && math.IsNaN(want) {
				continue
			}
			different++
			if math.Nextafter(got, want) != want {
				t.Fatalf("%s(%v, %v) = %v, want %v", each.u.Name, x, y, got, want)
			}
		}
		if different > samples/50 {
			t.Errorf("%s differs for %d of %d arguments", each.u.Name, different, samples)
		}
	}
}

func TestLogsHasTheBitsOfLog(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	x, logs := make([]float64, 100_003), make([]float64, 100_003)
	for i := range x {
		x[i] = math.Ldexp(1-r.Float64(), i%2*(r.IntN(1800)-900))
	}
	x[0] = 1
	Logs(logs, x)
	for i := range x {
		if math.Float64bits(logs[i]) != math.Float64bits(Log(x[i])) {
			t.Fatalf("Logs gives %v for %v, and Log %v", logs[i], x[i], Log(x[i]))
		}
	}
}
