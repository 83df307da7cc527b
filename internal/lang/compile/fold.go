package compile

import (
	"math/big"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

// fold returns the value of integer arithmetic on literals, such as 2**64 - 1, or nil for
// anything else. What would raise is left to do so when it runs.
func (c *compiler) fold(x syntax.Expr) any {
	switch x := x.(type) {
	case *syntax.Literal:
		switch v := x.Value.(type) {
		case int, uint:
			return v
		case syntax.HugeInt:
			return hugeInt(string(v))
		}
	case *syntax.Unary:
		if v := c.fold(x.X); v != nil && x.Op != "not" {
			return wholeResult(func(r *value.Run) any { return value.Unary(r, operator("unary "+x.Op)|value.Temp, v) })
		}
	case *syntax.Binary:
		right := c.fold(x.Y)
		if right == nil || c.script.unfoldable[x] {
			return nil
		}
		if left := c.fold(x.X); left != nil {
			if v := wholeResult(func(r *value.Run) any { return value.Binary(r, operator(x.Op)|value.Temp, left, right) }); v != nil {
				return v
			}
		}
		c.script.unfoldable[x] = true // or a long chain would be walked once for each link
	}
	return nil
}

func hugeInt(text string) any {
	if len(text) > 2*value.MaxLongBits {
		return nil
	}
	z, ok := new(big.Int).SetString(text, 0)
	if !ok {
		return nil
	}
	return wholeResult(func(*value.Run) any { return value.FromLong(z) })
}

// wholeResult returns what compute does if that is an int, and otherwise nil.
func wholeResult(compute func(*value.Run) any) any {
	defer func() {
		if p := recover(); p != nil && value.Caught(p) == nil {
			panic(p)
		}
	}()
	if v := compute(&value.Run{}); value.TypeOf(v) == value.IntType {
		return v
	}
	return nil
}

// update compiles s, and reports true, if it is the first half of "h *= k; h &= mask" or
// "h += k; h %= m". Its result then goes straight into the second, and so may be a value.Long.
func (c *compiler) update(s syntax.Stmt, following []syntax.Stmt) bool {
	first, ok := s.(*syntax.AugAssign)
	if !ok || len(following) == 0 {
		return false
	}
	second, ok := following[0].(*syntax.AugAssign)
	if !ok || second.Op != "&" && second.Op != "%" {
		return false
	}
	a, _ := first.Target.(*syntax.Name)
	b, _ := second.Target.(*syntax.Name)
	if a == nil || b == nil || a.ID != b.ID {
		return false
	}
	defer c.release(c.mark())
	c.at(first)
	c.augmented(first, &host.InPlaceWide)
	return true
}
