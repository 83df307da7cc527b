package rules

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

func (r recorder) binary(op value.Op, left, right val) val {
	if a, b := r.boxOf(left), r.boxOf(right); a == naturalBox && (b == a || b == intBox) || a == intBox && b == naturalBox {
		if v := r.unsignedBinary(op, r.open(r.Unbox(left)), r.open(r.Unbox(right))); v != nil {
			return v
		}
	}
	if _, isText := r.object(left).(string); isText && op.IsComparison() {
		return r.compareText(op, left, right)
	} else if _, isTuple := r.object(left).(value.Tuple); (isTuple || left.Type == r.tuple) && op.IsComparison() && !r.isArray(right) {
		return r.compareTuples(op, left, right, maxCompared)
	}
	x, ok := r.numbers(left, right)
	if !ok {
		return r.arrayOperator(op, left, right)
	}
	// np.float64 derives from float, so a Python complex on the left takes it for one.
	if x[0].python && x[0].Im != 0 && x[1].DType == dtype.Float64 && (op == value.Eq || !op.IsComparison()) {
		x[1].python = true
	}
	if x[0].python && x[1].python {
		return r.pythonBinary(op, x[0], x[1])
	}
	// The operator on float64 is C's pow, which differs from the ufunc for the roots of -0 and -inf.
	if a, b := x[0].DType, x[1].DType; op == value.Pow && (a == dtype.Float64 && (b == a || b == dtype.Int64) || a == dtype.Int64 && b == dtype.Float64) {
		if r.checked() != 0 && r.ufunc(ops.Power, x...) == nil {
			return nil
		}
		return tracer.Boxed(boxFor(dtype.Float64), r.realPower(r.asFloat(x[0]), r.asFloat(x[1])))
	}
	return r.ufunc(numpy.Operators[op], x...)
}

func (r recorder) unary(op value.Op, operand val) val {
	x, ok := r.number(operand)
	switch {
	case !ok:
		return r.elementwise(numpy.Operators[op], operand)
	case x.python:
		return r.pythonUnary(op, x)
	}
	return r.ufunc(numpy.Operators[op], x)
}

func resolve(u *ops.Ufunc, args []number) (loop *ops.Loop) {
	operands := make([]ops.Operand, len(args))
	for i, x := range args {
		operands[i] = ops.Operand{DType: x.DType, Weak: x.python && x.DType != dtype.Bool}
		if x.python && x.DType == dtype.Uint64 {
			operands[i].DType = dtype.Int64
		}
	}
	if np.Try(func() { loop = u.Resolve(operands, dtype.DType{}, dtype.SameKind) }) != nil {
		return nil
	}
	return loop
}

// ufunc applies a ufunc to scalars, as NumPy does.
func (r recorder) ufunc(u *ops.Ufunc, args ...number) val {
	if u == nil || len(args) != u.In || r.run.Env.PromotesByValue() {
		return nil
	}
	loop := resolve(u, args)
	if loop == nil {
		return nil
	}
	in, ok := r.inputs(loop, args)
	if !ok {
		return nil
	}
	// A trace leaves where the loop would report, and the interpreter decides whether that counts.
	loop = loop.Checked(ops.Check{Kinds: r.checked(), Wrapping: true})
	var results []val
	for _, out := range r.apply(loop, in) {
		results = append(results, r.box(number{Val: out}))
	}
	switch len(results) {
	case 0:
		return nil
	case 1:
		return results[0]
	}
	return makeTuple(r, results)
}

// inputs converts operands to the dtypes of a loop. It skips those that are only a dtype.
func (r recorder) inputs(loop *ops.Loop, args []number) (in []ops.Val, ok bool) {
	in = make([]ops.Val, len(args))
	for i, x := range args {
		if x.python && x.DType == dtype.Uint64 && loop.In[i] != dtype.Uint64 || boxFor(loop.In[i]) == nil {
			return nil, false
		} else if x.Re == 0 {
			continue
		}
		if in[i], ok = r.convert(x, loop.In[i], true); !ok {
			return nil, false
		}
	}
	return in, true
}

// emit records a loop as it stands.
func (r recorder) emit(loop *ops.Loop, in ...ops.Val) []ops.Val {
	return arrays.Splice(r.Recorder, in, func(e ops.Emitter, x []ops.Val) []ops.Val { return e.Apply(loop, x...) })
}

// apply records a loop on values of its input dtypes, in its cheapest exact form.
func (r recorder) apply(loop *ops.Loop, in []ops.Val) []ops.Val {
	switch u := loop.Ufunc; {
	case u == ops.Power && loop.In[1].Kind() == dtype.KindComplex && (!r.IsConst(in[1].Re) || !r.IsConst(in[1].Im)):
		return nil
	case u == ops.Power:
		if special := r.fixedPower(loop, in[1]); special != nil {
			loop, in = special, in[:1]
		}
	case (u == ops.FloorDivide || u == ops.Remainder || u == ops.Divmod) && loop.In[0].IsInteger():
		if out := r.divide(loop, in[0], in[1]); out != nil {
			return out
		}
	}
	return r.emit(loop, in...)
}

// fixedPower returns the loop for a special exponent, or nil, and guards that it stays so.
func (r recorder) fixedPower(loop *ops.Loop, exponent ops.Val) *ops.Loop {
	boxed := r.Object(r.box(number{Val: exponent})).(value.Scalar)
	special, _ := ops.Specialise(loop, boxed.Data())
	switch {
	case r.IsConst(exponent.Re):
	case exponent.DType.IsInteger():
		return nil // every form is exact
	case special != nil:
		r.GuardValue(r.Convert(exponent.Re, ir.F64))
	default:
		r.isOrdinary(r.Convert(exponent.Re, ir.F64))
	}
	return special
}

// isOrdinary reports, under a guard, whether an exponent is none of the special ones.
func (r recorder) isOrdinary(exponent ir.Ref) bool {
	whole := r.Op(ir.Eq, r.Op(ir.Trunc, exponent), exponent)
	small := r.Op(ir.Le, r.Op(ir.Abs, exponent), r.Float(ops.MaxFixedExponent))
	return !r.Holds(r.Op(ir.Or, r.Op(ir.And, whole, small), r.Op(ir.Eq, exponent, r.Float(0.5))))
}

// divide records integer division by a positive divisor, and returns nil for any other.
func (r recorder) divide(loop *ops.Loop, x, y ops.Val) []ops.Val {
	dt := x.DType
	if dt == dtype.Uint64 {
		return r.divideUnsigned(loop, x, y)
	}
	divisor := r.Convert(y.Re, ir.I64)
	if !r.Holds(r.Op(ir.Lt, r.Int(0), divisor)) {
		return nil
	}
	q, rest := r.DivMod(r.Convert(x.Re, ir.I64), divisor)
	both := []ops.Val{{DType: dt, Re: r.Convert(q, ops.PartType(dt))}, {DType: dt, Re: r.Convert(rest, ops.PartType(dt))}}
	if loop.Ufunc == ops.Remainder {
		return both[1:]
	}
	return both[:len(loop.Out)]
}

func (r recorder) divideUnsigned(loop *ops.Loop, x, y ops.Val) []ops.Val {
	divisor := r.Bits(y.Re)
	special, extra := ops.Specialise(loop, unsafe.Pointer(&divisor))
	if special == nil || !r.IsConst(y.Re) {
		return nil
	}
	in := []ops.Val{x}
	for _, word := range extra {
		in = append(in, ops.Val{DType: dtype.Uint64, Re: r.Const(ir.U64, word)})
	}
	return r.emit(special, in...)
}

// real records a ufunc on float64s.
func (r recorder) real(u *ops.Ufunc, args ...ir.Ref) []ops.Val {
	operands, in := make([]number, len(args)), make([]ops.Val, len(args))
	for i, x := range args {
		in[i] = ops.Val{DType: dtype.Float64, Re: x}
		operands[i].Val = in[i]
	}
	return r.emit(resolve(u, operands), in...)
}
