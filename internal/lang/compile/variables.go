package compile

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// builtin returns the built-in that x names, if the script cannot have hidden it.
func (c *compiler) builtin(x syntax.Expr) (name string, v any, ok bool) {
	n, ok := x.(*syntax.Name)
	if !ok || c.script.variables[n] != nil || c.script.usage(n).writes > 0 || c.script.importAll || c.state.Globals[n.ID] != nil {
		return "", nil, false
	}
	v, ok = c.state.Library.Builtin(n.ID)
	return n.ID, v, ok
}

func (c *compiler) load(name *syntax.Name) operand {
	if x, ok := c.takeForwarded(name); ok {
		return x
	}
	c.at(name)
	v := c.script.variables[name]
	if v == nil {
		return c.loadGlobal(name)
	}
	x := c.registers[v]
	if v.captured {
		x = c.readCell(x)
	} else if v.volatile {
		x = c.held(x)
	}
	if !c.bound[v] || v.deleted {
		c.when("goto_if_not_ptr_eq", x, c.unset, func() {
			c.fail(value.UnboundLocalError, fmt.Sprintf("cannot access local variable '%s' where it is not associated with a value", v.name))
		})
	}
	return x
}

func (c *compiler) loadGlobal(name *syntax.Name) operand {
	if _, v, ok := c.builtin(name); ok {
		return c.Ref(v)
	}
	x := c.readCell(c.Ref(c.state.Global(name.ID)))
	c.when("goto_if_not_ptr_eq", x, c.unset, func() { c.callTo(x, host.MissingGlobal, c.Ref(name.ID)) })
	return x
}

func (c *compiler) readCell(cell operand) operand {
	x := c.temp()
	c.EmitTo(x, "getfield_gc_r", cell, jitcode.CellValue)
	return x
}

func (c *compiler) fail(class *value.Type, message string) {
	c.raise(host.Fail, c.Ref(class), c.Ref(message))
}

func (c *compiler) store(name *syntax.Name, x operand) {
	switch v := c.script.variables[name]; {
	case v == nil:
		c.Emit("setfield_gc_r", c.Ref(c.state.Global(name.ID)), x, jitcode.CellValue)
	case v.captured:
		c.Emit("setfield_gc_r", c.registers[v], x, jitcode.CellValue)
		c.noteBound(v)
	default:
		c.move(c.registers[v], x)
		c.noteBound(v)
	}
}

func (c *compiler) noteBound(v *variable) {
	if !c.bound[v] {
		c.bound[v] = true
		c.boundLog = append(c.boundLog, v)
	}
}

// perhaps compiles code that may not run, or not to its end, so that what it binds
// cannot be counted on afterwards.
func (c *compiler) perhaps(body func()) {
	n := len(c.boundLog)
	body()
	for _, v := range c.boundLog[n:] {
		delete(c.bound, v)
	}
	c.boundLog = c.boundLog[:n]
}

// open gives a variable its register and its first value, in a new cell if it is captured.
func (c *compiler) open(v *variable, register, first operand) {
	c.registers[v] = register
	if !v.captured {
		c.move(register, first)
		return
	}
	defer c.release(c.mark())
	cell := c.temp()
	c.EmitTo(cell, "new", host.CellSize)
	c.Emit("setfield_gc_r", cell, first, jitcode.CellValue)
	c.move(register, cell)
}

// cells returns the cells that the closure with scope s takes from this frame.
func (c *compiler) cells(s *scope) (cells []operand) {
	for _, v := range s.free {
		cells = append(cells, c.registers[v])
	}
	return cells
}

// function compiles f, and the code that makes a closure of it.
func (c *compiler) function(f *syntax.Function) operand {
	s := c.script.scopes[f]
	prototype := &host.Prototype{
		Code:      c.newCompiler(f.Name).functionBody(f, s),
		Signature: signature(f),
		Doc:       docstring(f.Body),
		Simple:    f.Positional == len(f.Params) && f.VarArgs == "" && f.VarKeywords == "",
	}
	start := c.mark()
	defaults := c.exprs(f.Defaults)
	if f.VarArgs != "" {
		defaults = slices.Insert(defaults, f.Positional, c.none)
	}
	return c.finish(f, start, host.MakeFunction, slices.Concat([]operand{c.Ref(prototype)}, defaults, c.cells(s))...)
}

func signature(f *syntax.Function) *value.Signature {
	s := &value.Signature{Name: f.Name, Positional: f.Positional, Rest: -1, Extra: f.VarKeywords != ""}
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

func (c *compiler) functionBody(f *syntax.Function, s *scope) *jitcode.Code {
	c.at(f)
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
	for k, v := range s.free {
		c.registers[v] = c.callTo(c.NewReg(jitcode.Ref), host.FreeCell, self, c.Int(int64(k)))
	}
	c.statements(f.Body)
	c.Emit("ref_return", c.none)
	return c.Finish()
}
