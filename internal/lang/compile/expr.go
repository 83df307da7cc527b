package compile

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// maxOperands is how many items of a display or a call are held in registers at once.
const maxOperands = 64

// expr compiles x, or None if x is nil. The result is a constant, a temporary that
// the caller releases, or the register of a variable.
func (c *compiler) expr(x syntax.Expr) operand { return c.evaluate(x, false) }

// lazy is expr for an operand that may be left a virtual array.
func (c *compiler) lazy(x syntax.Expr) operand { return c.evaluate(x, true) }

func (c *compiler) exprs(xs []syntax.Expr) []operand { return each(xs, c.expr) }

func each(xs []syntax.Expr, compile func(syntax.Expr) operand) []operand {
	operands := make([]operand, len(xs))
	for i, x := range xs {
		operands[i] = compile(x)
	}
	return operands
}

// finish ends the expression n with a call. The temporaries taken since start die there.
func (c *compiler) finish(n syntax.Node, start mark, f *jitcode.Func, args ...operand) operand {
	c.release(start)
	c.at(n)
	return c.call(f, args...)
}

func (c *compiler) evaluate(x syntax.Expr, lazy bool) operand {
	c.charge()
	if v, ok := constant(x); ok {
		return c.Ref(v)
	} else if v := c.fold(x); v != nil {
		return c.Ref(v)
	}
	switch start := c.mark(); x := x.(type) {
	case *syntax.Name:
		return c.load(x)
	case *syntax.Literal:
		c.at(x)
		c.fail(value.SyntaxError, fmt.Sprintf("the integer %.30s… has more than %d digits", x.Value, value.DefaultMaxDigits))
		return c.none
	case *syntax.Unary:
		if x.Op == "not" {
			return c.finish(x, start, host.Not, c.expr(x.X))
		}
		return c.finish(x, start, either(lazy, &host.UnaryTemp, &host.Unary)[operator("unary "+x.Op)], c.lazy(x.X))
	case *syntax.Binary:
		return c.finish(x, start, either(lazy, &host.BinaryTemp, &host.Binary)[operator(x.Op)], c.lazy(x.X), c.lazy(x.Y))
	case *syntax.Compare:
		return c.comparison(x, lazy)
	case *syntax.Logical:
		return c.logical(x)
	case *syntax.Conditional:
		return c.conditional(x)
	case *syntax.Walrus:
		v := c.expr(x.X)
		c.perhaps(func() { c.store(x.Target, v) })
		return v
	case *syntax.Attribute:
		return c.finish(x, start, host.GetAttr, c.expr(x.X), c.site(x.Name))
	case *syntax.Subscript:
		return c.finish(x, start, host.GetItem, c.subscript(x)...)
	case *syntax.Slice:
		return c.finish(x, start, host.Slice, c.expr(x.Start), c.expr(x.Stop), c.expr(x.Step))
	case *syntax.Call:
		return c.callExpr(x, lazy)
	case *syntax.Sequence:
		if x.Kind == syntax.Tuple && isShort(x.Items) {
			return c.finish(x, start, host.Tuple, c.exprs(x.Items)...)
		}
		if x.Kind == syntax.Set && len(x.Items) > 2 {
			if items, ok := constants(x.Items...); ok {
				return c.finish(x, start, host.ToSet, c.Ref(c.constantSet(items)))
			}
		}
		if x.Kind == syntax.Set && isShort(x.Items) {
			return c.finish(x, start, host.Set, c.exprs(x.Items)...)
		}
		return c.convert(x.Kind, c.list(x, x.Items))
	case *syntax.DictDisplay:
		return c.dict(x)
	case *syntax.Comprehension:
		return c.comprehension(x)
	case *syntax.Class:
		return c.class(x)
	case *syntax.Yield:
		return c.yield(x)
	case *syntax.Hint:
		return c.hint(x)
	case *syntax.FString:
		return c.fString(x)
	case *syntax.Field:
		v, spec := c.expr(x.X), c.Ref("")
		if x.Spec != nil {
			spec = c.expr(x.Spec)
		}
		return c.finish(x, start, host.Format, v, spec, c.Int(int64(x.Conversion)))
	}
	return c.function(x.(*syntax.Function))
}

// constant returns the value of x, if it is immutable and written out.
func constant(x syntax.Expr) (any, bool) {
	switch x := x.(type) {
	case nil:
		return nil, true
	case *syntax.Literal:
		switch v := x.Value.(type) {
		case syntax.Bytes:
			return value.Bytes(v), true
		case syntax.Ellipsis:
			return value.Ellipsis, true
		case syntax.HugeInt:
			return nil, false
		}
		return x.Value, true
	case *syntax.Slice:
		if parts, ok := constants(x.Start, x.Stop, x.Step); ok {
			return value.Slice{Start: parts[0], Stop: parts[1], Step: parts[2]}, true
		}
	case *syntax.Sequence:
		if x.Kind == syntax.Tuple {
			return constants(x.Items...)
		}
	}
	return nil, false
}

// readOnly is expr for a value that is only searched or iterated, where a tuple serves for a list.
func (c *compiler) readOnly(x syntax.Expr) operand {
	if display, ok := x.(*syntax.Sequence); ok {
		items, ok := constants(display.Items...)
		switch {
		case ok && display.Kind == syntax.Set:
			return c.Ref(c.constantSet(items))
		case ok:
			return c.Ref(items)
		}
	}
	return c.expr(x)
}

func constants(xs ...syntax.Expr) (value.Tuple, bool) {
	items := value.Tuple{}
	for _, x := range xs {
		v, ok := constant(x)
		if !ok {
			return nil, false
		}
		items = append(items, v)
	}
	return items, true
}

// operator returns the operator with the given symbol, or value.NumOps.
func operator(symbol string) (op value.Op) {
	for op < value.NumOps && op.String() != symbol {
		op++
	}
	return op
}

// subscript returns the subscripted value and then its indices.
func (c *compiler) subscript(x *syntax.Subscript) []operand {
	operands := []operand{c.expr(x.X)}
	if t, ok := x.Index.(*syntax.Sequence); ok && t.Kind == syntax.Tuple && len(t.Items) > 1 && isShort(t.Items) {
		return append(operands, c.exprs(t.Items)...)
	}
	return append(operands, c.expr(x.Index))
}

func isStarred(x syntax.Expr) bool {
	_, ok := x.(*syntax.Starred)
	return ok
}

// isShort reports whether items can be the operands of one call.
func isShort(items []syntax.Expr) bool {
	return len(items) <= maxOperands && !slices.ContainsFunc(items, isStarred)
}

func (c *compiler) list(n syntax.Node, items []syntax.Expr) operand {
	start := c.mark()
	if isShort(items) {
		return c.finish(n, start, host.List, c.exprs(items)...)
	}
	list := c.finish(n, start, host.List)
	if all, ok := constants(items...); ok {
		c.do(host.Extend, list, c.Ref(all))
		return list
	}
	start = c.mark()
	for _, item := range items {
		if starred, ok := item.(*syntax.Starred); ok {
			c.do(host.Extend, list, c.expr(starred.X))
		} else {
			c.do(host.Append, list, c.expr(item))
		}
		c.release(start)
	}
	return list
}

// convert turns the list in a temporary into the container that was asked for.
func (c *compiler) convert(kind syntax.Container, list operand) operand {
	switch kind {
	case syntax.Tuple:
		c.callTo(list, host.ToTuple, list)
	case syntax.Set:
		c.callTo(list, host.ToSet, list)
	}
	return list
}

// constantSet fills a set twice over, as CPython's compiler does, since that decides its order.
func (c *compiler) constantSet(items value.Tuple) *value.Set {
	r := &c.state.Run
	return value.SetOf(r, value.Iter(r, value.SetOf(r, items)))
}

func (c *compiler) dict(x *syntax.DictDisplay) operand {
	if keys := c.constantKeys(x); keys != nil {
		start := c.mark()
		return c.finish(x, start, host.DictOf, append([]operand{c.Ref(keys)}, c.exprs(x.Values)...)...)
	}
	d := c.finish(x, c.mark(), host.Dict)
	for i, key := range x.Keys {
		c.entry(d, key, x.Values[i])
	}
	return d
}

// constantKeys returns a dict of the keys of a short display, if they are distinct constants, or nil.
func (c *compiler) constantKeys(x *syntax.DictDisplay) *value.Dict {
	keys, ok := constants(x.Keys...)
	if !ok || len(keys) == 0 || len(keys) > maxOperands || slices.Contains(x.Keys, nil) {
		return nil
	}
	d := value.NewDict()
	for _, key := range keys {
		d.Set(&c.state.Run, key, nil)
	}
	if d.Len() < len(keys) {
		return nil
	}
	return d
}

// entry adds key: v to a dict or, if key is nil, **v.
func (c *compiler) entry(d operand, key, v syntax.Expr) {
	defer c.release(c.mark())
	if key == nil {
		c.do(host.Update, d, c.expr(v))
		return
	}
	k := c.expr(key)
	c.do(host.SetItem, d, c.expr(v), k)
}
