package compile

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// namesBuiltin reports whether x is a name that nothing in the script's own text, or among its globals so far, binds.
func (c *compiler) namesBuiltin(x syntax.Expr) bool {
	n, ok := x.(*syntax.Name)
	if !ok || c.script.variables[n] != nil || c.script.usage(n).writes > 0 || c.scope.binds[n.ID] && c.script.byName[n] {
		return false
	}
	_, bound := value.Variable(&c.state.Run, c.unit.Globals, n.ID)
	return !bound
}

// builtin returns the built-in that x names, if the script cannot have hidden it.
func (c *compiler) builtin(x syntax.Expr) (name string, v any, ok bool) {
	if !c.namesBuiltin(x) || c.script.importAll {
		return "", nil, false
	}
	n := x.(*syntax.Name)
	if c.script.byName[n] && c.scope.parent == nil {
		return "", nil, false
	}
	v, ok = c.state.Builtin(c.unit.Globals, n.ID)
	return n.ID, v, ok
}

func (c *compiler) load(name *syntax.Name) operand {
	if x, ok := c.takeForwarded(name); ok {
		return x
	}
	c.at(name)
	if !c.script.byName[name] {
		return c.loadVariable(name)
	}
	x := c.call(host.LoadName, c.variables, c.Ref(name.ID))
	c.when("goto_if_not_ptr_eq", x, c.unset, func() {
		defer c.release(c.mark())
		c.move(x, c.loadVariable(name))
	})
	return x
}

func (c *compiler) loadVariable(name *syntax.Name) operand {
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
			if v.owner != c.scope && slices.Contains(c.scope.free, v) {
				c.fail(value.NameError, fmt.Sprintf("cannot access free variable '%s' where it is not associated with a value in enclosing scope", v.name))
			} else {
				c.fail(value.UnboundLocalError, fmt.Sprintf("cannot access local variable '%s' where it is not associated with a value", v.name))
			}
		})
	}
	return x
}

func (c *compiler) loadGlobal(name *syntax.Name) (x operand) {
	if _, v, ok := c.builtin(name); ok && (!c.script.sharesGlobals || c.module == nil) {
		return c.Ref(v)
	}
	globals := c.Ref(c.unit.Globals)
	if c.module == nil {
		x = c.call(host.LoadName, globals, c.Ref(name.ID))
	} else {
		if v, ok := c.state.Builtin(c.module, name.ID); ok && c.script.usage(name).writes == 0 {
			c.module.Inherit(name.ID, v)
		}
		x = c.readCell(c.Ref(c.module.Cell(name.ID)))
	}
	c.when("goto_if_not_ptr_eq", x, c.unset, func() { c.callTo(x, host.MissingGlobal, globals, c.Ref(name.ID)) })
	return x
}

func (c *compiler) readCell(cell operand) operand {
	x := c.temp()
	c.EmitTo(x, "getfield_gc_r", cell, jitcode.CellValue)
	return x
}

func (c *compiler) fail(class *value.Type, message string) {
	c.do(host.Fail, c.Ref(class), c.Ref(message))
	c.Emit("unreachable")
}

// mappingOf returns the mapping that holds a variable, if it is not in a register or a cell.
func (c *compiler) mappingOf(name *syntax.Name) (operand, bool) {
	if c.script.byName[name] {
		return c.variables, true
	} else if c.module == nil && c.script.variables[name] == nil {
		return c.Ref(c.unit.Globals), true
	}
	return operand{}, false
}

// unbind compiles "del name" or, unless strictly, the same for a name that may be unbound.
func (c *compiler) unbind(name *syntax.Name, strictly bool) {
	mapping, ok := c.mappingOf(name)
	if !ok && strictly && c.script.variables[name] == nil {
		mapping, ok = c.Ref(c.unit.Globals), true
	}
	if ok {
		c.do(host.DeleteName, mapping, c.Ref(name.ID), c.Int(either[int64](strictly, 1, 0)))
		return
	} else if strictly {
		c.load(name)
	}
	c.store(name, c.unset)
}

func (c *compiler) store(name *syntax.Name, x operand) {
	mapping, inMapping := c.mappingOf(name)
	switch v := c.script.variables[name]; {
	case inMapping:
		c.do(host.SetItem, mapping, x, c.Ref(name.ID))
	case v == nil:
		c.Emit("setfield_gc_r", c.Ref(c.module.Cell(name.ID)), x, jitcode.CellValue)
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
