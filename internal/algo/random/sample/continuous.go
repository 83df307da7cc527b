package sample

import (
	"math"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// expm1 is e^x - 1, which RandomState computes as it is written.
func (s *Sampler) expm1(x float64) float64 {
	if s.Legacy {
		return libm.Exp(x) - 1
	}
	return libm.Expm1(x)
}

// log1m is log(1 - x), likewise.
func (s *Sampler) log1m(x float64) float64 {
	if s.Legacy {
		return libm.Log(1 - x)
	}
	return libm.Log1p(-x)
}

// positiveUnit returns a float in (0, 1).
func (s *Sampler) positiveUnit() float64 {
	for {
		if u := s.Float64(); u > 0 {
			return u
		}
	}
}

// Cauchy returns a standard Cauchy.
func (s *Sampler) Cauchy() float64 { return s.Normal() / s.Normal() }

// Pareto returns a Lomax.
func (s *Sampler) Pareto(a float64) float64 { return s.expm1(s.Exponential() / a) }

// Weibull returns a Weibull.
func (s *Sampler) Weibull(a float64) float64 {
	if a == 0 {
		return 0
	}
	return libm.Pow(s.Exponential(), 1/a)
}

// Power returns a sample of the density a·x^(a-1).
func (s *Sampler) Power(a float64) float64 { return libm.Pow(math.Abs(s.expm1(-s.Exponential())), 1/a) }

// Laplace returns a standard Laplace.
func (s *Sampler) Laplace() float64 {
	u := s.positiveUnit()
	if u >= 0.5 {
		return -libm.Log(2 - u - u)
	}
	return libm.Log(u + u)
}

// Gumbel returns a standard Gumbel.
func (s *Sampler) Gumbel() float64 { return -libm.Log(-libm.Log(1 - s.positiveUnit())) }

// Logistic returns a standard logistic.
func (s *Sampler) Logistic() float64 {
	u := s.positiveUnit()
	return libm.Log(u / (1 - u))
}

// Rayleigh returns a standard Rayleigh.
func (s *Sampler) Rayleigh() float64 {
	if s.Legacy {
		return math.Sqrt(2 * inversion(s.Float64()))
	}
	return math.Sqrt(2 * s.Exponential())
}

// Triangular inverts the triangular distribution.
func (s *Sampler) Triangular(left, mode, right float64) float64 {
	base, u := right-left, s.Float64()
	if u <= (mode-left)/base {
		return left + math.Sqrt(u*((mode-left)*base))
	}
	return right - math.Sqrt((1-u)*((right-mode)*base))
}

// Wald returns an inverse Gaussian, by the method of Michael, Schucany and Haas.
func (s *Sampler) Wald(mean, scale float64) float64 {
	y := s.Normal()
	y = float64(mean * y * y)
	var root float64
	if s.Legacy {
		root = mean + float64(mean/(2*scale)*(y-math.Sqrt(float64(4*scale*y)+float64(y*y))))
	} else {
		root = float64(mean * (1 - 2/(1+math.Sqrt(1+4*scale/y))))
	}
	if s.Float64() <= mean/(mean+root) {
		return root
	}
	return mean * mean / root
}

var cos, arccos = compiled(ops.Cos), compiled(ops.Arccos)

// compiled gives the float64 kernel of u.
func compiled(u *ops.Ufunc) func() *jit.Program {
	return sync.OnceValue(func() *jit.Program {
		loop := u.Resolve([]ops.Operand{{DType: dtype.Float64}}, dtype.DType{}, dtype.SameKind)
		return jit.Compile(scalar.Kernel(loop, ir.Serial), cpu.Active)
	})
}

// A frame holds the operands of a kernel on one number, so that a call allocates nothing.
type frame struct {
	in, out float64
	args    [2]ir.Arg
}

func (f *frame) apply(kernel *jit.Program, x float64) float64 {
	f.in, f.args[0].Ptr, f.args[1].Ptr = x, unsafe.Pointer(&f.in), unsafe.Pointer(&f.out)
	kernel.Run(f.args[:], 1, 1)
	return f.out
}

// VonMises is Best and Fisher's rejection from a wrapped Cauchy, between a uniform and a normal limit.
func (s *Sampler) VonMises(mu, kappa float64) float64 {
	switch {
	case math.IsNaN(kappa):
		return kappa
	case kappa < 1e-8:
		return math.Pi * (float64(2*s.Float64()) - 1)
	}
	r := 1/kappa + kappa
	if kappa >= 1e-5 {
		tau := 1 + math.Sqrt(1+float64(4*kappa*kappa))
		rho := (tau - math.Sqrt(2*tau)) / (2 * kappa)
		r = (1 + float64(rho*rho)) / (2 * rho)
	}
	// RandomState has no normal limit, and in NumPy never returns once r has rounded to 1.
	if kappa > 1e6 && !s.Legacy || kappa > 2e16 || r <= 1 {
		x := mu + float64(math.Sqrt(1/kappa)*s.Normal())
		return x + float64(2*math.Pi*float64(arith.OneIf(x < -math.Pi)-arith.OneIf(x > math.Pi)))
	}
	for {
		z := s.frame.apply(cos(), math.Pi*s.Float64())
		w := (1 + float64(r*z)) / (r + z)
		y, v := float64(kappa*(r-w)), s.Float64()
		if float64(y*(2-y))-v >= 0 || libm.Log(y/v)+1-y >= 0 {
			return wrapAngle(mu + math.Copysign(s.frame.apply(arccos(), w), s.Float64()-0.5))
		}
	}
}

func wrapAngle(x float64) float64 {
	wrapped := math.Abs(x) + math.Pi
	if wrapped >= 2*math.Pi {
		wrapped = math.Mod(wrapped, 2*math.Pi)
	}
	if x < 0 {
		return -(wrapped - math.Pi)
	}
	return wrapped - math.Pi
}
