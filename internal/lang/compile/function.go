package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// function compiles the code that makes a closure of f. Its body waits for the first call.
func (c *compiler) function(f *syntax.Function) operand {
	s := c.script.scopes[f]
	j, prefix := c.job, c.prefix
	prototype := &host.Prototype{
		Name:        f.Name,
		Signature:   signature(f, prefix+f.Name),
		Doc:         docstring(f.Body),
		Simple:      f.Positional == len(f.Params) && f.VarArgs == "" && f.VarKeywords == "",
		Generator:   s.yields,
		Annotations: f.Annotations,
		Locals:      localNames(f, s),
	}
	prototype.Compile = func() *jitcode.Code {
		body := j.newCompiler(f.Name, prefix, s)
		if body.prefix = either(f.Name == syntax.TypeScope, prefix, body.qualName+".<locals>."); s.yields {
			return j.newCompiler(f.Name, prefix, nil).generatorMaker(f, body.functionBody(f))
		}
		return body.functionBody(f)
	}
	// Looking a name up may run code, which a call is not ready for. And a memory limit cannot see what Compile holds.
	if value.TypeOf(j.unit.Globals).Class != nil || j.state.IsLimited() {
		prototype.Body()
	}
	start := c.mark()
	defaults := c.exprs(f.Defaults)
	if f.VarArgs != "" {
		defaults = slices.Insert(defaults, f.Positional, c.none)
	}
	return c.closure(f, start, prototype, s, defaults)
}

func (c *compiler) closure(n syntax.Node, start mark, prototype *host.Prototype, s *scope, defaults []operand) operand {
	prototype.Unit = c.unit
	prototype.Line, prototype.Version = int(n.Position().Line), jitcode.NewGlobal("__defaults__", nil)
	for _, v := range s.free {
		prototype.Free = append(prototype.Free, v.name)
	}
	return c.finish(n, start, host.MakeFunction, slices.Concat([]operand{c.Ref(prototype)}, defaults, c.cells(s))...)
}

// localNames lists the variables of f as co_varnames does.
func localNames(f *syntax.Function, s *scope) []string {
	names := slices.DeleteFunc(slices.Concat(f.Params, []string{f.VarArgs, f.VarKeywords}), func(name string) bool { return name == "" })
	for _, v := range s.locals[len(names):] {
		if !v.captured {
			names = append(names, v.name)
		}
	}
	return names
}

func signature(f *syntax.Function, name string) *value.Signature {
	s := &value.Signature{Name: name, Positional: f.Positional, Rest: -1, Extra: f.VarKeywords != ""}
	for i, name := range f.Params {
		p := value.Param{Name: name, Unnamed: i < f.PositionalOnly}
		if f.Defaults[i] != nil {
			p.Default = "..."
		}
		s.Params = append(s.Params, p)
	}
	if f.VarArgs != "" {
		s.Rest = f.Positional
		s.Params = slices.Insert(s.Params, s.Rest, value.Param{Name: f.VarArgs, Unnamed: true})
	}
	return s
}

func (c *compiler) functionBody(f *syntax.Function) *jitcode.Code {
	c.at(f)
	s := c.scope
	if s.yields {
		c.generator = c.NewReg(jitcode.Ref)
	}
	self, parameters := c.NewReg(jitcode.Ref), len(parameterNames(f))
	for _, v := range s.locals {
		c.registers[v] = c.NewReg(jitcode.Ref)
	}
	for _, v := range s.locals[:parameters] {
		c.open(v, c.registers[v], c.registers[v])
		c.noteBound(v)
	}
	for _, v := range s.locals[parameters:] {
		c.open(v, c.registers[v], c.unset)
	}
	c.takeCells(self)
	c.visible = slices.Concat(s.locals, s.free)
	return c.body(func() { c.statements(f.Body) })
}

// takeCells loads the cells that a function shares with the scopes around it.
func (c *compiler) takeCells(self operand) {
	for k, v := range c.scope.free {
		c.registers[v] = c.callTo(c.NewReg(jitcode.Ref), host.FreeCell, self, c.Int(int64(k)))
	}
}

// body compiles the rest of a function or a generator.
func (c *compiler) body(statements func()) *jitcode.Code {
	if c.generator == (operand{}) {
		statements()
		c.giveBack(c.none)
		return c.code()
	}
	failure, end := c.temp(), c.NewLabel()
	c.guarded(failure, end, statements)
	c.throw(c.call(host.Abort, c.generator, failure))
	c.Place(end)
	c.giveBack(c.none)
	return c.code()
}

// giveBack returns from the function.
func (c *compiler) giveBack(result operand) {
	if c.generator != (operand{}) {
		c.Call(operand{}, host.Finish, c.generator, result)
		result = c.unset
	}
	c.Emit("ref_return", result)
}

// generatorMaker compiles a function that only hands itself and its arguments to a new generator.
func (c *compiler) generatorMaker(f *syntax.Function, body *jitcode.Code) *jitcode.Code {
	c.at(f)
	args := []operand{c.Ref(body)}
	for range 1 + len(parameterNames(f)) {
		args = append(args, c.NewReg(jitcode.Ref))
	}
	c.Emit("ref_return", c.call(host.MakeGenerator, args...))
	return c.code()
}

// generatorExpr compiles a generator expression as a generator of its first source and its cells.
func (c *compiler) generatorExpr(x *syntax.Comprehension) operand {
	start, s := c.mark(), c.script.scopes[x]
	first := c.source(x.Clauses[0].Iter)

	g := c.nested("<genexpr>", s)
	g.at(x)
	g.generator = g.NewReg(jitcode.Ref)
	var args []operand
	for _, leaf := range first.leaves() {
		args = append(args, leaf.prepared)
		leaf.prepared = g.NewReg(jitcode.Ref)
	}
	for _, v := range s.free {
		g.registers[v] = g.NewReg(jitcode.Ref)
	}
	code := g.body(func() { g.clauses(x, first, func() { g.suspend(g.temp(), g.expr(x.Item)) }) })
	return c.finish(x, start, host.MakeGenerator, slices.Concat([]operand{c.Ref(code)}, args, c.cells(s))...)
}

// suspend yields an item, and puts what the generator is then sent in to. Meanwhile its caller
// does not see the exception that it is handling.
func (c *compiler) suspend(to, item operand) operand {
	defer c.release(c.mark())
	var own operand
	if c.outerException != (operand{}) {
		own = c.call(host.Handle, c.outerException)
	}
	c.EmitTo(to, "ref_yield", c.generator, item)
	c.Emit("catch_exception", c.handler)
	if c.outerException != (operand{}) {
		c.callTo(c.outerException, host.Handle, own)
	}
	return to
}

func (c *compiler) yield(x *syntax.Yield) operand {
	result := c.temp()
	defer c.release(c.mark())
	item := c.expr(x.X)
	if c.at(x); !x.From {
		return c.suspend(result, item)
	}
	source, thrown := c.call(host.Iterate, item), c.temp()
	item = c.temp()
	c.move(result, c.none)
	again, offer, done := c.NewLabel(), c.NewLabel(), c.NewLabel()
	c.Place(again)
	c.callTo(item, host.Send, source, result)
	c.Place(offer)
	c.Emit("goto_if_not_ptr_ne", item, c.unset, done)
	c.guarded(thrown, again, func() { c.suspend(result, item) })
	c.callTo(item, host.Throw, source, thrown)
	c.Emit("goto", offer)
	c.Place(done)
	return c.callTo(result, host.Result, source)
}

// class compiles the body of a class as a function of the mapping for its variables, and the call that builds the class.
func (c *compiler) class(x *syntax.Class) operand {
	s := c.script.scopes[x]
	body := c.nested(x.Name, s)
	body.prefix = body.qualName + "."
	code := body.classBody(x)
	prototype := &host.Prototype{
		Name: x.Name, Compile: func() *jitcode.Code { return code }, Simple: true,
		Signature: &value.Signature{Name: x.Name, Params: []value.Param{{Name: "variables"}}, Positional: 1, Rest: -1},
	}
	start := c.mark()
	args := c.finish(x, start, host.List, c.closure(x, start, prototype, s, []operand{c.none}), c.Ref(x.Name))
	rest := c.mark()
	c.do(host.Extend, args, c.list(x, x.Bases))
	c.release(rest)
	return c.finish(x, start, host.CallSpread, append([]operand{c.Ref(host.BuildClass), args}, c.keywordMappings(x, x.Keywords)...)...)
}

func (c *compiler) classBody(x *syntax.Class) *jitcode.Code {
	c.at(x)
	self := c.NewReg(jitcode.Ref)
	c.variables = c.NewReg(jitcode.Ref)
	result := c.none
	if v := c.scope.names["__class__"]; v.captured {
		result = c.NewReg(jitcode.Ref)
		c.open(v, result, c.unset)
	}
	c.takeCells(self)
	set := func(name string, v any) { c.do(host.SetItem, c.variables, c.Ref(v), c.Ref(name)) }
	set("__module__", value.ModuleName(&c.state.Run, c.unit.Globals))
	set("__qualname__", c.qualName)
	if doc := docstring(x.Body); doc != nil {
		set("__doc__", doc)
	}
	if x.Generic {
		set("__class_getitem__", &value.ClassMethod{Func: value.AliasType})
	}
	c.statements(x.Body)
	c.Emit("ref_return", result)
	return c.code()
}

// isSuper reports whether x is super(), without arguments, in a method.
func (c *compiler) isSuper(x syntax.Expr) bool {
	call, ok := x.(*syntax.Call)
	return ok && c.script.supers[call] != nil && c.namesBuiltin(call.Func)
}

// superArguments compiles the class and the receiver that super() implies.
func (c *compiler) superArguments(x syntax.Expr) []operand {
	return c.exprs(c.script.supers[x.(*syntax.Call)])
}

// hint compiles an annotation, which never fails: programs often name in one what they have not imported.
func (c *compiler) hint(x *syntax.Hint) operand {
	if x.X == nil {
		return c.Ref(x.Text)
	}
	result, end := c.temp(), c.NewLabel()
	c.guarded(result, end, func() { c.into(result, x.X) })
	c.move(result, c.Ref(x.Text))
	c.Place(end)
	return result
}

// annotate compiles "name: hint" in a class, or in a module that asks for its annotations.
func (c *compiler) annotate(s *syntax.Annotate) {
	if c.variables != (operand{}) {
		c.do(host.Annotate, c.variables, c.Ref(s.Name), c.hint(s.Hint))
	} else if c.scope.parent == nil && c.script.globals["__annotations__"] != nil {
		c.do(host.Annotate, c.Ref(c.unit.Globals), c.Ref(s.Name), c.hint(s.Hint))
	}
}
