package ops

import (
	"github.com/numjit/numjit/internal/engine/ops/complexmath"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A body emits a loop's results from arguments that have the loop's input dtypes.
// Apply fills in the results' dtypes. The types below adapt each shape of formula.
type body interface {
	emit(e Emitter, x []Val) []Val
}

type (
	primitive ir.Op
	general   func(e Emitter, x []Val) []Val

	unary      func(x expr.V) expr.V
	binary     func(x, y expr.V) expr.V
	ternary    func(x, y, z expr.V) expr.V
	unaryPair  func(x expr.V) (expr.V, expr.V)
	binaryPair func(x, y expr.V) (expr.V, expr.V)

	complexUnary   func(z expr.C) expr.C
	widened        func(z expr.C) expr.C // computed in double precision
	complexBinary  func(z, w expr.C) expr.C
	complexTernary func(z, v, w expr.C) expr.C
	complexMeasure func(z expr.C) expr.V
	complexTest    func(z, w expr.C) expr.V
)

func (op primitive) emit(e Emitter, x []Val) []Val {
	args := make([]ir.Ref, len(x))
	for i := range x {
		args[i] = x[i].Re
	}
	return []Val{{Re: e.Op(ir.Op(op), args...)}}
}

func (f general) emit(e Emitter, x []Val) []Val { return f(e, x) }

func (f unary) emit(e Emitter, x []Val) []Val { return reals(f(e.re(x[0]))) }

func (f binary) emit(e Emitter, x []Val) []Val { return reals(f(e.re(x[0]), e.re(x[1]))) }

func (f ternary) emit(e Emitter, x []Val) []Val {
	return reals(f(e.re(x[0]), e.re(x[1]), e.re(x[2])))
}

func (f unaryPair) emit(e Emitter, x []Val) []Val { return reals(f(e.re(x[0]))) }

func (f binaryPair) emit(e Emitter, x []Val) []Val { return reals(f(e.re(x[0]), e.re(x[1]))) }

func (f complexUnary) emit(e Emitter, x []Val) []Val { return oneComplex(f(e.complex(x[0]))) }

func (f widened) emit(e Emitter, x []Val) []Val {
	return oneComplex(complexmath.InDouble(f, e.complex(x[0])))
}

func (f complexBinary) emit(e Emitter, x []Val) []Val {
	return oneComplex(f(e.complex(x[0]), e.complex(x[1])))
}

func (f complexTernary) emit(e Emitter, x []Val) []Val {
	return oneComplex(f(e.complex(x[0]), e.complex(x[1]), e.complex(x[2])))
}

func (f complexMeasure) emit(e Emitter, x []Val) []Val { return reals(f(e.complex(x[0]))) }

func (f complexTest) emit(e Emitter, x []Val) []Val {
	return reals(f(e.complex(x[0]), e.complex(x[1])))
}

func (e Emitter) re(v Val) expr.V { return e.value(v.Re) }

func (e Emitter) complex(v Val) expr.C { return expr.C{Re: e.value(v.Re), Im: e.value(v.Im)} }

func reals(xs ...expr.V) []Val {
	out := make([]Val, len(xs))
	for i, x := range xs {
		out[i].Re = x.Ref
	}
	return out
}

func oneComplex(z expr.C) []Val { return []Val{{Re: z.Re.Ref, Im: z.Im.Ref}} }

// unchanged is the body that returns its first argument.
func unchanged(_ Emitter, x []Val) []Val { return []Val{x[0]} }

// always is the body that returns a constant truth value.
type always bool

func (b always) emit(e Emitter, _ []Val) []Val {
	if b {
		return []Val{{Re: e.Bits(ir.Bool, 1)}}
	}
	return []Val{{Re: e.Bits(ir.Bool, 0)}}
}
