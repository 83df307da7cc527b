package ops

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Comparison and choice, under NumPy's names. Complex numbers are ordered by their
// real parts first. Of 0 and -0, maximum and minimum choose as NumPy does on x86. In a
// reduction they count -0 as the less, so that it has the same bits in any order.
var (
	Equal = &Ufunc{Name: "equal", In: 2, Out: 1, rule: comparison, result: boolResult,
		all: primitive(ir.Eq), complex: complexTest(expr.C.Eq)}
	NotEqual = &Ufunc{Name: "not_equal", In: 2, Out: 1, rule: comparison, result: boolResult,
		all: primitive(ir.Ne), complex: complexTest(complexNotEqual)}
	Less         = &Ufunc{Name: "less", In: 2, Out: 1, rule: comparison, result: boolResult, all: order{op: ir.Lt}}
	LessEqual    = &Ufunc{Name: "less_equal", In: 2, Out: 1, rule: comparison, result: boolResult, all: order{op: ir.Le}}
	Greater      = &Ufunc{Name: "greater", In: 2, Out: 1, rule: comparison, result: boolResult, all: order{ir.Lt, true}}
	GreaterEqual = &Ufunc{Name: "greater_equal", In: 2, Out: 1, rule: comparison, result: boolResult, all: order{ir.Le, true}}

	Maximum = &Ufunc{Name: "maximum", In: 2, Out: 1, Reorderable: true, rule: uniform,
		boolean: primitive(ir.Or), integer: primitive(ir.Max), float: extremum(ir.Max), folding: binary(maximum),
		complex: complexBinary(complexMaximum)}
	Minimum = &Ufunc{Name: "minimum", In: 2, Out: 1, Reorderable: true, rule: uniform,
		boolean: primitive(ir.And), integer: primitive(ir.Min), float: extremum(ir.Min), folding: binary(minimum),
		complex: complexBinary(complexMinimum)}
	Fmax = &Ufunc{Name: "fmax", In: 2, Out: 1, Reorderable: true, rule: uniform,
		boolean: primitive(ir.Or), integer: primitive(ir.Max), float: binary(fmax), complex: complexBinary(complexFmax)}
	Fmin = &Ufunc{Name: "fmin", In: 2, Out: 1, Reorderable: true, rule: uniform,
		boolean: primitive(ir.And), integer: primitive(ir.Min), float: binary(fmin), complex: complexBinary(complexFmin)}

	Clip = &Ufunc{Name: "clip", In: 3, Out: 1, rule: uniform, floats: ofNumPy,
		boolean: ternary(boolClip), integer: ternary(intClip), float: ternary(floatClip), complex: complexTernary(complexClip)}
	Where = &Ufunc{Name: "where", In: 3, Out: 1, rule: choice,
		all: primitive(ir.Select), complex: general(complexWhere)}
)

var comparisonRows = []*Ufunc{
	Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Maximum, Minimum, Fmax, Fmin, Clip, Where,
}

// An order is the body of < or <=, or with its arguments swapped, of > or >=.
type order struct {
	op      ir.Op
	swapped bool
}

func (o order) emit(e Emitter, args []Val) []Val {
	x, y := args[0], args[1]
	if o.swapped {
		x, y = y, x
	}
	switch {
	case x.Im != 0:
		return reals(complexBefore(o.op, e.complex(x), e.complex(y)))
	case e.TypeOf(x.Re) != ir.Bool:
		return reals(e.re(x).Op(o.op, e.re(y)))
	case o.op == ir.Lt:
		return reals(e.re(x).Not().And(e.re(y)))
	}
	return reals(e.re(x).Not().Or(e.re(y)))
}

// mixedSigns compares an int64 with a uint64 exactly: a negative number stands to
// any uint64 as 0 does to 1.
type mixedSigns struct{ unsigned body }

func (m mixedSigns) emit(e Emitter, x []Val) []Val {
	signed := 0
	if e.TypeOf(x[1].Re) == ir.I64 {
		signed = 1
	}
	s, u := e.re(x[signed]), e.re(x[1-signed])
	args := make([]Val, 2)
	args[signed].Re = s.Max(0).Unsigned().Ref
	args[1-signed].Re = s.Lt(0).Select(1, u).Ref
	return m.unsigned.emit(e, args)
}

func complexNotEqual(z, w expr.C) expr.V { return z.Eq(w).Not() }

// complexBefore applies Lt or Le. It is false if any part is a NaN.
func complexBefore(op ir.Op, z, w expr.C) expr.V {
	ordered := z.Im.Eq(z.Im).And(w.Im.Eq(w.Im))
	return z.Re.Lt(w.Re).And(ordered).Or(z.Re.Eq(w.Re).And(z.Im.Op(op, w.Im)))
}

// An extremum is Max or Min of floats, spreading NaN. A tie goes to the second operand,
// and in float16 to the first.
type extremum ir.Op

func (op extremum) emit(e Emitter, args []Val) []Val {
	x, y := e.re(args[0]), e.re(args[1])
	if args[0].DType == dtype.Float16 {
		x, y = y, x
	}
	return reals(x.IsNaN().Select(x, x.Op(ir.Op(op), y)))
}

// minimum merges both orders of Min. They differ only for two zeros, where the
// sign bit wins, and for a NaN, whose bits stay a NaN's under Or.
func minimum(x, y expr.V) expr.V { return x.Min(y).Or(y.Min(x)) }

// maximum does the same, and then takes away a sign that only one zero had.
func maximum(x, y expr.V) expr.V {
	p, q := x.Max(y), y.Max(x)
	return p.Or(q).Xor(p.Xor(q).Sign())
}

func fmin(x, y expr.V) expr.V { return unlessNaN(x, y, minimum(x, y)) }

func fmax(x, y expr.V) expr.V { return unlessNaN(x, y, x.Max(y).And(y.Max(x))) }

// unlessNaN returns both, or the other of x and y if one is a NaN.
func unlessNaN(x, y, both expr.V) expr.V { return y.IsNaN().Select(x, x.IsNaN().Select(y, both)) }

func complexMaximum(z, w expr.C) expr.C {
	return z.IsNaN().Or(complexBefore(ir.Le, w, z)).SelectC(z, w)
}

func complexMinimum(z, w expr.C) expr.C {
	return z.IsNaN().Or(complexBefore(ir.Le, z, w)).SelectC(z, w)
}

func complexFmax(z, w expr.C) expr.C { return w.IsNaN().Or(complexBefore(ir.Le, w, z)).SelectC(z, w) }

func complexFmin(z, w expr.C) expr.C { return w.IsNaN().Or(complexBefore(ir.Le, z, w)).SelectC(z, w) }

func boolClip(x, low, high expr.V) expr.V { return x.Or(low).And(high) }

func intClip(x, low, high expr.V) expr.V { return x.Max(low).Min(high) }

// floatClip tests the bounds apart from x, so that scalar bounds are tested once.
func floatClip(x, low, high expr.V) expr.V {
	poison := low.IsNaN().Or(high.IsNaN()).Select(math.NaN(), x.Like(0))
	return x.AtLeast(low).AtMost(high).Or(poison)
}

func complexClip(z, low, high expr.C) expr.C {
	before := func(z, w expr.C) expr.V { return z.Re.Eq(w.Re).Select(z.Im.Lt(w.Im), z.Re.Lt(w.Re)) }
	z = z.IsNaN().Or(before(low, z)).SelectC(z, low)
	return z.IsNaN().Or(before(z, high)).SelectC(z, high)
}

func complexWhere(e Emitter, x []Val) []Val {
	return oneComplex(e.re(x[0]).SelectC(e.complex(x[1]), e.complex(x[2])))
}
