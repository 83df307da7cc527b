package numpy

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// fromPyFunc is np.frompyfunc: a ufunc on objects.
func fromPyFunc(r *value.Run, fn raw, in, out int, identity raw) raw {
	if !value.IsCallable(fn) {
		value.Raise(value.TypeError, "function must be callable")
	}
	if in < 1 || out < 0 || in > 64-out {
		value.Raise(value.ValueError, "a ufunc takes at least one input, and at most 64 inputs and outputs")
	}
	name, _ := value.LookupAttr(r, fn, "__name__")
	text, _ := name.(string)
	u := &ops.Ufunc{Name: cmp.Or(text, "?") + " (vectorized)", In: in, Out: out, Reorderable: !value.IsAbsent(identity)}
	if u.Reorderable {
		u.Identity = identity
	}
	held := core.Zeros(r.Env, dtype.Object, []int{2}, nil).Objects() // where a census finds them
	held[0], held[1] = fn, u.Identity
	u.Func = r.Env.Objects.(*scriptObjects).function(func(operands []any) any {
		result := value.Call(r, held[0], slices.Clone(operands), nil)
		if items, ok := result.(value.Tuple); out > 1 && (!ok || len(items) != out) {
			value.Raise(value.ValueError, "%s must return a tuple of %d results", u.Name, out)
		}
		return result
	})
	b := value.Fusing(u.Name, func(r *value.Run, args []any, kw []value.Keyword, _ value.Op) any {
		r.Settle(args)
		return callPyFunc(r, u, args, kw)
	})
	b.Class, b.Data, b.Params = ufuncType, u, ufuncParams(in, out)
	bind.Dispatching(b, "numpy", nil)
	return b
}

// opOf returns package np's handle on a ufunc.
func opOf(u *ops.Ufunc) np.Op {
	switch {
	case u.Func == nil:
		return publicOps()[u.ID]
	case u.Out != 1:
		value.Raise(value.ValueError, "only supported for functions that return a single value")
	case u.Reorderable && u.Identity == nil:
		return np.FromFunc(u.Func, u.In, npcall.Keyword("initial", core.None{}))
	}
	return np.FromFunc(u.Func, u.In, np.WithInitial(u.Identity))
}

func callPyFunc(r *value.Run, u *ops.Ufunc, args []any, kw []value.Keyword) any {
	if len(args) < u.In || len(args) > u.In+u.Out {
		value.Raise(value.TypeError, "%s() takes from %d to %d positional arguments but %d were given", u.Name, u.In, u.In+u.Out, len(args))
	}
	outs, opts := ufuncKeywords(r, u, args[u.In:], kw)
	operands := make([]any, u.In)
	for i := range operands {
		operands[i] = operand(r, args[i])
	}
	op := np.FromFunc(u.Func, u.In)
	if u.Out == 1 {
		result, _ := op.Call(operands, opts...)
		return givenOr(r, outs[0], result)
	}
	tuples, _ := op.Call(operands, opts[:len(opts)-1]...)
	for i := range outs {
		part, _ := np.FromFunc(func(x []any) any {
			if results, ok := x[0].(value.Tuple); ok {
				return results[i]
			}
			return nil // where the mask is false
		}, 1).Call([]any{tuples}, append(slices.Clip(opts[:len(opts)-1]), bind.Option(r, "out", outs[i]))...)
		outs[i] = givenOr(r, outs[i], part)
	}
	return outs
}

// givenOr returns the output that the caller gave, or else the result.
func givenOr(r *value.Run, out any, result *np.Array) any {
	if out != nil {
		return out
	}
	return bind.FromGo(r, result)
}
