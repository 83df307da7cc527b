package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// An Op is a ufunc as a value, for Reduce, Accumulate, ReduceAt and At.
type Op struct{ row *ops.Ufunc }

// The ufuncs, each named after its function.
var (
	OpAdd          = Op{ops.Add}
	OpSubtract     = Op{ops.Subtract}
	OpMultiply     = Op{ops.Multiply}
	OpDivide       = Op{ops.Divide}
	OpFloorDivide  = Op{ops.FloorDivide}
	OpRemainder    = Op{ops.Remainder}
	OpFmod         = Op{ops.Fmod}
	OpPower        = Op{ops.Power}
	OpFloatPower   = Op{ops.FloatPower}
	OpNegative     = Op{ops.Negative}
	OpPositive     = Op{ops.Positive}
	OpAbsolute     = Op{ops.Absolute}
	OpFabs         = Op{ops.Fabs}
	OpSign         = Op{ops.Sign}
	OpConjugate    = Op{ops.Conjugate}
	OpSquare       = Op{ops.Square}
	OpReciprocal   = Op{ops.Reciprocal}
	OpGCD          = Op{ops.GCD}
	OpLCM          = Op{ops.LCM}
	OpSqrt         = Op{ops.Sqrt}
	OpCbrt         = Op{ops.Cbrt}
	OpHypot        = Op{ops.Hypot}
	OpExp          = Op{ops.Exp}
	OpExp2         = Op{ops.Exp2}
	OpExpm1        = Op{ops.Expm1}
	OpLog          = Op{ops.Log}
	OpLog2         = Op{ops.Log2}
	OpLog10        = Op{ops.Log10}
	OpLog1p        = Op{ops.Log1p}
	OpLogAddExp    = Op{ops.Logaddexp}
	OpLogAddExp2   = Op{ops.Logaddexp2}
	OpSin          = Op{ops.Sin}
	OpCos          = Op{ops.Cos}
	OpTan          = Op{ops.Tan}
	OpArcsin       = Op{ops.Arcsin}
	OpArccos       = Op{ops.Arccos}
	OpArctan       = Op{ops.Arctan}
	OpArctan2      = Op{ops.Arctan2}
	OpSinh         = Op{ops.Sinh}
	OpCosh         = Op{ops.Cosh}
	OpTanh         = Op{ops.Tanh}
	OpArcsinh      = Op{ops.Arcsinh}
	OpArccosh      = Op{ops.Arccosh}
	OpArctanh      = Op{ops.Arctanh}
	OpDeg2Rad      = Op{ops.Deg2Rad}
	OpRad2Deg      = Op{ops.Rad2Deg}
	OpFloor        = Op{ops.Floor}
	OpCeil         = Op{ops.Ceil}
	OpTrunc        = Op{ops.Trunc}
	OpRint         = Op{ops.Rint}
	OpEqual        = Op{ops.Equal}
	OpNotEqual     = Op{ops.NotEqual}
	OpLess         = Op{ops.Less}
	OpLessEqual    = Op{ops.LessEqual}
	OpGreater      = Op{ops.Greater}
	OpGreaterEqual = Op{ops.GreaterEqual}
	OpMaximum      = Op{ops.Maximum}
	OpMinimum      = Op{ops.Minimum}
	OpFmax         = Op{ops.Fmax}
	OpFmin         = Op{ops.Fmin}
	OpLogicalAnd   = Op{ops.LogicalAnd}
	OpLogicalOr    = Op{ops.LogicalOr}
	OpLogicalXor   = Op{ops.LogicalXor}
	OpLogicalNot   = Op{ops.LogicalNot}
	OpBitwiseAnd   = Op{ops.BitwiseAnd}
	OpBitwiseOr    = Op{ops.BitwiseOr}
	OpBitwiseXor   = Op{ops.BitwiseXor}
	OpInvert       = Op{ops.Invert}
	OpLeftShift    = Op{ops.LeftShift}
	OpRightShift   = Op{ops.RightShift}
	OpBitwiseCount = Op{ops.BitwiseCount}
	OpIsNaN        = Op{ops.IsNaN}
	OpIsInf        = Op{ops.IsInf}
	OpIsFinite     = Op{ops.IsFinite}
	OpIsNaT        = Op{ops.IsNaT}
	OpSignbit      = Op{ops.Signbit}
	OpCopysign     = Op{ops.Copysign}
	OpHeaviside    = Op{ops.Heaviside}
	OpNextafter    = Op{ops.Nextafter}
	OpSpacing      = Op{ops.Spacing}
	OpLdexp        = Op{ops.Ldexp}
	OpDivMod       = Op{ops.Divmod}
	OpModf         = Op{ops.Modf}
	OpFrexp        = Op{ops.Frexp}
)

// LookupOp returns the ufunc that NumPy or package special knows by name, such as "logical_and" or "erf".
func LookupOp(name string) (op Op, ok bool) {
	op.row = ops.Lookup(name)
	return op, op.row != nil
}

// String returns NumPy's name for the ufunc.
func (op Op) String() string {
	if op.row == nil {
		return "<zero Op>"
	}
	return op.row.Name
}

func (op Op) ufunc() *ops.Ufunc {
	if op.row == nil {
		fault.Raise(fault.Type, "the zero Op is no ufunc: use one such as OpAdd")
	}
	return op.row
}

// Call applies the ufunc as its function does. The second result is nil unless it has two.
func (op Op) Call(operands []any, opts ...Option) (first, second *Array) {
	op.checkOperands(len(operands))
	return ufuncPair(op.ufunc(), opts, operands...)
}

// Loop returns the dtypes in which the ufunc would compute for these operands and
// options, and those of its results before any cast to Out. It fails as the call would
// if no loop fits. A dtype.DType may stand for an array among the operands.
func (op Op) Loop(operands []any, opts ...Option) (in, out []dtype.DType) {
	op.checkOperands(len(operands))
	c := begin(op.ufunc().Name, opts, ufuncKeywords...)
	operands = slices.Clone(operands)
	for i, x := range operands {
		if dt, ok := x.(dtype.DType); ok {
			operands[i] = c.zeros(dt, 0)
		}
	}
	var p application
	p.configure(&c, op.ufunc())
	if !p.resolve(&c, operands) {
		return op.flexibleLoop(&c, operands)
	}
	for i, dt := range p.loop.Out {
		if p.outs[i] != nil {
			c.checkCast(dt, p.outs[i].DType(), p.casting)
		}
	}
	return slices.Clone(p.loop.In), slices.Clone(p.loop.Out)
}

// flexibleLoop is Loop for text, records and objects, which it learns by a call on no elements.
func (op Op) flexibleLoop(c *call, operands []any) (in, out []dtype.DType) {
	for i, x := range operands {
		in = append(in, c.operand(x).DType())
		operands[i] = c.zeros(in[i], 0)
	}
	if slices.Contains(in, dtype.Object) || c.DType() == dtype.Object {
		in = slices.Repeat([]dtype.DType{dtype.Object}, len(in))
	}
	return in, []dtype.DType{ufunc(op.ufunc(), c.pass("dtype", "casting"), operands...).DType()}
}

// Outer applies a binary ufunc to every pair of an element of x and one of y. The
// result has x's axes and then y's. It takes the options of the ufunc.
func (op Op) Outer(x, y any, opts ...Option) *Array {
	c := begin(op.ufunc().Name+".outer", opts, ufuncKeywords...)
	op.checkBinary(&c, 2)
	a, b := c.operand(x), c.operand(y)
	return ufunc(op.ufunc(), opts, c.column(a, b.NDim()), b)
}

func (op Op) checkOperands(n int) {
	if n != op.ufunc().In {
		fault.Raise(fault.Type, "%s() takes %d operands but %d were given", op, op.ufunc().In, n)
	}
}

func (op Op) checkBinary(c *call, maxResults int) {
	if op.ufunc().In != 2 || op.ufunc().Out > maxResults {
		c.Fail(fault.Value, "only supported for binary functions that return a single value")
	}
}
