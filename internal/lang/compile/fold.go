package compile

import (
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
			return wholeResult(func(r *value.Run) any { return value.Unary(r, operator("unary "+x.Op), v) })
		}
	case *syntax.Binary:
		right := c.fold(x.Y)
		if right == nil || c.unfoldable[x] {
			return nil
		}
		if left := c.fold(x.X); left != nil && isQuick(operator(x.Op), left, right) {
			if v := wholeResult(func(r *value.Run) any { return value.Binary(r, operator(x.Op), left, right) }); v != nil {
				return v
			}
		}
		c.unfoldable[x] = true // or a long chain would be walked once for each link
	}
	return nil
}

// isQuick reports whether an operation on constants is small enough to do while compiling.
func isQuick(op value.Op, left, right any) bool {
	const mostBits = 4096
	a, b := value.ToBig(left), value.ToBig(right)
	if op == value.Pow || op == value.LShift {
		return b.IsInt64() && b.Int64() <= mostBits && a.BitLen() <= 64
	}
	return max(a.BitLen(), b.BitLen()) <= 2*mostBits
}

// hugeInt returns the value of a literal, or nil if it has more digits than int() takes.
func hugeInt(text string) any {
	return wholeResult(func(r *value.Run) any { return value.ParseInt(r, text, 0) })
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
