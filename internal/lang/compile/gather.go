package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

// generatorArgument returns the generator expression that is all of a call's arguments, if it can run in this frame.
func (c *compiler) generatorArgument(call *syntax.Call) *syntax.Comprehension {
	if len(call.Args) == 1 && len(call.Keywords) == 0 && c.variables == (operand{}) {
		if x, ok := call.Args[0].(*syntax.Comprehension); ok && x.Kind == syntax.Generator {
			return x
		}
	}
	return nil
}

// collected compiles the built-ins that first take all the items of a generator expression, with a comprehension
// in its place. It reports false for any other call.
func (c *compiler) collected(call *syntax.Call) (operand, bool) {
	x, start := c.generatorArgument(call), c.mark()
	if x == nil {
		return operand{}, false
	} else if method, ok := call.Func.(*syntax.Attribute); ok && method.Name == "join" {
		if v, _ := constant(method.X); value.TypeOf(v) == value.StrType {
			return c.finish(call, start, host.CallMethod, c.Ref(v), c.site("join"), c.collect(x, syntax.List)), true
		}
	}
	switch name, fn, _ := c.builtin(call.Func); name {
	case "list":
		return c.collect(x, syntax.List), true
	case "set":
		return c.collect(x, syntax.Set), true
	case "tuple", "sorted":
		return c.finish(call, start, host.Call, c.Ref(fn), c.collect(x, syntax.List)), true
	}
	return operand{}, false
}

// gathered compiles sum, min, max, any or all of a generator expression as a plain loop,
// which can be traced. It reports false for any other call.
func (c *compiler) gathered(call *syntax.Call) (operand, bool) {
	name, fn, _ := c.builtin(call.Func)
	x := c.generatorArgument(call)
	if x == nil || !slices.Contains([]string{"sum", "min", "max", "any", "all"}, name) {
		return operand{}, false
	}
	result := c.temp()
	defer c.release(c.mark())
	c.do(host.Flush) // no virtual array may cross a merge point
	each := func(use func(item operand)) {
		c.clauses(x, c.source(x.Clauses[0].Iter), func() {
			defer c.release(c.mark())
			item := c.expr(x.Item)
			c.at(call)
			use(item)
		})
	}
	switch name {
	case "sum":
		c.move(result, c.Ref(0))
		lost := c.move(c.temp(), c.Ref(0.0))
		each(func(item operand) {
			step := c.call(host.SumStep, result, lost, item)
			c.callTo(result, host.Item, step, c.Int(0))
			c.callTo(lost, host.Item, step, c.Int(1))
		})
		c.callTo(result, host.SumEnd, result, lost)
	case "any", "all":
		decided := c.NewLabel()
		c.move(result, c.Ref(name == "any"))
		each(func(item operand) { c.branchOn(item, name == "any", decided) })
		c.move(result, c.Ref(name == "all"))
		c.Place(decided)
	default:
		c.move(result, c.unset)
		each(func(item operand) {
			best := c.move(c.temp(), item)
			c.when("goto_if_not_ptr_ne", result, c.unset, func() { c.callTo(best, host.Call, c.Ref(fn), result, item) })
			c.move(result, best)
		})
		c.when("goto_if_not_ptr_eq", result, c.unset, func() { c.fail(value.ValueError, name+"() iterable argument is empty") })
	}
	return result, true
}
