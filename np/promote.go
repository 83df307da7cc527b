package np

import (
	"math/big"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
)

// ResultType returns the dtype to which dtypes and operands promote together, and fails if
// there is none. A string is the spelling of a dtype. WithPromotion may be among the arguments.
func ResultType(args ...any) dtype.DType {
	values, opts := splitOptions(args)
	c := begin("result_type", opts)
	if len(values) == 0 {
		c.Fail(fault.Value, "at least one array or dtype is required")
	}
	for i, x := range values {
		if a, ok := x.(*Array); ok {
			values[i] = c.operand(a) // first, as it may bring the promotion mode
		}
	}
	if z, ok := values[0].(*big.Int); ok && len(values) == 1 {
		return c.operand(z).DType()
	}
	operands := make([]element.Operand, len(values))
	for i, x := range values {
		operands[i] = c.promotionOperand(x)
	}
	return element.ResultType(c.Env.PromotesByValue(), operands...)
}

func (c *call) promotionOperand(x any) element.Operand {
	switch x := x.(type) {
	case dtype.DType:
		if x.IsZero() {
			c.Fail(fault.Type, "a dtype is the zero value")
		}
		return element.Operand{DType: x}
	case string:
		return element.Operand{DType: dtype.MustParse(x)}
	}
	a := c.operand(x)
	o := element.Operand{DType: a.DType()}
	if weak, isWeak := weakType(x); isWeak && o.DType == dtype.Object { // a long integer
		return element.Operand{DType: weak, Weak: true}
	}
	_, o.Weak = weakType(x)
	if a.NDim() == 0 && c.Env.PromotesByValue() {
		o.Scalar = c.eval(a).core()
	}
	return o
}

// MinScalarType returns the smallest dtype of its kind that holds the scalar x, with
// integers unsigned where they can be. For an array with axes it returns that array's dtype.
func MinScalarType(x any) dtype.DType {
	c := begin("min_scalar_type", nil)
	a := c.operand(x)
	if a.NDim() > 0 {
		return a.DType()
	}
	return element.MinScalarType(c.eval(a).core())
}

// CanCast reports whether from, a dtype or an array, casts to a dtype. Options: WithCasting
// (safe by default), and WithPromotion("value"), by which the value of a scalar counts.
// Without that, it fails for a weak scalar.
func CanCast(from any, to dtype.DType, opts ...Option) bool {
	c := begin("can_cast", opts, "casting")
	o, casting := c.promotionOperand(from), c.Casting(dtype.Safe)
	_, isBool := from.(bool)
	switch {
	case o.Scalar != nil && casting >= dtype.Safe:
		return dtype.CanCast(o.DType, to, casting) || element.ValueCasts(o.Scalar, to, casting)
	case (o.Weak || isBool) && o.Scalar == nil:
		c.Fail(fault.Type, "a Python number has no dtype of its own; pass an array or a dtype")
	}
	return dtype.CanCast(o.DType, to, casting)
}
