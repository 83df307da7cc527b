package compile

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

func (c *compiler) statements(body []syntax.Stmt) {
	for i, s := range body {
		if !c.forward(s, body[i+1:]) {
			c.statement(s)
		}
	}
}

// optional compiles statements that may not run.
func (c *compiler) optional(body []syntax.Stmt) { c.perhaps(func() { c.statements(body) }) }

func (c *compiler) statement(s syntax.Stmt) {
	defer c.release(c.mark())
	switch c.at(s); s := s.(type) {
	case *syntax.ExprStmt:
		if x := c.expr(s.X); c.script.mode&Interactive != 0 && c.scope.parent == nil {
			c.do(host.Display, x)
		}
	case *syntax.Annotate:
		c.annotate(s)
	case *syntax.Match:
		c.matchStatement(s)
	case *syntax.Assign:
		c.assignment(s)
		if v, ok := constant(s.X); ok && v == nil && soleTarget(s) != nil {
			c.dropped()
		}
	case *syntax.AugAssign:
		c.augmented(s)
	case *syntax.Delete:
		c.delete(s.Target)
		c.dropped()
	case *syntax.Import:
		c.importStatement(s)
	case *syntax.If:
		c.ifStatement(s)
	case *syntax.While:
		c.whileLoop(s)
	case *syntax.For:
		c.forLoop(s)
	case *syntax.Jump:
		c.leave(either(s.Word == "break", byBreak, byContinue), c.none)
	case *syntax.Return:
		c.leave(byReturn, c.expr(s.X))
	case *syntax.Raise:
		c.raiseStatement(s)
	case *syntax.Assert:
		c.assertion(s)
	case *syntax.Try:
		c.tryStatement(s)
	case *syntax.With:
		c.withStatement(s)
	}
}

// dropped lets __del__ run, in a script that has one.
func (c *compiler) dropped() {
	if c.script.globals["__del__"] != nil {
		c.do(host.Dropped)
	}
}

func (c *compiler) ifStatement(s *syntax.If) {
	otherwise, end := c.NewLabel(), c.NewLabel()
	c.branch(s.Test, false, otherwise)
	c.optional(s.Body)
	if len(s.Else) > 0 {
		c.Emit("goto", end)
	}
	c.Place(otherwise)
	c.optional(s.Else)
	c.Place(end)
}

func (c *compiler) assignment(s *syntax.Assign) {
	if len(s.Targets) > 1 {
		x := c.held(c.expr(s.X))
		for _, target := range s.Targets {
			c.assign(target, x)
		}
		return
	}
	target := s.Targets[0]
	if items, ok := s.X.(*syntax.Sequence); ok && items.Kind != syntax.Set && isShort(items.Items) && takesExactly(target, len(items.Items)) {
		values := each(items.Items, func(x syntax.Expr) operand { return c.held(c.expr(x)) })
		for i, target := range target.(*syntax.Sequence).Items {
			c.assign(target, values[i])
		}
		return
	}
	c.assignLast(target, c.evaluate(s.X, assignsItem(s)))
}

// assignLast is assign for a value that nothing reads afterwards. A call then gives its result straight to a local variable.
func (c *compiler) assignLast(target syntax.Expr, x operand) {
	if name, ok := target.(*syntax.Name); ok && !c.script.byName[name] && slices.Contains(c.refs.registers, x) {
		if v := c.script.variables[name]; v != nil && !v.captured && c.Retarget(x, c.registers[v]) {
			c.noteBound(v)
			return
		}
	}
	c.assign(target, x)
}

// takesExactly reports whether target unpacks n items, none of them starred.
func takesExactly(target syntax.Expr, n int) bool {
	t, ok := target.(*syntax.Sequence)
	return ok && len(t.Items) == n && isShort(t.Items)
}

func (c *compiler) assign(target syntax.Expr, x operand) {
	defer c.release(c.mark())
	switch target := target.(type) {
	case *syntax.Name:
		c.store(target, x)
	case *syntax.Starred:
		c.assign(target.X, x)
	case *syntax.Sequence:
		c.unpack(target, x)
	default:
		lvalue := c.lvalue(target)
		c.at(target)
		c.do(lvalue.set, slices.Insert(lvalue.operands, 1, x)...)
	}
}

func (c *compiler) unpack(target *syntax.Sequence, x operand) {
	c.at(target)
	items, n := c.temp(), len(target.Items)
	if star := slices.IndexFunc(target.Items, isStarred); star >= 0 {
		c.callTo(items, host.UnpackStar, x, c.Int(int64(star)), c.Int(int64(n-star-1)))
	} else {
		c.callTo(items, host.Unpack, x, c.Int(int64(n)))
	}
	item := c.temp()
	for k, part := range target.Items {
		c.assignLast(part, c.callTo(item, host.Item, items, c.Int(int64(k))))
	}
}

// An lvalue is an evaluated attribute or subscript, with the functions that act on it.
type lvalue struct {
	operands      []operand
	get, set, del *jitcode.Func
}

func (c *compiler) lvalue(target syntax.Expr) lvalue {
	if a, ok := target.(*syntax.Attribute); ok {
		return lvalue{[]operand{c.expr(a.X), c.site(a.Name)}, host.GetAttr, host.SetAttr, host.DelAttr}
	}
	return lvalue{c.subscript(target.(*syntax.Subscript)), host.GetItem, host.SetItem, host.DelItem}
}

func (c *compiler) augmented(s *syntax.AugAssign) {
	update := host.InPlace[operator(s.Op)]
	if name, ok := s.Target.(*syntax.Name); ok {
		c.assignLast(name, c.finish(s, c.mark(), update, c.load(name), c.lazy(s.X)))
		return
	}
	lvalue := c.lvalue(s.Target)
	old := c.finish(s, c.mark(), lvalue.get, lvalue.operands...)
	c.do(lvalue.set, slices.Insert(lvalue.operands, 1, c.finish(s, c.mark(), update, old, c.lazy(s.X)))...)
}

func (c *compiler) delete(target syntax.Expr) {
	defer c.release(c.mark())
	switch target := target.(type) {
	case *syntax.Name:
		c.unbind(target, true)
	case *syntax.Starred:
		c.delete(target.X)
	case *syntax.Sequence:
		for _, item := range target.Items {
			c.delete(item)
		}
	default:
		lvalue := c.lvalue(target)
		c.do(lvalue.del, lvalue.operands...)
	}
}

func (c *compiler) importStatement(s *syntax.Import) {
	globals := c.Ref(c.unit.Globals)
	x := c.call(host.Import, c.Ref(s.Module), globals)
	switch {
	case s.Target == nil:
		c.do(host.ImportAll, x, either(c.variables != operand{}, c.variables, globals))
		return
	case s.Top:
		top, _, _ := strings.Cut(s.Module, ".")
		c.callTo(x, host.Import, c.Ref(top), globals)
	case s.Member != "":
		c.callTo(x, host.ImportFrom, x, c.Ref(s.Member))
	}
	if _, inMapping := c.mappingOf(s.Target); inMapping || c.script.variables[s.Target] != nil {
		c.store(s.Target, x)
		return
	}
	// Importing a module again must not count as rebinding its name, which would slow every loop.
	old := c.readCell(c.Ref(c.module.Cell(s.Target.ID)))
	c.when("goto_if_not_ptr_ne", old, x, func() { c.store(s.Target, x) })
}

func (c *compiler) raiseStatement(s *syntax.Raise) {
	switch {
	case s.X == nil:
		c.throw(c.call(host.Handled))
	case s.Cause == nil:
		c.throw(c.finish(s, c.mark(), host.Raising, c.expr(s.X)))
	default:
		c.throw(c.finish(s, c.mark(), host.Raising, c.expr(s.X), c.expr(s.Cause)))
	}
}

func (c *compiler) assertion(s *syntax.Assert) {
	holds := c.NewLabel()
	c.branch(s.Test, true, holds)
	failure := c.Ref(value.AssertionError)
	if s.Message != nil {
		failure = c.call(host.Call, failure, c.expr(s.Message))
	}
	c.at(s)
	c.throw(c.call(host.Raising, failure))
	c.Place(holds)
}
