package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

func (c *compiler) matchStatement(s *syntax.Match) {
	subject, end := c.held(c.expr(s.Subject)), c.NewLabel()
	for _, one := range s.Cases {
		next := c.NewLabel()
		c.perhaps(func() {
			if c.match(one.Pattern, subject, next); one.Guard != nil {
				c.branch(one.Guard, false, next)
			}
			c.statements(one.Body)
		})
		c.Emit("goto", end)
		c.Place(next)
	}
	c.Place(end)
}

// match binds the names of a pattern, or jumps to fail if x does not match it.
func (c *compiler) match(pattern syntax.Node, x operand, fail jitcode.Label) {
	defer c.release(c.mark())
	switch c.at(pattern); p := pattern.(type) {
	case *syntax.Capture:
		if p.Pattern != nil {
			c.match(p.Pattern, x, fail)
		}
		if p.Target != nil {
			c.store(p.Target, x)
		}
	case *syntax.Alternatives:
		matched := c.NewLabel()
		for _, alternative := range p.Patterns {
			next := c.NewLabel()
			c.perhaps(func() { c.match(alternative, x, next) })
			c.Emit("goto", matched)
			c.Place(next)
		}
		c.Emit("goto", fail)
		c.Place(matched)
	case *syntax.SequencePattern:
		c.matchParts(p.Items, c.call(host.MatchSequence, x, c.Int(int64(len(p.Items))), c.Int(int64(p.Star))), fail)
	case *syntax.MappingPattern:
		parts := p.Values
		if p.Rest != nil {
			parts = append(slices.Clip(parts), p.Rest)
		}
		args := slices.Concat([]operand{x}, c.exprs(p.Keys), []operand{c.Int(int64(len(parts) - len(p.Values)))})
		c.matchParts(parts, c.call(host.MatchMapping, args...), fail)
	case *syntax.ClassPattern:
		names, positional := c.Ref(&host.KeywordNames{Names: p.Names}), c.Int(int64(len(p.Args)-len(p.Names)))
		c.matchParts(p.Args, c.call(host.MatchClass, x, c.expr(p.Class), names, positional), fail)
	default:
		test := host.Binary[value.Eq]
		if v, ok := constant(p); ok && (v == nil || value.TypeOf(v) == value.BoolType) {
			test = host.Is
		}
		c.branchOn(c.call(test, x, c.expr(p)), false, fail)
	}
}

// matchParts matches patterns with the items of a tuple, which may be None.
func (c *compiler) matchParts(patterns []syntax.Node, items operand, fail jitcode.Label) {
	c.Emit("goto_if_not_ptr_ne", items, c.none, fail)
	item := c.temp()
	for k, pattern := range patterns {
		c.match(pattern, c.callTo(item, host.Item, items, c.Int(int64(k))), fail)
	}
}
