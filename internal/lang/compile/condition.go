package compile

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// branch jumps to target if the truth of x is want.
func (c *compiler) branch(x syntax.Expr, want bool, target jitcode.Label) {
	defer c.release(c.mark())
	switch x := x.(type) {
	case *syntax.Literal:
		if truth, ok := x.Value.(bool); ok {
			if truth == want {
				c.Emit("goto", target)
			}
			return
		}
	case *syntax.Unary:
		if x.Op == "not" {
			c.branch(x.X, !want, target)
			return
		}
	case *syntax.Compare:
		if positive, ok := map[string]string{"is not": "is", "not in": "in"}[x.Ops[0]]; ok && len(x.Ops) == 1 {
			c.branch(&syntax.Compare{Pos: x.Pos, Ops: []string{positive}, Operands: x.Operands}, !want, target)
			return
		}
	case *syntax.Logical:
		deciding, decided := x.Op == "or", target
		if deciding != want {
			decided = c.NewLabel()
			defer c.Place(decided)
		}
		c.branch(x.X, deciding, decided)
		c.branch(x.Y, want, target)
		return
	}
	c.branchOn(c.expr(x), want, target)
}

func (c *compiler) branchOn(x operand, want bool, target jitcode.Label) {
	defer c.release(c.mark())
	c.Emit(either(want, "goto_if_not_int_is_zero", "goto_if_not"), c.callTo(c.tempInt(), host.Truth, x), target)
}

// into compiles x into the temporary to.
func (c *compiler) into(to operand, x syntax.Expr) {
	defer c.release(c.mark())
	c.move(to, c.expr(x))
}

func (c *compiler) logical(x *syntax.Logical) operand {
	result, end := c.temp(), c.NewLabel()
	c.into(result, x.X)
	c.branchOn(result, x.Op == "or", end)
	c.into(result, x.Y)
	c.Place(end)
	return result
}

func (c *compiler) conditional(x *syntax.Conditional) operand {
	result, otherwise, end := c.temp(), c.NewLabel(), c.NewLabel()
	c.branch(x.Test, false, otherwise)
	c.into(result, x.Then)
	c.Emit("goto", end)
	c.Place(otherwise)
	c.into(result, x.Else)
	c.Place(end)
	return result
}

// isElementwise reports whether x is one comparison of the sort that gives arrays an array.
func isElementwise(x *syntax.Compare) bool {
	return len(x.Ops) == 1 && operator(x.Ops[0]) != value.NumOps
}

func (c *compiler) comparison(x *syntax.Compare, lazy bool) operand {
	if isElementwise(x) {
		return c.finish(x, c.mark(), either(lazy, &host.BinaryTemp, &host.Binary)[operator(x.Ops[0])], each(x.Operands, c.lazy)...)
	}
	result, end := c.temp(), c.NewLabel()
	defer c.release(c.mark())
	left, kept := c.expr(x.Operands[0]), c.temp()
	for i, op := range x.Ops {
		start := c.mark()
		right := either(i+1 == len(x.Ops) && strings.HasSuffix(op, "in"), c.readOnly, c.expr)(x.Operands[i+1])
		c.at(x)
		c.compare(result, op, left, right)
		if i+1 < len(x.Ops) {
			c.branchOn(result, false, end)
			left = c.move(kept, right)
		}
		c.release(start)
	}
	c.Place(end)
	return result
}

func (c *compiler) compare(to operand, op string, x, y operand) {
	switch op {
	case "is", "is not":
		c.callTo(to, host.Is, x, y)
	case "in", "not in":
		c.callTo(to, host.In, x, y)
	default:
		c.callTo(to, host.Binary[operator(op)], x, y)
	}
	if op == "is not" || op == "not in" {
		c.callTo(to, host.Not, to)
	}
}
