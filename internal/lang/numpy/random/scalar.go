package random

import (
	"math"

	"github.com/numjit/numjit/internal/lang/value"
)

// A shortcut draws one sample for the plainest arguments, without an array. It returns nil, having
// drawn nothing, for any others, and leaves them and all errors to the row of the same name.
type shortcut func(d drawer, args []any) any

var shortcuts = map[string]shortcut{
	"random": unitShortcut, "random_sample": unitShortcut, "rand": unitShortcut,
	"standard_normal": normalShortcut, "randn": normalShortcut,
	"normal": func(d drawer, args []any) any {
		if loc, scale, ok := twoFloats(args); ok && scale > 0 {
			return loc + float64(scale*d.NormFloat64())
		}
		return nil
	},
	"uniform": func(d drawer, args []any) any {
		if low, high, ok := twoFloats(args); ok && low < high && high-low <= math.MaxFloat64 {
			return low + float64((high-low)*d.Float64())
		}
		return nil
	},
	"exponential": func(d drawer, args []any) any {
		if scale, _, ok := twoFloats(args); ok && len(args) == 1 && scale > 0 {
			return scale * d.ExpFloat64()
		}
		return nil
	},
	"integers": func(d drawer, args []any) any {
		if low, n := intRange(args); n > 0 {
			return value.Int64(low + d.IntN(n))
		}
		return nil
	},
	"randint": func(d drawer, args []any) any {
		if low, n := intRange(args); n > 0 {
			return low + d.IntN(n)
		}
		return nil
	},
}

func unitShortcut(d drawer, args []any) any {
	if len(args) > 0 {
		return nil
	}
	return d.Float64()
}

func normalShortcut(d drawer, args []any) any {
	if len(args) > 0 {
		return nil
	}
	return d.NormFloat64()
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

// intRange reads a high, or a low and a high, and gives a length above 0 if they are such Python ints.
func intRange(args []any) (low, length int) {
	ok := len(args) == 1
	if len(args) == 2 {
		low, ok = args[0].(int)
	}
	if ok {
		if high, ok := args[len(args)-1].(int); ok && low < high {
			return low, high - low
		}
	}
	return 0, 0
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
	try := shortcuts[f.Name]
	if try == nil {
		return f
	}
	return &value.Builtin{Name: f.Name, Params: f.Params, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
		if d, rest := split(r, args); d != nil && len(kw) == 0 {
			if x := try(d, rest); x != nil {
				return x
			}
		}
		return f.Fn(r, args, kw)
	}}
}
