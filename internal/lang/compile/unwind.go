package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// An exit is a way to leave a block.
type exit int

const (
	normally exit = iota
	byBreak
	byContinue
	byReturn
	exits
)

// A block is a loop, or code with a cleanup that every way out must pass. The cleanup
// is compiled once, and then goes on by the exit that its register how records.
type block struct {
	breakTo, continueTo jitcode.Label

	hasCleanup  bool
	cleanup     jitcode.Label
	how, result operand
	taken       [exits]bool
}

// leave compiles a break, a continue or the return of result.
func (c *compiler) leave(how exit, result operand) {
	for _, b := range slices.Backward(c.blocks) {
		switch {
		case b.hasCleanup:
			b.taken[how] = true
			c.move(b.result, result)
			c.EmitTo(b.how, "int_copy", c.Int(int64(how)))
			c.Emit("goto", b.cleanup)
			return
		case how != byReturn:
			c.Emit("goto", either(how == byBreak, b.breakTo, b.continueTo))
			return
		}
	}
	c.Emit("ref_return", result)
}

func (c *compiler) inside(b *block, body func()) {
	c.blocks = append(c.blocks, b)
	c.perhaps(body)
	c.blocks = c.blocks[:len(c.blocks)-1]
}

// guarded compiles body, then a jump to done, then the start of a handler that puts the
// exception in caught.
func (c *compiler) guarded(caught operand, done jitcode.Label, body func()) {
	outer, handler := c.handler, c.NewLabel()
	c.handler = handler
	c.perhaps(body)
	c.handler = outer
	c.Emit("goto", done)
	c.Place(handler)
	c.EmitTo(caught, "last_exc_value")
	c.do(host.Discard)
}

// withCleanup compiles body, and cleanup to follow it however it ends. The operand of
// cleanup holds the exception that is on its way, or None.
func (c *compiler) withCleanup(body func(), cleanup func(raised operand)) {
	b := &block{hasCleanup: true, cleanup: c.NewLabel(), how: c.tempInt(), result: c.move(c.temp(), c.none)}
	raised := c.move(c.temp(), c.none)
	c.EmitTo(b.how, "int_copy", c.Int(int64(normally)))
	c.guarded(raised, b.cleanup, func() { c.inside(b, body) })
	c.Place(b.cleanup)
	cleanup(raised)
	c.when("goto_if_not_ptr_ne", raised, c.none, func() { c.raise(host.Raise, raised) })
	for how := range exits {
		if b.taken[how] {
			c.when("goto_if_not_int_eq", b.how, c.Int(int64(how)), func() { c.leave(how, b.result) })
		}
	}
}

func (c *compiler) withStatement(s *syntax.With) {
	manager := c.held(c.expr(s.X))
	entered := c.finish(s, c.mark(), host.Enter, manager)
	c.withCleanup(func() {
		if s.Target != nil {
			c.assign(s.Target, entered)
		}
		c.statements(s.Body)
	}, func(raised operand) {
		c.at(s)
		c.callTo(raised, host.Exit, manager, raised)
	})
}

func (c *compiler) tryStatement(s *syntax.Try) {
	if len(s.Finally) == 0 {
		c.tryExcept(s)
		return
	}
	c.withCleanup(func() { c.tryExcept(s) }, func(operand) { c.statements(s.Finally) })
}

func (c *compiler) tryExcept(s *syntax.Try) {
	if len(s.Handlers) == 0 {
		c.statements(s.Body)
		return
	}
	caught, succeeded, end := c.temp(), c.NewLabel(), c.NewLabel()
	c.guarded(caught, succeeded, func() { c.statements(s.Body) })
	outer := c.handling
	c.handling = caught
	for _, h := range s.Handlers {
		c.perhaps(func() { c.except(h, caught, end) })
	}
	c.handling = outer
	c.raise(host.Raise, caught)
	c.Place(succeeded)
	c.optional(s.Else)
	c.Place(end)
}

func (c *compiler) except(h syntax.Handler, caught operand, end jitcode.Label) {
	defer c.release(c.mark())
	next := c.NewLabel()
	if h.Type != nil {
		classes := c.expr(h.Type)
		c.at(h)
		c.Emit("goto_if_not", c.callTo(c.tempInt(), host.Matches, caught, classes), next)
	}
	name, named := h.Target.(*syntax.Name)
	if named {
		c.store(name, caught)
	}
	c.statements(h.Body)
	if named {
		c.store(name, c.unset)
	}
	c.Emit("goto", end)
	c.Place(next)
}
