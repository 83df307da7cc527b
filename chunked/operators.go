package chunked

import "github.com/numjit/numjit/np"

// The methods that stand for Python's operators, as in package np.

// Add returns a + b, element by element.
func (a *Array) Add(b any) *Array { return Apply(np.OpAdd, a, b) }

// Sub returns a - b, element by element.
func (a *Array) Sub(b any) *Array { return Apply(np.OpSubtract, a, b) }

// Mul returns a * b, element by element.
func (a *Array) Mul(b any) *Array { return Apply(np.OpMultiply, a, b) }

// Div returns a / b, element by element.
func (a *Array) Div(b any) *Array { return Apply(np.OpDivide, a, b) }

// FloorDiv returns a // b, element by element.
func (a *Array) FloorDiv(b any) *Array { return Apply(np.OpFloorDivide, a, b) }

// Mod returns a % b, element by element.
func (a *Array) Mod(b any) *Array { return Apply(np.OpRemainder, a, b) }

// Pow returns a ** b, element by element.
func (a *Array) Pow(b any) *Array { return Apply(np.OpPower, a, b) }

// And returns a & b, element by element.
func (a *Array) And(b any) *Array { return Apply(np.OpBitwiseAnd, a, b) }

// Or returns a | b, element by element.
func (a *Array) Or(b any) *Array { return Apply(np.OpBitwiseOr, a, b) }

// Xor returns a ^ b, element by element.
func (a *Array) Xor(b any) *Array { return Apply(np.OpBitwiseXor, a, b) }

// LeftShift returns a << b, element by element.
func (a *Array) LeftShift(b any) *Array { return Apply(np.OpLeftShift, a, b) }

// RightShift returns a >> b, element by element.
func (a *Array) RightShift(b any) *Array { return Apply(np.OpRightShift, a, b) }

// Equal returns a == b, element by element.
func (a *Array) Equal(b any) *Array { return Apply(np.OpEqual, a, b) }

// NotEqual returns a != b, element by element.
func (a *Array) NotEqual(b any) *Array { return Apply(np.OpNotEqual, a, b) }

// Less returns a < b, element by element.
func (a *Array) Less(b any) *Array { return Apply(np.OpLess, a, b) }

// LessEqual returns a <= b, element by element.
func (a *Array) LessEqual(b any) *Array { return Apply(np.OpLessEqual, a, b) }

// Greater returns a > b, element by element.
func (a *Array) Greater(b any) *Array { return Apply(np.OpGreater, a, b) }

// GreaterEqual returns a >= b, element by element.
func (a *Array) GreaterEqual(b any) *Array { return Apply(np.OpGreaterEqual, a, b) }

// Neg returns -a.
func (a *Array) Neg() *Array { return Apply(np.OpNegative, a) }

// Abs returns the magnitude of each element.
func (a *Array) Abs() *Array { return Apply(np.OpAbsolute, a) }

// Invert returns ~a: the bits flipped, or the negation of bools.
func (a *Array) Invert() *Array { return Apply(np.OpInvert, a) }

// Conj returns the complex conjugate of each element.
func (a *Array) Conj() *Array { return Apply(np.OpConjugate, a) }
