package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// site returns the operand that names an attribute.
func (c *compiler) site(name string) operand { return c.Ref(&value.Site{Name: name}) }

// spreads reports whether a call's arguments must be gathered in a list and dicts.
func spreads(x *syntax.Call) bool {
	return !isShort(x.Args) || slices.ContainsFunc(x.Keywords, func(k syntax.Keyword) bool { return k.Name == "" })
}

func (c *compiler) callExpr(x *syntax.Call, lazy bool) operand {
	start := c.mark()
	if spreads(x) {
		operands := []operand{c.expr(x.Func)}
		if len(x.Args) == 1 && isStarred(x.Args[0]) {
			operands = append(operands, c.expr(x.Args[0].(*syntax.Starred).X))
		} else {
			operands = append(operands, c.list(x, x.Args))
		}
		return c.finish(x, start, host.CallSpread, append(operands, c.keywordMappings(x, x.Keywords)...)...)
	} else if result, ok := c.gathered(x); ok {
		return result
	} else if result, ok := c.collected(x); ok {
		return result
	} else if result, ok := c.introspection(x); ok {
		return result
	} else if c.isSuper(x) {
		return c.finish(x, start, host.Call, append([]operand{c.Ref(value.SuperType)}, c.superArguments(x)...)...)
	}
	var f *jitcode.Func
	var operands []operand
	switch method, isMethod := x.Func.(*syntax.Attribute); {
	case len(x.Keywords) > 0:
		names := &host.KeywordNames{}
		for _, k := range x.Keywords {
			names.Names = append(names.Names, k.Name)
		}
		f, operands = either(lazy, host.CallKeywordsTemp, host.CallKeywords), []operand{c.callee(x.Func), c.Ref(names)}
	case isMethod && c.isSuper(method.X):
		f, operands = host.CallSuper, slices.Insert(c.superArguments(method.X), 1, c.site(method.Name))
	case isMethod:
		f, operands = either(lazy, host.CallMethodTemp, host.CallMethod), []operand{c.lazy(method.X), c.site(method.Name)}
	default:
		f, operands = either(lazy, host.CallTemp, host.Call), []operand{c.expr(x.Func)}
	}
	operands = append(operands, each(x.Args, c.lazy)...)
	for _, k := range x.Keywords {
		operands = append(operands, c.expr(k.X))
	}
	return c.finish(x, start, f, operands...)
}

// callee compiles what is about to be called. A method may keep a virtual receiver.
func (c *compiler) callee(x syntax.Expr) operand {
	if method, ok := x.(*syntax.Attribute); ok {
		return c.finish(x, c.mark(), host.GetAttr, c.lazy(method.X), c.site(method.Name))
	}
	return c.expr(x)
}

// keywordMappings compiles each keyword argument as a mapping.
func (c *compiler) keywordMappings(n syntax.Node, keywords []syntax.Keyword) (mappings []operand) {
	for _, k := range keywords {
		mapping := k.X
		if k.Name != "" {
			name := &syntax.Literal{Pos: n.Position(), Value: k.Name}
			mapping = &syntax.DictDisplay{Pos: n.Position(), Keys: []syntax.Expr{name}, Values: []syntax.Expr{k.X}}
		}
		mappings = append(mappings, c.expr(mapping))
	}
	return mappings
}

// introspection compiles the calls that see the caller's local variables, which only its own code can list.
func (c *compiler) introspection(x *syntax.Call) (operand, bool) {
	if !seesLocals(x) || !c.namesBuiltin(x.Func) {
		return operand{}, false
	}
	start := c.mark()
	switch x.Func.(*syntax.Name).ID {
	case "eval", "exec":
		return c.finish(x, start, host.Call, c.expr(x.Func), c.expr(x.Args[0]), c.Ref(c.unit.Globals), c.locals()), true
	case "dir":
		sorted, _ := c.state.Library.Builtin("sorted")
		return c.finish(x, start, host.Call, c.Ref(sorted), c.locals()), true
	}
	return c.locals(), true
}

// locals compiles locals().
func (c *compiler) locals() operand {
	switch {
	case len(c.visible) > 0:
	case c.variables != operand{}:
		return c.variables
	case c.scope.parent == nil:
		return c.Ref(c.unit.Globals)
	}
	start, names := c.mark(), &host.KeywordNames{}
	operands := []operand{c.Ref(names)}
	for _, v := range c.visible {
		x := c.registers[v]
		if v.captured {
			x = c.readCell(x)
		}
		names.Names, operands = append(names.Names, v.name), append(operands, x)
	}
	c.release(start)
	return c.call(host.Locals, operands...)
}
