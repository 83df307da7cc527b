// Package compile turns a script's tree into JitCode.
//
// Values are references, and each operation is a call to package host. Local
// variables live in registers, those that closures share in cells, and globals in
// cells that the code names as constants. Every loop head is a merge point.
//
// An operation whose result goes straight into another uses the host's Temp form,
// which may leave an array uncomputed, so that a statement runs as one kernel. That
// goes for a variable too, if it only carries a value to one later statement.
package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Script is a parsed and resolved script. It is safe for concurrent use.
type Script struct {
	file, source string
	mode         Mode
	body         []syntax.Stmt
	*resolution
}

// A Mode says how the text of a script is read.
type Mode int

// The modes. WithLocals may be added to another.
const (
	Statements  Mode = 0
	Expression  Mode = 1 << iota // it is one expression
	Interactive                  // the value of each expression statement is printed
	WithLocals                   // its code takes a mapping for the variables of its top level
)

// Parse checks a script, whose text has been through syntax.Normalize. The error is a *syntax.Error.
func Parse(file, src string, mode Mode) (script *Script, err error) {
	defer syntax.Catch(&err)
	body, err := syntax.Parse(src)
	if err != nil {
		return nil, err
	}
	checkPlacement(body, placement{})
	script = &Script{file, src, mode, body, resolve(body, mode&WithLocals != 0)}
	if mode&Expression != 0 && (len(body) != 1 || !script.IsExpression()) {
		syntax.Fail(syntax.Pos{Line: 1, Col: 1}, "invalid syntax")
	}
	return script, nil
}

// IsExpression reports whether the script ends with an expression, whose value its code returns.
func (s *Script) IsExpression() bool {
	if len(s.body) == 0 {
		return false
	}
	_, ok := s.body[len(s.body)-1].(*syntax.ExprStmt)
	return ok
}

// Code compiles the script against global variables: a *value.Namespace, or else a dict.
func (s *Script) Code(state *host.State, globals any) *jitcode.Code {
	j := &job{script: s, state: state, unit: &value.Unit{Source: s.source, Globals: globals}, unfoldable: map[*syntax.Binary]bool{}}
	state.Sources[s.file] = s.source
	j.module, _ = globals.(*value.Namespace)
	j.dropsGlobals = state.DropVariables && j.module == state.Globals && state.Machine.Depth() == 0 && !s.sharesGlobals
	c := j.newCompiler("<module>", "", s.top)
	c.Pos.Line = 1
	if s.mode&WithLocals != 0 {
		c.variables = c.NewReg(jitcode.Ref)
	}
	body := s.body
	if doc := docstring(body); doc != nil && s.mode == Statements && j.module != nil && (state.Machine.Depth() == 0 || j.module != state.Globals) {
		j.module.Set("__doc__", doc)
	}
	if s.IsExpression() && s.mode&Interactive == 0 {
		last := body[len(body)-1].(*syntax.ExprStmt)
		body = append(slices.Clip(body[:len(body)-1]), &syntax.Return{Pos: last.Pos, X: last.X})
	}
	return c.body(func() { c.statements(body) })
}

// docstring returns the string that body starts with, or None.
func docstring(body []syntax.Stmt) any {
	if len(body) == 0 {
		return nil
	}
	if s, ok := body[0].(*syntax.ExprStmt); ok {
		v, _ := constant(s.X)
		if text, ok := v.(string); ok {
			return text
		}
	}
	return nil
}

type operand = jitcode.Operand

// A job is the compilation of a script for one state.
type job struct {
	script *Script
	state  *host.State
	unit   *value.Unit
	module *value.Namespace // the globals, unless they are a dict

	dropsGlobals bool // nothing but the script's own code reads them
	unfoldable   map[*syntax.Binary]bool
	expressions  int // compiled so far
}

// expressionSize is about how much memory the code for an expression takes.
const expressionSize = 1024

// charge counts an expression, and holds the compiler to the run's context and memory limit.
func (j *job) charge() {
	if j.expressions++; j.expressions%1024 == 0 {
		j.state.Poll()
		j.state.Reserve(j.expressions, expressionSize)
	}
}

// A compiler builds the code of one function.
type compiler struct {
	*jitcode.Builder
	*job
	none  operand
	unset operand // jitcode.Unbound

	scope     *scope
	qualName  string
	prefix    string      // of the qualified names of what it defines
	variables operand     // the mapping of a class body, or of exec, if any
	visible   []*variable // to locals()
	generator operand     // the one whose code this is, if any

	registers map[*variable]operand // holding the value, or the cell of a captured variable
	bound     map[*variable]bool    // certainly bound at this point
	boundLog  []*variable           // in the order that they entered bound
	refs      pool
	ints      pool
	forwarded map[*syntax.Name]operand // where the value for a read is, if not in its variable
	spare     []operand                // registers that forwarded values have left

	blocks  []*block      // the loops and cleanups around this point
	handler jitcode.Label // where an exception from a call goes, or noHandler
	catcher catcher       // the same handler, for an exception that is raised here
	// outerException holds what was being handled before the outermost handler around this point, if there is one.
	outerException operand
}

const noHandler jitcode.Label = -1

func (j *job) newCompiler(name, prefix string, s *scope) *compiler {
	c := &compiler{
		Builder: jitcode.NewBuilder(name, j.script.file), job: j, scope: s, qualName: prefix + name, prefix: prefix,
		registers: map[*variable]operand{}, bound: map[*variable]bool{}, handler: noHandler,
		forwarded: map[*syntax.Name]operand{},
	}
	c.none, c.unset = c.Ref(nil), c.Ref(jitcode.Unbound)
	return c
}

// nested returns the compiler for a function or a class that c's code defines.
func (c *compiler) nested(name string, s *scope) *compiler { return c.newCompiler(name, c.prefix, s) }

func (c *compiler) code() *jitcode.Code {
	code := c.Finish()
	code.QualName, code.Owner = c.qualName, c.unit
	return code
}

// A pool lends temporary registers, last in first out.
type pool struct {
	registers []operand
	used      int
}

func (p *pool) take(b *jitcode.Builder, kind jitcode.Kind) operand {
	if p.used == len(p.registers) {
		p.registers = append(p.registers, b.NewReg(kind))
	}
	p.used++
	return p.registers[p.used-1]
}

func (c *compiler) temp() operand    { return c.refs.take(c.Builder, jitcode.Ref) }
func (c *compiler) tempInt() operand { return c.ints.take(c.Builder, jitcode.Int) }

// A mark is how many temporaries are in use.
type mark struct{ refs, ints int }

func (c *compiler) mark() mark     { return mark{c.refs.used, c.ints.used} }
func (c *compiler) release(m mark) { c.refs.used, c.ints.used = m.refs, m.ints }

func (c *compiler) at(n syntax.Node) {
	pos := n.Position()
	c.Pos = jitcode.Pos{Line: pos.Line, Column: pos.Col}
}

// callTo calls a host function, with any exception going to the current handler.
func (c *compiler) callTo(to operand, f *jitcode.Func, args ...operand) operand {
	c.Call(to, f, args...)
	if c.handler != noHandler {
		c.Emit("catch_exception", c.handler)
	}
	return to
}

// call calls a host function for its result, which goes to a new temporary.
func (c *compiler) call(f *jitcode.Func, args ...operand) operand {
	return c.callTo(c.temp(), f, args...)
}

// do calls a host function for its effect.
func (c *compiler) do(f *jitcode.Func, args ...operand) { c.callTo(operand{}, f, args...) }

func (c *compiler) move(to, from operand) operand {
	if to != from {
		c.EmitTo(to, "ref_copy", from)
	}
	return to
}

// held returns x in a place that no assignment to a variable changes.
func (c *compiler) held(x operand) operand {
	if x.Const {
		return x
	}
	return c.move(c.temp(), x)
}

// when compiles body to run only if the test of a goto_if_not opcode holds.
func (c *compiler) when(opcode string, x, y operand, body func()) {
	skip := c.NewLabel()
	c.Emit(opcode, x, y, skip)
	body()
	c.Place(skip)
}

func either[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}
