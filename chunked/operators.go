package chunked

import "github.com/numjit/numjit/np"

// The methods that stand for Python's operators, as in package np. Their options are those of Apply.

// Add returns a + b, element by element.
func (a *Array) Add(b any, opts ...np.Option) *Array { return apply(np.OpAdd, opts, a, b) }

// Sub returns a - b, element by element.
func (a *Array) Sub(b any, opts ...np.Option) *Array { return apply(np.OpSubtract, opts, a, b) }

// Mul returns a * b, element by element.
func (a *Array) Mul(b any, opts ...np.Option) *Array { return apply(np.OpMultiply, opts, a, b) }

// Div returns a / b, element by element.
func (a *Array) Div(b any, opts ...np.Option) *Array { return apply(np.OpDivide, opts, a, b) }

// FloorDiv returns a // b, element by element.
func (a *Array) FloorDiv(b any, opts ...np.Option) *Array { return apply(np.OpFloorDivide, opts, a, b) }

// Mod returns a % b, element by element.
func (a *Array) Mod(b any, opts ...np.Option) *Array { return apply(np.OpRemainder, opts, a, b) }

// Pow returns a ** b, element by element.
func (a *Array) Pow(b any, opts ...np.Option) *Array { return apply(np.OpPower, opts, a, b) }

// And returns a & b, element by element.
func (a *Array) And(b any, opts ...np.Option) *Array { return apply(np.OpBitwiseAnd, opts, a, b) }

// Or returns a | b, element by element.
func (a *Array) Or(b any, opts ...np.Option) *Array { return apply(np.OpBitwiseOr, opts, a, b) }

// Xor returns a ^ b, element by element.
func (a *Array) Xor(b any, opts ...np.Option) *Array { return apply(np.OpBitwiseXor, opts, a, b) }

// LeftShift returns a << b, element by element.
func (a *Array) LeftShift(b any, opts ...np.Option) *Array { return apply(np.OpLeftShift, opts, a, b) }

// RightShift returns a >> b, element by element.
func (a *Array) RightShift(b any, opts ...np.Option) *Array {
	return apply(np.OpRightShift, opts, a, b)
}

// Equal returns a == b, element by element.
func (a *Array) Equal(b any, opts ...np.Option) *Array { return apply(np.OpEqual, opts, a, b) }

// NotEqual returns a != b, element by element.
func (a *Array) NotEqual(b any, opts ...np.Option) *Array { return apply(np.OpNotEqual, opts, a, b) }

// Less returns a < b, element by element.
func (a *Array) Less(b any, opts ...np.Option) *Array { return apply(np.OpLess, opts, a, b) }

// LessEqual returns a <= b, element by element.
func (a *Array) LessEqual(b any, opts ...np.Option) *Array { return apply(np.OpLessEqual, opts, a, b) }

// Greater returns a > b, element by element.
func (a *Array) Greater(b any, opts ...np.Option) *Array { return apply(np.OpGreater, opts, a, b) }

// GreaterEqual returns a >= b, element by element.
func (a *Array) GreaterEqual(b any, opts ...np.Option) *Array {
	return apply(np.OpGreaterEqual, opts, a, b)
}

// Neg returns -a.
func (a *Array) Neg(opts ...np.Option) *Array { return apply(np.OpNegative, opts, a) }

// Abs returns the magnitude of each element.
func (a *Array) Abs(opts ...np.Option) *Array { return apply(np.OpAbsolute, opts, a) }

// Invert returns ~a: the bits flipped, or the negation of bools.
func (a *Array) Invert(opts ...np.Option) *Array { return apply(np.OpInvert, opts, a) }

// Conj returns the complex conjugate of each element.
func (a *Array) Conj(opts ...np.Option) *Array { return apply(np.OpConjugate, opts, a) }
