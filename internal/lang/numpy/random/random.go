// Package random binds numpy.random.
package random

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

var (
	randomModule     = bind.Module("numpy.random")
	randomGenerator  = randomClass[*random.Generator]("_generator", "Generator")
	randomStateClass = randomClass[*random.RandomState]("mtrand", "RandomState")
)

// randomClass is class for a type that numpy.random takes from one of its own modules.
func randomClass[T comparable](home, name string) *value.Type {
	t := bind.Class[T](randomModule.Name, name)
	t.Module += "." + home
	publish(t)
	return t
}

// publish puts a class in the module that pickles name it by.
func publish(t *value.Type) {
	bind.Module(t.Module).Extend(func() value.Members { return value.Members{t.Name: t} })
}

// Define adds the bindings.
func Define() {
	bindSeedSequence()
	bindBitGenerators()
	bindDrawers()
	bindPickling()
	bind.Constructor(randomGenerator, bind.Row{"Generator(bit_generator)", func(x bind.Raw) *random.Generator {
		bits, ok := x.(*random.BitGenerator)
		if checkInstantiated(x); !ok {
			value.Raise(value.TypeError, "Generator takes a bit generator, not '%s'; default_rng takes a seed", value.TypeName(x))
		}
		return random.NewGenerator(bits)
	}})
	bind.Constructor(randomStateClass, bind.Row{"RandomState(seed=None)", func(r *value.Run, seed bind.Raw) any {
		return heldGenerator(r, random.NewRandomState(seedOf(r, seed)))
	}})
	for t, rows := range map[*value.Type]func() []bind.Row{randomGenerator: modernRows, randomStateClass: legacyRows} {
		t.Extend(func() value.Members {
			methods := bind.Members(slices.Concat(distributionRows(), rows()))
			bind.Dispatching(methods["shuffle"].(*value.Builtin), t.Module, t) // a subclass may move more than its elements
			return bind.KeepingNothing(withShortcuts(methods))
		})
		t.KeepsNothing = true
		t.Repr = func(_ *value.Run, x any) string { return t.Name + "(" + x.(drawer).BitGenerator().Name() + ")" }
	}
	bind.Properties(randomGenerator, func() []bind.Row { return []bind.Row{{"bit_generator|_bit_generator", drawer.BitGenerator}} })
	bind.Properties(randomStateClass, func() []bind.Row { return []bind.Row{{"_bit_generator", drawer.BitGenerator}} })
	randomModule.Extend(func() value.Members { return bind.KeepingNothing(sharedFunctions()) })
	bind.Module(randomStateClass.Module).Extend(func() value.Members {
		return value.Functions(value.Def("__getattr__(name)", func(r *value.Run, a []any) any {
			if value.Is("_rand", a[0]) { // as scikit-learn's check_random_state, and its many copies, ask
				return Shared(r)
			}
			return value.GetAttr(r, randomModule, value.String(r, a[0]))
		}))
	})
	bind.Functions(randomModule, func() []bind.Row {
		return []bind.Row{
			{"default_rng(seed=None)", func(r *value.Run, seed bind.Raw) any { return heldGenerator(r, random.DefaultRNG(seedOf(r, seed))) }},
			{"get_bit_generator()", func(r *value.Run) any { return Shared(r).BitGenerator() }},
			{"set_bit_generator(bitgen)", func(r *value.Run, b *random.BitGenerator) { *Shared(r) = *random.NewRandomState(b) }},
		}
	})
}

func distributionRows() []bind.Row {
	return []bind.Row{
		{"beta(self, a, b, size=None) -> python", drawer.Beta},
		{"binomial(self, n, p, size=None) -> python", drawer.Binomial},
		{"bytes(self, length)", drawer.Bytes},
		{"chisquare(self, df, size=None) -> python", drawer.ChiSquare},
		{"dirichlet(self, alpha, size=None)", drawer.Dirichlet},
		{"exponential(self, scale=1.0, size=None) -> python", drawer.Exponential},
		{"f(self, dfnum, dfden, size=None) -> python", drawer.F},
		{"gamma(self, shape, scale=1.0, size=None) -> python", drawer.Gamma},
		{"geometric(self, p, size=None) -> python", drawer.Geometric},
		{"gumbel(self, loc=0.0, scale=1.0, size=None) -> python", drawer.Gumbel},
		{"hypergeometric(self, ngood, nbad, nsample, size=None) -> python", drawer.Hypergeometric},
		{"laplace(self, loc=0.0, scale=1.0, size=None) -> python", drawer.Laplace},
		{"logistic(self, loc=0.0, scale=1.0, size=None) -> python", drawer.Logistic},
		{"lognormal(self, mean=0.0, sigma=1.0, size=None) -> python", drawer.LogNormal},
		{"logseries(self, p, size=None) -> python", drawer.LogSeries},
		{"multinomial(self, n, pvals, size=None)", drawer.Multinomial},
		{"negative_binomial(self, n, p, size=None) -> python", drawer.NegativeBinomial},
		{"noncentral_chisquare(self, df, nonc, size=None) -> python", drawer.NoncentralChiSquare},
		{"noncentral_f(self, dfnum, dfden, nonc, size=None) -> python", drawer.NoncentralF},
		{"normal(self, loc=0.0, scale=1.0, size=None) -> python", drawer.Normal},
		{"pareto(self, a, size=None) -> python", drawer.Pareto},
		{"poisson(self, lam=1.0, size=None) -> python", drawer.Poisson},
		{"power(self, a, size=None) -> python", drawer.Power},
		{"rayleigh(self, scale=1.0, size=None) -> python", drawer.Rayleigh},
		{"standard_cauchy(self, size=None) -> python", drawer.StandardCauchy},
		{"standard_t(self, df, size=None) -> python", drawer.StandardT},
		{"triangular(self, left, mode, right, size=None) -> python", drawer.Triangular},
		{"uniform(self, low=0.0, high=1.0, size=None) -> python", drawer.Uniform},
		{"vonmises(self, mu, kappa, size=None) -> python", drawer.VonMises},
		{"wald(self, mean, scale, size=None) -> python", drawer.Wald},
		{"weibull(self, a, size=None) -> python", drawer.Weibull},
		{"zipf(self, a, size=None) -> python", drawer.Zipf},
	}
}

func modernRows() []bind.Row {
	return []bind.Row{
		{"random(self, size=None, dtype=float, out=None) -> python", drawer.Random},
		{"standard_normal(self, size=None, dtype=float, out=None) -> python", drawer.StandardNormal},
		{"standard_exponential(self, size=None, dtype=float, method='zig', out=None) -> python", drawer.StandardExponential},
		{"standard_gamma(self, shape, size=None, dtype=float, out=None) -> python", drawer.StandardGamma},
		{"integers(self, low, high=None, size=None, dtype=_, endpoint=False)", integersOf((*random.Generator).Integers)},
		{"choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True)", choiceOf},
		{"shuffle(self, x, axis=0)", shuffleOf},
		{"permutation(self, x, axis=0)", drawer.Permutation},
		{"permuted(self, x, *, axis=None, out=None)", (*random.Generator).Permuted},
		{"multivariate_normal(self, mean, cov, size=None, check_valid='warn', tol=1e-8, *, method='svd')", drawer.MultivariateNormal},
		{"multivariate_hypergeometric(self, colors, nsample, size=None, method='marginals')", (*random.Generator).MultivariateHypergeometric},
		{"spawn(self, n_children) -> list", (*random.Generator).Spawn},
	}
}

func legacyRows() []bind.Row {
	return []bind.Row{
		{"random|random_sample(self, size=None) -> python", drawer.Random},
		{"rand(self, *args)", shaped(drawer.Random)},
		{"randn(self, *args)", shaped(drawer.StandardNormal)},
		{"standard_normal(self, size=None) -> python", drawer.StandardNormal},
		{"standard_exponential(self, size=None) -> python", drawer.StandardExponential},
		{"standard_gamma(self, shape, size=None) -> python", drawer.StandardGamma},
		{"randint(self, low, high=None, size=None, dtype=int)", integersOf((*random.RandomState).RandInt)},
		{"random_integers(self, low, high=None, size=None)", randomIntegers},
		{"tomaxint(self, size=None) -> python", (*random.RandomState).ToMaxInt},
		{"choice(self, a, size=None, replace=True, p=None)", choiceOf},
		{"shuffle(self, x)", shuffleOf},
		{"permutation(self, x)", drawer.Permutation},
		{"multivariate_normal(self, mean, cov, size=None, check_valid='warn', tol=1e-8)", drawer.MultivariateNormal},
		{"seed(self, seed=None)", func(r *value.Run, s *random.RandomState, seed bind.Raw) { s.Seed(seedOf(r, seed)) }},
		{"get_state(self, legacy=True)", getRandomState},
		{"set_state(self, state)", setRandomState},
	}
}

// Shared returns the RandomState behind the module's functions. Each run has its own.
func Shared(r *value.Run) *random.RandomState {
	return value.Local(r, func() *random.RandomState { return random.NewRandomState(nil) })
}

// sharedFunctions returns the methods of RandomState as functions on the shared one.
func sharedFunctions() value.Members {
	m := value.Members{}
	for name, member := range randomStateClass.Members() {
		if method, ok := member.(*value.Builtin); ok && name != "tomaxint" && !strings.HasPrefix(name, "_") {
			shared := &value.Builtin{Name: name, Params: strings.Replace(method.Params, "self, ", "", 1)}
			shared.Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
				return method.Fn(r, append([]any{Shared(r)}, args...), kw)
			}
			m[name] = withShortcut(shared, func(r *value.Run, args []any) (drawer, []any) { return Shared(r), args })
		}
	}
	m["ranf"], m["sample"] = m["random_sample"], m["random_sample"]
	return m
}

// shaped binds a distribution as a function whose arguments are the size.
func shaped(draw draws0) func(*value.Run, drawer, []int) bind.Raw {
	return func(r *value.Run, d drawer, shape []int) bind.Raw {
		return bind.AsPython.Array(r, draw(d, random.WithSize(shape...), bind.Env(r)))
	}
}

// drawn returns samples as a script gets them: without a size, one is a scalar in the given style.
func drawn(r *value.Run, samples *np.Array, size bind.Raw, s bind.Style) bind.Raw {
	if size != nil {
		return samples
	}
	return s.Array(r, samples)
}

// integersOf binds integers and randint, where one sample is a Python value if the dtype is a Python type.
func integersOf[G drawer](draw func(G, any, any, ...np.Option) *np.Array) any {
	return func(r *value.Run, g G, low, high any, size, dt bind.Raw, opts ...np.Option) bind.Raw {
		opts = append(opts, bind.Option(r, "size", size))
		if !value.IsAbsent(dt) {
			opts = append(opts, bind.Option(r, "dtype", dt))
		}
		var s bind.Style
		if dt == bind.Raw(value.IntType) || dt == bind.Raw(value.BoolType) {
			s = bind.AsPython
		}
		return drawn(r, draw(g, low, high, opts...), size, s)
	}
}

func randomIntegers(s *random.RandomState, low, high any, opts ...np.Option) *np.Array {
	if high == nil {
		low, high = 1, low
	}
	return s.RandInt(low, high, append(opts, np.WithEndpoint(true))...)
}

// choiceOf gives a Python int for one pick from a range.
func choiceOf(r *value.Run, d drawer, a *np.Array, size bind.Raw, opts ...np.Option) bind.Raw {
	var s bind.Style
	if a.NDim() == 0 {
		s = bind.AsPython
	}
	return drawn(r, d.Choice(a, append(opts, bind.Option(r, "size", size))...), size, s)
}

// shuffleOf takes a list too, which gets the order that an array would.
func shuffleOf(r *value.Run, d drawer, x bind.Raw, opts ...np.Option) {
	if a, ok := x.(*np.Array); ok {
		d.Shuffle(a, opts...)
		return
	}
	if c := core.Begin("shuffle", opts, "axis"); c.Int("axis", 0) != 0 {
		value.Raise(value.NotImplementedError, "Axis argument is only supported on ndarray objects")
	}
	switch x := x.(type) {
	case *value.List:
		order, before := d.Permutation(len(x.Items), bind.Env(r)), slices.Clone(x.Items)
		for i, from := range core.Elements[int](npcall.Header(order)) {
			x.Items[i] = before[from]
		}
	default:
		n := value.Len(r, x)
		r.Reserve(n, value.ItemSize)
		before := make([]any, n)
		for i := range before {
			if before[i] = value.GetItem(r, x, i); value.TypeOf(before[i]).IsSubclass(value.ArrayType) {
				before[i] = bind.Send(r, before[i], "copy") // it may be a view of x
			}
		}
		for i, from := range core.Elements[int](npcall.Header(d.Permutation(len(before), bind.Env(r)))) {
			if len(before) > 1 {
				value.SetItem(r, x, i, before[from])
			}
		}
	}
}

// heldGenerator counts a new generator against the memory limit, as if of the largest kind.
func heldGenerator[T any](r *value.Run, g *T) *T {
	const size = 3 << 10
	r.Hold(unsafe.Pointer(g), size)
	return g
}
