package numpy

import (
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/objects"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// ufuncType is the Class of the Builtins that stand for ufuncs. Their Data is the *ops.Ufunc, or a *gufunc.
var ufuncType = &value.Type{Name: "ufunc", Module: "numpy", KeepsNothing: true}

// publicOps holds package np's handle on each ufunc, by ID.
var publicOps = sync.OnceValue(func() []np.Op {
	all := make([]np.Op, len(ops.All()))
	for _, u := range ops.All() {
		all[u.ID], _ = np.LookupOp(u.Name)
	}
	return all
})

func defineUfunc() {
	ufuncType.Repr = func(_ *value.Run, x any) string { return "<ufunc '" + x.(*value.Builtin).Name + "'>" }
	numpy.Extend(ufuncObjects)
	numpy.Extend(gufuncObjects)
	defineUfuncAttributes()
	bind.Methods(ufuncType, func() []row {
		return []row{
			{"reduce(self, array, axis=0, dtype=None, out=None, keepdims=False, initial=_, where=True) -> fused", np.Reduce},
			{"accumulate(self, array, axis=0, dtype=None, out=None)", np.Accumulate},
			{"reduceat(self, array, indices, axis=0, dtype=None, out=None)", np.ReduceAt},
			{"outer(self, A, B, /, *, out=None, where=True, dtype=None, casting='same_kind', order='K', subok=True) -> lazy", outer},
			{"resolve_dtypes(self, dtypes, /, *, signature=None, casting='same_kind', reduction=False)", resolveDTypes},
			{"at(self, a, indices, b=None, /)", func(r *value.Run, ufunc, a, index raw, b any) {
				np.At(elementwiseOnly(ufunc, value.TypeError), target(a), value.Tuple(indices(r, index)), b, env(r))
			}},
		}
	})
}

// outer is ufunc.outer, which gives both results of a ufunc that has two.
func outer(ufunc raw, x, y any, opts ...np.Option) any {
	op := elementwiseOnly(ufunc, value.TypeError)
	if op != np.OpDivMod {
		return op.Outer(x, y, opts...)
	}
	a, b := np.AsArray(x, opts[0]), np.AsArray(y, opts[0])
	quotient, remainder := np.DivMod(a.Reshape(append(a.Shape(), slices.Repeat([]int{1}, b.NDim())...)...), b, opts...)
	return value.Tuple{quotient, remainder}
}

// target checks that an argument which is written to is an array.
func target(x any) *np.Array {
	a, ok := plainArray(x).(*np.Array)
	if !ok {
		value.Raise(value.TypeError, "the argument must be an array, not '%s'", value.TypeName(x))
	}
	return a
}

// resolveDTypes takes a dtype for each input, or Python's int, float or complex for a weak one,
// and a dtype or None for each output.
func resolveDTypes(r *value.Run, u *ops.Ufunc, types []raw, signature, casting raw, reduction bool) []dtype.DType {
	if reduction && len(types) == 3 && types[0] == nil {
		if types[2] != nil {
			value.Raise(value.TypeError, "Output dtype must not be passed for reductions, pass the first input instead.")
		}
		types[0] = np.Reduce(opOf(u), np.Zeros(toDType(r, types[1]), 1), env(r)).DType() // which widens small integers
	}
	request, kw := cutSignature(r, u, []value.Keyword{{Name: "signature", Value: signature}})
	opts := []np.Option{env(r), bind.Option(r, "casting", casting)}
	for _, k := range kw {
		opts = append(opts, bind.Option(r, k.Name, k.Value))
	}
	if len(types) != u.In+u.Out {
		value.Raise(value.TypeError, "resolve_dtypes: %s needs %d dtypes, with None for an output to find", u.Name, u.In+u.Out)
	}
	weak := map[*value.Type]any{value.IntType: 0, value.FloatType: 0.0, value.ComplexType: 0i}
	operands, outs := make([]any, u.In), make([]*np.Array, u.Out)
	for i, x := range types {
		switch class, _ := x.(*value.Type); {
		case i < u.In && weak[class] != nil:
			operands[i] = weak[class]
		case i < u.In && x == nil:
			value.Raise(value.TypeError, "All input dtypes must be provided (except the first one in reductions)")
		case i < u.In:
			operands[i] = toDType(r, x)
		case x != nil:
			outs[i-u.In] = np.Zeros(toDType(r, x), 0)
		}
	}
	request.impose(r, opOf(u), operands, opts)
	in, out := opOf(u).Loop(operands, append(opts, np.Out(outs...))...)
	return append(in, out...)
}

func loopTypes(u *ops.Ufunc) (all []string) {
	onObjects := strings.Repeat("O", u.In) + "->" + strings.Repeat("O", u.Out)
	if u.Func != nil {
		return []string{onObjects}
	}
	for _, loop := range u.Loops() {
		if minifloat.IsExtension(loop.In[len(loop.In)-1]) || minifloat.IsExtension(loop.In[0]) {
			continue
		}
		var text []byte
		for i, dt := range slices.Concat(loop.In, loop.Out) {
			if i == u.In {
				text = append(text, "->"...)
			}
			text = append(text, dt.Char())
		}
		all = append(all, string(text))
	}
	if objects.HasLoop(u) {
		all = append(all, onObjects)
	}
	return all
}

func ufuncObjects() value.Members {
	// Where, clip and i0 are functions, in NumPy.
	m := ufuncsNamed(func(u *ops.Ufunc) bool { return u != ops.Where && u != ops.Clip && u != ops.I0 && !u.IsSpecial() })
	m["ufunc"] = ufuncType
	return m
}

// ufuncsNamed returns the ufuncs that are wanted, each under its names.
func ufuncsNamed(wanted func(*ops.Ufunc) bool) value.Members {
	m := value.Members{}
	for _, u := range ops.All() {
		if !wanted(u) {
			continue
		}
		b := value.Fusing(u.Name, func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
			if len(kw) == 0 && len(args) == u.In {
				return apply(r, u, temp, args)
			}
			return applyWithKeywords(r, u, args, kw)
		})
		b.Class, b.Data, b.KeepsNothing, m[u.Name] = ufuncType, u, true, b
		b.Params = ufuncParams(u.In, u.Out)
		bind.Dispatching(b, "numpy", nil)
		for _, alias := range u.Aliases() {
			m[alias] = b
		}
	}
	return m
}

func toUfunc(x any) *ops.Ufunc {
	b, ok := x.(*value.Builtin)
	if !ok || b.Class != ufuncType {
		value.Raise(value.TypeError, "expected a ufunc, not '%s'", value.TypeName(x))
	}
	if u, ok := b.Data.(*ops.Ufunc); ok {
		return u
	}
	return ops.Multiply // see gufunc
}

// apply calls a ufunc on a script's values, which may be virtual.
func apply(r *value.Run, u *ops.Ufunc, temp value.Op, operands []any) any {
	if v, ok := applyToNumbers(r, u, operands); ok {
		return v
	}
	return applyToArrays(r, u, temp, append(make([]any, 0, 2), operands...))
}

func applyToArrays(r *value.Run, u *ops.Ufunc, temp value.Op, operands []any) any {
	for i, x := range operands { // before any is taken, as the items of a list may run script code
		if _, isVirtual := x.(*value.Virtual); !isVirtual {
			operands[i] = dataOperand(r, x)
		}
	}
	for i, x := range operands {
		operands[i] = bind.Take(r, x)
	}
	if temp != 0 && u.Out == 1 {
		bind.MarkLazy(operands)
	}
	first, second := publicOps()[u.ID].Call(operands, env(r))
	if second != nil {
		both := np.Eval(first, second)
		markQuotient(both[0], operands[u.In-1])
		return bind.FromGo(r, value.TupleOf(both))
	}
	if u == ops.FloorDivide && timeDType(operands[1]).IsTime() {
		first = first.Eval(env(r))
		markQuotient(first, operands[1])
	}
	if u == ops.Power && first.DType().IsInteger() {
		if n, ok := operands[1].(int); !ok || n < 0 {
			temp = 0 // a negative exponent must fail here
		}
	}
	return asScalar(r, bind.DeferOrEval(r, first, temp))
}

// markQuotient notes that NumPy counts how often one duration goes into another in long long.
func markQuotient(quotient *np.Array, divisor any) {
	if timeDType(divisor).IsTime() {
		header(quotient).Mark(core.LongLong)
	}
}

func applyWithKeywords(r *value.Run, u *ops.Ufunc, args []any, kw []value.Keyword) any {
	if len(args) < u.In || len(args) > u.In+u.Out {
		value.Raise(value.TypeError, "%s() takes from %d to %d positional arguments but %d were given", u.Name, u.In, u.In+u.Out, len(args))
	}
	value.ForceAll(r, args[u.In:])
	request, kw := cutSignature(r, u, kw)
	var style bind.Style
	if i := keywordIndex(kw, "out"); i >= 0 && kw[i].Value == value.Ellipsis && len(args) == u.In {
		kw, style = slices.Delete(slices.Clone(kw), i, i+1), bind.KeepArray
	}
	outs, opts := ufuncKeywords(r, u, args[u.In:], kw)
	operands := args[:u.In]
	for i, x := range operands {
		operands[i] = dataOperand(r, bind.Take(r, x))
	}
	r.Flush()
	request.impose(r, publicOps()[u.ID], operands, opts)
	first, second := publicOps()[u.ID].Call(operands, opts...)
	all := make(value.Tuple, u.Out)
	for i, result := range []*np.Array{first, second}[:u.Out] {
		all[i] = outs[i]
		if outs[i] == nil {
			all[i] = style.Array(r, bind.DeferOrEval(r, result, 0).(*np.Array))
		}
	}
	if u.Out == 1 {
		return all[0]
	}
	return all
}

// ufuncKeywords returns the outputs, given by position or by name, and all options.
func ufuncKeywords(r *value.Run, u *ops.Ufunc, positional []any, kw []value.Keyword) (outs value.Tuple, opts []np.Option) {
	outs, opts = make(value.Tuple, u.Out), []np.Option{env(r)}
	copy(outs, positional)
	for _, k := range kw {
		given, several := k.Value.(value.Tuple)
		switch {
		case k.Name != "out":
			opts = append(opts, bind.Option(r, k.Name, k.Value))
		case len(positional) > 0:
			value.Raise(value.TypeError, "cannot specify 'out' as both a positional and keyword argument")
		case several && len(given) != u.Out:
			value.Raise(value.ValueError, "The 'out' tuple must have exactly one entry per ufunc output")
		case several:
			copy(outs, given)
		case u.Out > 1 && k.Value != nil:
			value.Raise(value.TypeError, "'out' must be a tuple of arrays")
		default:
			outs[0] = k.Value
		}
	}
	return outs, append(opts, bind.Option(r, "out", outs))
}
