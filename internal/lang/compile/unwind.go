package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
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
	c.giveBack(result)
}

func (c *compiler) inside(b *block, body func()) {
	c.blocks = append(c.blocks, b)
	c.perhaps(body)
	c.blocks = c.blocks[:len(c.blocks)-1]
}

// A catcher is the start of a handler, and the register in which it wants the exception.
type catcher struct {
	start  jitcode.Label
	caught operand
}

// throw raises an exception that is ready. Within a function that is a jump, which a trace can follow.
func (c *compiler) throw(exception operand) {
	if c.handler == noHandler {
		c.Emit("raise", exception)
		return
	}
	c.move(c.catcher.caught, exception)
	c.Emit("goto", c.catcher.start)
}

// guarded compiles body, then a jump to done, then the start of a handler that puts the
// exception in caught.
func (c *compiler) guarded(caught operand, done jitcode.Label, body func()) {
	outer, outerCatcher := c.handler, c.catcher
	handler, start := c.NewLabel(), c.NewLabel()
	c.handler, c.catcher = handler, catcher{start, caught}
	c.perhaps(body)
	c.handler, c.catcher = outer, outerCatcher
	c.Emit("goto", done)
	c.Place(handler)
	c.EmitTo(caught, "last_exc_value")
	c.Place(start)
	c.Call(operand{}, host.Caught, caught)
}

// handling compiles body so that, while it runs, a bare raise and any new exception see the given one.
// If that may be None, nothing is done for it then.
func (c *compiler) handling(exception operand, optional bool, body func()) {
	defer c.release(c.mark())
	previous, outer := c.move(c.temp(), c.none), c.outerException
	ifAny := func(to, x operand) {
		if optional {
			c.when("goto_if_not_ptr_ne", exception, c.none, func() { c.Call(to, host.Handle, x) })
		} else {
			c.Call(to, host.Handle, x)
		}
	}
	ifAny(previous, exception)
	if outer == (operand{}) && !optional {
		c.outerException = previous
	}
	c.withCleanup(body, func(operand) { ifAny(operand{}, previous) })
	c.outerException = outer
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
	c.when("goto_if_not_ptr_ne", raised, c.none, func() { c.throw(raised) })
	for how := range exits {
		if b.taken[how] {
			c.when("goto_if_not_int_eq", b.how, c.Int(int64(how)), func() { c.leave(how, b.result) })
		}
	}
}

func (c *compiler) withStatement(s *syntax.With) {
	manager := c.held(c.expr(s.X))
	entered := c.finish(s, c.mark(), host.CallMethod, manager, c.Ref(&value.Site{Name: "__enter__", Enters: true}))
	c.withCleanup(func() {
		if s.Target != nil {
			c.assign(s.Target, entered)
		}
		c.statements(s.Body)
	}, func(raised operand) {
		c.at(s)
		failed, end := c.NewLabel(), c.NewLabel()
		c.Emit("goto_if_not_ptr_eq", raised, c.none, failed)
		c.call(host.CallMethod, manager, c.site("__exit__"), c.none, c.none, c.none)
		c.Emit("goto", end)
		c.Place(failed)
		c.callTo(raised, host.Exit, manager, raised)
		c.Place(end)
	})
}

func (c *compiler) tryStatement(s *syntax.Try) {
	if len(s.Finally) == 0 {
		c.tryExcept(s)
		return
	}
	c.withCleanup(func() { c.tryExcept(s) }, func(raised operand) { c.handling(raised, true, func() { c.statements(s.Finally) }) })
}

func (c *compiler) tryExcept(s *syntax.Try) {
	if len(s.Handlers) == 0 {
		c.statements(s.Body)
		return
	}
	caught, succeeded, end := c.temp(), c.NewLabel(), c.NewLabel()
	c.guarded(caught, succeeded, func() { c.statements(s.Body) })
	if s.Star {
		c.exceptStar(s.Handlers, caught)
	} else {
		c.handling(caught, false, func() {
			handled := c.NewLabel()
			for _, h := range s.Handlers {
				c.perhaps(func() { c.except(h, caught, handled) })
			}
			c.throw(caught)
			c.Place(handled)
		})
	}
	c.Emit("goto", end)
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
	c.handlerBody(h, caught)
	c.Emit("goto", end)
	c.Place(next)
}

func (c *compiler) handlerBody(h syntax.Handler, caught operand) {
	name, named := h.Target.(*syntax.Name)
	if named {
		c.store(name, caught)
	}
	c.statements(h.Body)
	if named {
		c.unbind(name, false)
	}
}

// exceptStar gives each clause its part of an exception, and then raises what is left and what they have raised.
func (c *compiler) exceptStar(handlers []syntax.Handler, caught operand) {
	defer c.release(c.mark())
	sharing, part, raised := c.call(host.Share, caught), c.temp(), c.temp()
	for _, h := range handlers {
		start, next := c.mark(), c.NewLabel()
		classes := c.expr(h.Type)
		c.at(h)
		c.Emit("goto_if_not_ptr_ne", c.callTo(part, host.TakeShare, sharing, classes), c.none, next)
		c.guarded(raised, next, func() { c.handling(part, false, func() { c.handlerBody(h, part) }) })
		c.do(host.ShareRaised, sharing, raised)
		c.Place(next)
		c.release(start)
	}
	c.when("goto_if_not_ptr_ne", c.callTo(raised, host.EndSharing, sharing), c.none, func() { c.throw(raised) })
}
