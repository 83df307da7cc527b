package np

// The methods that stand for Python's operators. Each is the ufunc that it calls, with
// the same options; a += b is a.Add(b, Out(a)).

// Add returns a + b, element by element.
func (a *Array) Add(b any, opts ...Option) *Array { return Add(a, b, opts...) }

// Sub returns a - b, element by element.
func (a *Array) Sub(b any, opts ...Option) *Array { return Subtract(a, b, opts...) }

// Mul returns a * b, element by element.
func (a *Array) Mul(b any, opts ...Option) *Array { return Multiply(a, b, opts...) }

// Div returns a / b, element by element.
func (a *Array) Div(b any, opts ...Option) *Array { return Divide(a, b, opts...) }

// FloorDiv returns a // b, element by element.
func (a *Array) FloorDiv(b any, opts ...Option) *Array { return FloorDivide(a, b, opts...) }

// Mod returns a % b, element by element.
func (a *Array) Mod(b any, opts ...Option) *Array { return Remainder(a, b, opts...) }

// Pow returns a ** b, element by element.
func (a *Array) Pow(b any, opts ...Option) *Array { return Power(a, b, opts...) }

// And returns a & b, element by element.
func (a *Array) And(b any, opts ...Option) *Array { return BitwiseAnd(a, b, opts...) }

// Or returns a | b, element by element.
func (a *Array) Or(b any, opts ...Option) *Array { return BitwiseOr(a, b, opts...) }

// Xor returns a ^ b, element by element.
func (a *Array) Xor(b any, opts ...Option) *Array { return BitwiseXor(a, b, opts...) }

// LeftShift returns a << b, element by element.
func (a *Array) LeftShift(b any, opts ...Option) *Array { return LeftShift(a, b, opts...) }

// RightShift returns a >> b, element by element.
func (a *Array) RightShift(b any, opts ...Option) *Array { return RightShift(a, b, opts...) }

// Equal returns a == b, element by element.
func (a *Array) Equal(b any, opts ...Option) *Array { return Equal(a, b, opts...) }

// NotEqual returns a != b, element by element.
func (a *Array) NotEqual(b any, opts ...Option) *Array { return NotEqual(a, b, opts...) }

// Less returns a < b, element by element.
func (a *Array) Less(b any, opts ...Option) *Array { return Less(a, b, opts...) }

// LessEqual returns a <= b, element by element.
func (a *Array) LessEqual(b any, opts ...Option) *Array { return LessEqual(a, b, opts...) }

// Greater returns a > b, element by element.
func (a *Array) Greater(b any, opts ...Option) *Array { return Greater(a, b, opts...) }

// GreaterEqual returns a >= b, element by element.
func (a *Array) GreaterEqual(b any, opts ...Option) *Array { return GreaterEqual(a, b, opts...) }

// Neg returns -a.
func (a *Array) Neg(opts ...Option) *Array { return Negative(a, opts...) }

// Abs returns the magnitude of each element.
func (a *Array) Abs(opts ...Option) *Array { return Absolute(a, opts...) }

// Invert returns ~a: the bits flipped, or the negation of bools.
func (a *Array) Invert(opts ...Option) *Array { return Invert(a, opts...) }

// Conj returns the complex conjugate of each element.
func (a *Array) Conj(opts ...Option) *Array { return Conjugate(a, opts...) }
