package random

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A shortcut draws one sample or a short vector of them, for the plainest arguments. It leaves
// any others, and all errors, to the row of the same name.
type shortcut struct {
	draw  sample.Draw
	arity int // how many arguments come before the size
	// parameters returns those of the draw, if the arguments are valid.
	parameters func(args []any) (p, q uint64, ok bool)
}

// maxShortcut is the longest vector that a shortcut draws.
const maxShortcut = 256

var shortcuts = map[string]shortcut{
	"random": {draw: sample.DrawUnit}, "random_sample": {draw: sample.DrawUnit}, "rand": {draw: sample.DrawUnit},
	"standard_normal": {draw: sample.DrawStandardNormal}, "randn": {draw: sample.DrawStandardNormal},
	"normal": {sample.DrawNormal, 2, func(args []any) (p, q uint64, ok bool) {
		loc, scale, ok := twoFloats(args)
		return math.Float64bits(loc), math.Float64bits(scale), ok && scale > 0
	}},
	"uniform": {sample.DrawUniform, 2, func(args []any) (p, q uint64, ok bool) {
		low, high, ok := twoFloats(args)
		return math.Float64bits(low), math.Float64bits(high - low), ok && low < high && high-low <= math.MaxFloat64
	}},
	"exponential": {sample.DrawExponential, 1, func(args []any) (p, q uint64, ok bool) {
		scale, _, ok := twoFloats(args)
		return 0, math.Float64bits(scale), ok && scale > 0
	}},
	"poisson": {sample.DrawPoisson, 1, func(args []any) (p, q uint64, ok bool) {
		mean, _, ok := twoFloats(args)
		return 0, math.Float64bits(mean), ok && mean > 0 && mean <= 1e9
	}},
	"binomial": {sample.DrawBinomial, 2, func(args []any) (p, q uint64, ok bool) {
		_, chance, ok := twoFloats(args)
		if !ok || len(args) < 2 {
			return 0, 0, false
		}
		n, ok := args[0].(int)
		return uint64(n), math.Float64bits(chance), ok && n >= 0 && chance >= 0 && chance <= 1
	}},
	"integers": {sample.DrawInteger, 2, intRange},
	"randint":  {sample.DrawInteger, 2, intRange},
}

// try returns nil, having drawn nothing, if the arguments are not for s.
func (s shortcut) try(r *value.Run, d drawer, args []any) any {
	size := args[min(s.arity, len(args)):]
	p, q, ok := uint64(0), uint64(0), len(size) <= 1
	if ok && s.parameters != nil {
		p, q, ok = s.parameters(args[:len(args)-len(size)])
	}
	switch {
	case !ok:
		return nil
	case len(size) == 0 && s.draw.IsWhole():
		return int(s.draw.One(sample.Of(d), p, q))
	case len(size) == 0:
		return math.Float64frombits(s.draw.One(sample.Of(d), p, q))
	}
	n, ok := size[0].(int)
	if !ok || uint(n) > maxShortcut {
		return nil
	}
	dt := dtype.Float64
	if s.draw.IsWhole() {
		dt = dtype.Int64
	}
	samples := core.Uninitialised(r.Env, dt, []int{n}, nil)
	s.draw.Fill(sample.Of(d), core.Elements[float64](samples), p, q)
	return (*np.Array)(samples)
}

// twoFloats reads up to two Python numbers, whose defaults are 0 and 1.
func twoFloats(args []any) (first, second float64, ok bool) {
	both := [2]float64{0, 1}
	if len(args) > len(both) {
		return 0, 0, false
	}
	for i, x := range args {
		if n, whole := x.(int); whole {
			both[i] = float64(n)
		} else if both[i], ok = x.(float64); !ok {
			return 0, 0, false
		}
	}
	return both[0], both[1], true
}

// intRange reads a high, or a low and a high, which must be Python ints.
func intRange(args []any) (first, length uint64, ok bool) {
	if len(args) == 0 {
		return 0, 0, false
	}
	low := 0
	if len(args) == 2 {
		if low, ok = args[0].(int); !ok {
			return 0, 0, false
		}
	}
	high, ok := args[len(args)-1].(int)
	return uint64(low), uint64(high - low), ok && low < high
}

// withShortcuts gives methods their shortcuts.
func withShortcuts(methods value.Members) value.Members {
	for name, method := range methods {
		methods[name] = withShortcut(method.(*value.Builtin), func(_ *value.Run, args []any) (drawer, []any) {
			if len(args) == 0 {
				return nil, nil
			}
			d, _ := args[0].(drawer)
			return d, args[1:]
		})
	}
	return methods
}

// withShortcut gives f its shortcut, if it has one. split finds the generator, and the other arguments.
func withShortcut(f *value.Builtin, split func(r *value.Run, args []any) (drawer, []any)) *value.Builtin {
	s, ok := shortcuts[f.Name]
	if !ok {
		return f
	}
	return &value.Builtin{Name: f.Name, Params: f.Params, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
		if d, rest := split(r, args); d != nil && len(kw) == 0 {
			x := s.try(r, d, rest)
			if n, ok := x.(int); ok && f.Name == "integers" {
				return value.Int64(n)
			} else if x != nil {
				return x
			}
		}
		return f.Fn(r, args, kw)
	}}
}
