// Package pyrandom is the module random.
package pyrandom

import (
	"crypto/rand"
	"crypto/sha512"
	"math/big"
	"slices"

	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/algo/random/pysample"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

var randomType = &value.Type{Name: "Random", Module: "random"}

type generator struct{ pysample.Sampler }

// Type implements value.Object.
func (*generator) Type() *value.Type { return randomType }

func newGenerator(r *value.Run, seed any) *generator {
	g := new(generator)
	g.Poll = r.Tick
	g.seed(r, seed)
	return g
}

// A draw is both a method of Random and a function of the module, which uses the run's own generator.
type draw = func(r *value.Run, g *generator, a []any) any

func draws() map[string]draw {
	return map[string]draw{
		"seed(a=None, version=2)": func(r *value.Run, g *generator, a []any) any {
			g.seed(r, a[0])
			return nil
		},
		"getstate()": getState, "setstate(state)": setState,
		"random()":          func(_ *value.Run, g *generator, _ []any) any { return g.Float() },
		"getrandbits(k, /)": func(r *value.Run, g *generator, a []any) any { return value.FromBig(g.bits(r, value.Int(a[0]))) },
		"randbytes(n)": func(r *value.Run, g *generator, a []any) any {
			n := value.Int(a[0])
			r.Reserve(n, 8)
			data := g.bits(r, 8*max(n, -1)).FillBytes(make([]byte, n))
			slices.Reverse(data)
			return value.Bytes(data)
		},
		"randrange(start, stop=None, step=1)": randRange, "randint(a, b)": randInt,
		"choice(seq)": choice, "shuffle(x)": shuffle, "sample(population, k, *, counts=None)": sample,
		"choices(population, weights=None, *, cum_weights=None, k=1)": choices,

		"uniform(a, b)":                    scaled((*generator).Float, true),
		"gauss(mu=0.0, sigma=1.0)":         scaled((*generator).Gauss, false),
		"normalvariate(mu=0.0, sigma=1.0)": scaled((*generator).Normal, false),
		"lognormvariate(mu, sigma)":        ofTwo(0, 1, func(g *generator, mu, sigma float64) float64 { return libm.Exp(mu + float64(g.Normal()*sigma)) }),
		"vonmisesvariate(mu, kappa)":       ofTwo(0, 1, (*generator).VonMises),
		"gammavariate(alpha, beta)": ofTwo(0, 1, func(g *generator, alpha, beta float64) float64 {
			needPositive(alpha, beta)
			return g.Gamma(alpha) * beta
		}),
		"betavariate(alpha, beta)": ofTwo(0, 1, func(g *generator, alpha, beta float64) float64 {
			needPositive(alpha, beta)
			return g.Beta(alpha, beta)
		}),
		"weibullvariate(alpha, beta)": ofTwo(0, 1, func(g *generator, alpha, beta float64) float64 {
			return alpha * libm.Pow(g.Exponential(), divide(1, beta))
		}),
		"expovariate(lambd=1.0)": func(r *value.Run, g *generator, a []any) any {
			return divide(g.Exponential(), bind.FloatOr(r, a[0], 1))
		},
		"paretovariate(alpha)": func(r *value.Run, g *generator, a []any) any {
			return libm.Pow(1-g.Float(), divide(-1, value.Float(r, a[0])))
		},
		"triangular(low=0.0, high=1.0, mode=None)": func(r *value.Run, g *generator, a []any) any {
			low, high, peak := bind.FloatOr(r, a[0], 0), bind.FloatOr(r, a[1], 1), 0.5
			if value.Given(a[2]) && low != high {
				peak = (value.Float(r, a[2]) - low) / (high - low)
			}
			return g.Triangular(low, high, peak)
		},
		"binomialvariate(n=1, p=0.5)": func(r *value.Run, g *generator, a []any) any {
			n, p := bind.IntOr(a[0], 1), bind.FloatOr(r, a[1], 0.5)
			if n < 0 || !(0 <= p && p <= 1) {
				value.Raise(value.ValueError, "n must be non-negative, and p in the range 0.0 <= p <= 1.0")
			}
			return g.Binomial(n, p)
		},
	}
}

// A Function is the Data of a function of the module, by which the tracer knows it.
type Function string

func shared(r *value.Run) *generator {
	return value.Local(r, func() *generator { return newGenerator(r, nil) })
}

// Shared returns what the functions of the module draw from.
func Shared(r *value.Run) *pysample.Sampler { return &shared(r).Sampler }

// Members returns those of the module.
func Members() value.Members {
	m := value.Members{"Random": randomType}
	for signature, run := range draws() {
		fn := value.Def(signature, func(r *value.Run, a []any) any { return run(r, shared(r), a) })
		fn.Data = Function(fn.Name)
		bind.With(m, fn)
	}
	return m
}

func init() {
	randomType.New = bind.New("Random(x=None)", func(r *value.Run, a []any) any { return newGenerator(r, a[0]) })
	randomType.Extend(func() value.Members {
		m := value.Functions(
			bind.Procedure("__init__(x=None)", func(r *value.Run, g *generator, a []any) { g.seed(r, a[0]) }),
			bind.Method("__setstate__(state)", setState),
			bind.Method("__reduce__()", func(r *value.Run, g *generator, _ []any) any {
				return value.Tuple{randomType, value.Tuple{}, getState(r, g, nil)}
			}),
		)
		for signature, run := range draws() {
			bind.With(m, bind.Method(signature, run))
		}
		return m
	})
}

// ofTwo binds a distribution with two real parameters. As in Python's arithmetic, a NumPy scalar makes the result one.
func ofTwo(first, second float64, f func(g *generator, a, b float64) float64) draw {
	return func(r *value.Run, g *generator, a []any) any {
		x := f(g, bind.FloatOr(r, a[0], first), bind.FloatOr(r, a[1], second))
		if slices.ContainsFunc(a, func(p any) bool { _, ok := p.(value.Scalar); return ok }) {
			return value.Float64(x)
		}
		return x
	}
}

// scaled binds a draw that starts at its first parameter, and is stretched by the second, or up to it. Either may be an array.
func scaled(unit func(*generator) float64, upTo bool) draw {
	ofNumbers := ofTwo(0, 1, func(g *generator, start, scale float64) float64 {
		if upTo {
			scale -= start
		}
		return start + float64(scale*unit(g))
	})
	return func(r *value.Run, g *generator, a []any) any {
		if !slices.ContainsFunc(a, func(p any) bool { _, ok := value.Unwrap(p).(*np.Array); return ok }) {
			return ofNumbers(r, g, a)
		}
		start, scale := value.OrElse(a[0], 0.0), value.OrElse(a[1], 1.0)
		if upTo {
			scale = value.Binary(r, value.Sub, scale, start)
		}
		return value.Binary(r, value.Add, start, value.Binary(r, value.Mul, scale, unit(g)))
	}
}

func needPositive(alpha, beta float64) {
	if alpha <= 0 || beta <= 0 {
		value.Raise(value.ValueError, "gammavariate: alpha and beta must be > 0.0")
	}
}

func divide(a, b float64) float64 {
	if b == 0 {
		value.Raise(value.ZeroDivisionError, "float division by zero")
	}
	return a / b
}

func (g *generator) seed(r *value.Run, x any) {
	n := new(big.Int)
	switch t := value.TypeOf(x); {
	case !value.Given(x):
		n.SetBytes([]byte(rand.Text() + rand.Text()))
	case t.IsSubclass(value.IntType):
		n = value.ToBig(value.Integer(x))
	case t.IsSubclass(value.FloatType):
		n.SetUint64(uint64(value.Hash(r, x)))
	case t.IsSubclass(value.StrType) || t == value.BytesType:
		text := []byte(pyio.Text(r, x))
		digest := sha512.Sum512(text)
		n.SetBytes(append(text, digest[:]...))
	default:
		value.Raise(value.TypeError, "The only supported seed types are: None, int, float, str and bytes, not '%s'", t.FullName())
	}
	g.SeedInt(n)
}

func (g *generator) bits(r *value.Run, n int) *big.Int {
	if n < 0 {
		value.Raise(value.ValueError, "number of bits must be non-negative")
	}
	r.ReserveBits(float64(n))
	return g.BigBits(n)
}

const stateVersion = 3

func getState(_ *value.Run, g *generator, _ []any) any {
	words, position := g.Save()
	key := make(value.Tuple, len(words), len(words)+1)
	for i, word := range words {
		key[i] = int(word)
	}
	state := value.Tuple{stateVersion, append(key, position), nil}
	if g.HasSpare {
		state[2] = g.Spare
	}
	return state
}

func setState(r *value.Run, g *generator, a []any) any {
	state := value.Unpack(r, a[0], 3)
	var words []uint64
	for _, word := range value.Unpack(r, state[1], 625) {
		words = append(words, value.Natural(word))
	}
	if value.Int(state[0]) != stateVersion || !g.Load(words[:624], int(words[624])) {
		value.Raise(value.ValueError, "invalid state")
	}
	g.Spare, g.HasSpare = bind.FloatOr(r, state[2], 0), state[2] != nil
	return nil
}
