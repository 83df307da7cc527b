package ma

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A call is one call of a public function. It builds the data and the mask of its result as lazy
// expressions, and evaluates them together at the end.
type call struct {
	npcall.Call
	env  []np.Option // hands on the environment
	made *np.Array   // the last mask that the call computed, which is no operand's
	lazy bool        // an operand was lazy, so the result stays so
}

func begin(name string, opts []np.Option, keys ...string) *call {
	return &call{Call: npcall.Begin(name, opts, keys...)}
}

// operand returns x as a masked array, which is x itself if it is one.
func (c *call) operand(x any) *Array {
	var a *Array
	switch x := x.(type) {
	case *Array:
		a = x
	case *np.Array:
		a = &Array{data: x}
	case MaskedConstant:
		a = &Array{np.Scalar(0.0), np.Scalar(true)}
	default:
		a = &Array{data: np.AsArray(x, c.Pass()...)}
	}
	c.lazy = a.IsLazy() || c.lazy
	before := c.Env
	c.Adopt(npcall.Header(a.data))
	// Masked elements are computed too, and invalid results are masked, so neither is an error.
	if c.Env = c.Env.Unchecked(); c.env == nil || c.Env != before {
		c.env = c.Pass()
	}
	return a
}

// expression is operand, marked as lazy.
func (c *call) expression(x any) *Array {
	a := c.operand(x)
	if a.mask == nil {
		return &Array{data: a.data.Lazy()}
	}
	return &Array{a.data.Lazy(), a.mask.Lazy()}
}

// condition returns the truth of x, which holds where x is masked.
func (c *call) condition(x any) *np.Array {
	wasLazy := c.lazy
	a := c.operand(x)
	c.lazy = wasLazy
	if a.mask != nil {
		return np.LogicalOr(a.data.Lazy(), a.mask, c.env...)
	} else if a.DType() != dtype.Bool {
		return a.data.Lazy().AsType(dtype.Bool, c.env...)
	}
	return a.data
}

// either joins masks, of which any may be nil.
func (c *call) either(masks ...*np.Array) (union *np.Array) {
	for _, m := range masks {
		if union == nil {
			union = m
		} else if m != nil {
			union = union.Lazy().Or(m, c.env...)
			c.made = union
		}
	}
	return union
}

// spread returns mask in the shape of data, lazily.
func (c *call) spread(mask, data *np.Array) *np.Array {
	if !sameShape(mask, data) {
		return mask.Lazy().Or(np.BroadcastTo(np.Scalar(false, c.env...), data.Shape()), c.env...)
	}
	return mask.Lazy()
}

func sameShape(a, b *np.Array) bool { return core.SameShape(npcall.Header(a), npcall.Header(b)) }

// fullMask returns a's mask, or one that masks nothing.
func (c *call) fullMask(a *Array) *np.Array {
	if a.mask == nil {
		return c.spread(np.Scalar(false, c.env...), a.data)
	}
	return a.mask
}

// filled returns the data with value, which has its dtype or is weak, where a is masked.
func (c *call) filled(a *Array, value any) *np.Array {
	if a.mask == nil {
		return a.data
	}
	return np.Where(a.mask, value, a.data, c.env...)
}

// constant returns value in a's dtype.
func (c *call) constant(value any, a *Array) *np.Array {
	return np.AsArray(value, c.With(np.WithDType(a.DType()))...)
}

// fillValue is constant for a caller's value, which must be of a's kind.
func (c *call) fillValue(value any, a *Array) *np.Array {
	given := c.operand(value).data
	np.BroadcastTo(given, a.Shape())
	if _, isInt := value.(int); (!isInt || !a.DType().IsInteger()) && !dtype.CanCast(given.DType(), a.DType(), dtype.SameKind) {
		c.Fail(fault.Cast, "a value of dtype %s cannot fill an array of dtype %s", given.DType(), a.DType())
	}
	return c.constant(value, a)
}

// result ends a call with data that is a new expression, and a mask in its shape that it shares with no operand.
func (c *call) result(data, mask *np.Array) *Array {
	if mask != nil {
		if mask = c.spread(mask, data); mask != c.made {
			mask = mask.AsType(dtype.Bool, c.env...)
		}
	}
	if !c.lazy || !data.IsLazy() {
		return c.eval(&Array{data, mask})
	}
	return &Array{data, mask}
}

// plain is result for one without a mask.
func (c *call) plain(data *np.Array) *np.Array { return c.result(data, nil).data }

func (c *call) eval(a *Array) *Array {
	if a.mask == nil {
		return &Array{data: a.data.Eval(c.env...)}
	}
	both := np.EvalAll([]*np.Array{a.data, a.mask}, c.env...)
	return &Array{both[0], both[1]}
}
