package numpy

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

const printParameters = "(precision=None, threshold=None, edgeitems=None, linewidth=None, suppress=None, nanstr=None, " +
	"infstr=None, formatter=None, sign=None, floatmode=None, *, legacy=None, override_repr=None)"

func definePrint() {
	bind.Functions(numpy, func() []row {
		return []row{
			{"array2string(a, max_line_width=None, precision=None, suppress_small=None, separator=' ', prefix='', *, " +
				"formatter=None, threshold=None, edgeitems=None, sign=None, floatmode=None, suffix='', legacy=None)", np.Array2String},
			{"array_repr(arr, max_line_width=None, precision=None, suppress_small=None)", np.ArrayRepr},
			{"array_str(a, max_line_width=None, precision=None, suppress_small=None)", np.ArrayStr},
			{"format_float_positional(x, precision=None, unique=True, fractional=True, trim='k', sign=False, " +
				"pad_left=None, pad_right=None, min_digits=None)", np.FormatFloatPositional},
			{"format_float_scientific(x, precision=None, unique=True, trim='k', sign=False, pad_left=None, " +
				"exp_digits=None, min_digits=None)", np.FormatFloatScientific},
			{"binary_repr(num, width=None)", np.BinaryRepr},
			{"base_repr(number, base=2, padding=0)", np.BaseRepr},
			{"get_printoptions()", getPrintOptions},
		}
	})
	numpy.Extend(func() value.Members {
		return value.Functions(
			value.Def("set_printoptions"+printParameters, func(r *value.Run, args []any) any {
				changedPrintState(r, args).install(r)
				return nil
			}),
			value.Def("printoptions"+printParameters, func(_ *value.Run, args []any) any {
				return &printContext{args: slices.Clone(args)}
			}))
	})
	value.Register[*printContext](printContextType)
	bind.Methods(printContextType, func() []row {
		return []row{{"__enter__(self)", (*printContext).enter}, {"__exit__(self, *exception)", (*printContext).exit}}
	})
}

// A printState is a run's print options, and the script's own values for those
// that hold functions.
type printState struct {
	options                 *core.PrintOptions
	formatter, overrideRepr any
}

func currentPrintState(r *value.Run) *printState {
	return value.Local(r, func() *printState { return &printState{options: r.Env.Print} })
}

func (s printState) install(r *value.Run) { *currentPrintState(r), r.Env.Print = s, s.options }

// changedPrintState applies the arguments of set_printoptions. As in NumPy, the
// options that hold functions last only until the next change.
func changedPrintState(r *value.Run, args []any) (s printState) {
	c := core.Call{Name: "set_printoptions"}
	for i, param := range value.ParseSignature(c.Name + printParameters).Params {
		if !value.Given(args[i]) {
			continue
		}
		c.Set(param.Name, keywordValue(r, args[i]))
		switch param.Name {
		case "formatter":
			s.formatter = args[i]
		case "override_repr":
			s.overrideRepr = args[i]
		}
	}
	p := arrayprint.New(r.Env)
	p.Formatter, p.OverrideRepr = nil, nil
	p.Apply(&c, func(a *core.Array) any { return (*np.Array)(a) })
	s.options = &p.PrintOptions
	return s
}

func getPrintOptions(r *value.Run) *value.Dict {
	o, s := r.Env.PrintOptions(), currentPrintState(r)
	var legacy any = false
	if o.Legacy != "" {
		legacy = o.Legacy
	}
	return value.KeywordDict(r, []value.Keyword{
		{Name: "edgeitems", Value: o.EdgeItems}, {Name: "threshold", Value: o.Threshold},
		{Name: "floatmode", Value: o.FloatMode}, {Name: "precision", Value: o.Precision},
		{Name: "suppress", Value: o.Suppress}, {Name: "linewidth", Value: o.LineWidth},
		{Name: "nanstr", Value: o.NaN}, {Name: "infstr", Value: o.Inf}, {Name: "sign", Value: o.Sign},
		{Name: "formatter", Value: s.formatter}, {Name: "legacy", Value: legacy}, {Name: "override_repr", Value: s.overrideRepr},
	})
}

// A printContext is the value of np.printoptions(…), for a with statement.
type printContext struct {
	args  []any
	outer printState
}

var printContextType = &value.Type{Name: "printoptions", Module: "numpy", Slots: value.Slots{
	Call: func(r *value.Run, x any, args []any, kw []value.Keyword) any { // as a decorator
		return value.Call(r, value.GetAttr(r, r.Import("numpy._misc"), "_with_printoptions"), append([]any{value.Tuple(x.(*printContext).given())}, args...), kw)
	},
}}

// given returns the arguments, with None for those that were left out.
func (c *printContext) given() []any {
	args := slices.Clone(c.args)
	for i, x := range args {
		args[i] = orNone(x)
	}
	return args
}

func (c *printContext) enter(r *value.Run) *value.Dict {
	c.outer = *currentPrintState(r)
	changedPrintState(r, c.args).install(r)
	return getPrintOptions(r)
}

func (c *printContext) exit(r *value.Run, _ ...raw) { c.outer.install(r) }
