package chunked

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// Apply returns the result of any ufunc, as in Apply(np.OpSqrt, x). The arguments are its operands,
// which broadcast and promote as in package np, and any options: np.WithDType, np.WithCasting.
// The ufuncs of package special are found by np.LookupOp.
func Apply(op np.Op, args ...any) *Array {
	operands, opts := splitOptions(args)
	return apply(op, opts, operands...)
}

// ApplyPair is Apply for a ufunc with two results, such as np.OpDivMod. For any other the second is nil.
func ApplyPair(op np.Op, args ...any) (first, second *Array) {
	operands, opts := splitOptions(args)
	return applyPair(op, opts, operands)
}

func splitOptions(args []any) (operands []any, opts []np.Option) {
	for _, x := range args {
		if option, ok := x.(np.Option); ok {
			opts = append(opts, option)
		} else {
			operands = append(operands, x)
		}
	}
	return operands, opts
}

func apply(op np.Op, opts []np.Option, operands ...any) *Array {
	first, second := applyPair(op, opts, operands)
	if second != nil {
		fault.Raise(fault.Type, "%s has two results; use ApplyPair", op)
	}
	return first
}

func applyPair(op np.Op, opts []np.Option, operands []any) (first, second *Array) {
	for i, x := range operands {
		operands[i] = unwrap(x)
	}
	if c := begin(op.String(), opts, "dtype", "casting"); c.Has("dtype") || c.Has("casting") {
		graph.CastOperands(op, operands, c.Pass("dtype", "casting"))
	}
	results := graph.Apply(op, operands...)
	if len(results) == 2 {
		second = public(results[1])
	}
	return public(results[0]), second
}

// Where returns x where cond is true and y elsewhere. None of np.Where's options applies.
func Where(cond, x, y any, opts ...np.Option) *Array {
	begin("where", opts)
	return Apply(graph.Op("where"), cond, x, y)
}

// Clip limits a to the range from low to high, of which either may be nil. The options are those of Apply.
func (a *Array) Clip(low, high any, opts ...np.Option) *Array {
	if a.DType().IsInteger() { // a bound that the dtype cannot reach is no bound
		info := dtype.IInfo(a.DType())
		if n, ok := low.(int); ok && int64(n) < info.Min {
			low = nil
		}
		if n, ok := high.(int); ok && n > 0 && uint64(n) > info.Max {
			high = nil
		}
	}
	switch {
	case low == nil && high == nil:
		return apply(np.OpMinimum, opts, a, a)
	case low == nil:
		return apply(np.OpMinimum, opts, a, high)
	case high == nil:
		return apply(np.OpMaximum, opts, a, low)
	}
	return apply(graph.Op("clip"), opts, a, low, high)
}

// AsType returns a cast to dt, in native byte order. Option: np.WithCasting (by default any cast is allowed).
func (a *Array) AsType(dt dtype.DType, opts ...np.Option) *Array {
	c := begin("astype", opts, "casting")
	if c.ValueCasting(dtype.Unsafe) == dtype.SameValue {
		c.Fail(fault.Unsupported, "the casting 'same_value' has no chunked form")
	}
	sample := np.Zeros(a.DType(), 0).AsType(dt, c.Pass("casting")...)
	return public(a.node().AsType(sample.DType().Native()))
}

// Real returns the real parts.
func (a *Array) Real() *Array {
	if a.DType().Kind() != dtype.KindComplex {
		return a
	}
	return public(graph.Function(graph.Real, 0, a.DType().Real(), a.Shape(), a.node()))
}

// Imag returns the imaginary parts, which are zeros unless a is complex.
func (a *Array) Imag() *Array {
	if a.DType().Kind() != dtype.KindComplex {
		return public(nodeOf(np.Zeros(a.DType())).Broadcast(a.Shape()).Like(a.node()))
	}
	return public(graph.Function(graph.Imag, 0, a.DType().Real(), a.Shape(), a.node()))
}

// Round is np.Round. Option: np.WithDecimals.
func (a *Array) Round(opts ...np.Option) *Array {
	c := begin("round", opts, "decimals")
	sample := np.Zeros(a.node().Computable().Type(), 0).Round(c.Pass("decimals")...)
	return public(graph.Function(graph.Round, c.Int("decimals", 0), sample.DType(), a.Shape(), a.node()))
}

// isNumber returns where a is not NaN.
func (a *Array) isNumber() *Array { return a.Equal(a) }

// replaceNaN returns a with value in the place of each NaN.
func (a *Array) replaceNaN(value any) *Array {
	if !a.DType().IsInexact() {
		return a
	}
	return Where(a.isNumber(), a, value)
}

// mask returns the keyword where with a's shape, or nil.
func (a *Array) mask(c *npcall.Call) *Array {
	if !c.Has("where") || c.Any("where") == true {
		return nil
	}
	return BroadcastTo(c.Any("where"), a.Shape()).AsType(dtype.Bool, np.WithCasting(dtype.Safe))
}
