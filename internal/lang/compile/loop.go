package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// loop compiles a loop. Its header jumps to done when the loop has run out.
func (c *compiler) loop(n syntax.Node, ints, refs jitcode.List, header func(done jitcode.Label), body func(), otherwise []syntax.Stmt) {
	b, done := &block{breakTo: c.NewLabel(), continueTo: c.NewLabel()}, c.NewLabel()
	c.Place(b.continueTo)
	c.at(n)
	c.MergePoint(ints, refs)
	c.inside(b, func() {
		header(done)
		body()
	})
	c.Emit("goto", b.continueTo)
	c.Place(done)
	c.optional(otherwise)
	c.Place(b.breakTo)
}

func (c *compiler) whileLoop(s *syntax.While) {
	c.loop(s, nil, nil, func(done jitcode.Label) { c.branch(s.Test, false, done) }, func() { c.statements(s.Body) }, s.Else)
}

func (c *compiler) forLoop(s *syntax.For) {
	c.iterate(s, s.Target, c.source(s.Iter), func() { c.statements(s.Body) }, s.Else)
}

// A source is what a for loop draws from. Calls of enumerate and zip are taken apart,
// so that their parts share the loop's counter and no tuple is built.
type source struct {
	prepared operand   // the sequence or iterator, or the start of a count
	counts   bool      // it is the first half of an enumerate
	parts    []*source // of a zip or an enumerate
	item     operand   // the value of this turn, for a source without parts
}

func (c *compiler) source(x syntax.Expr) *source {
	if call, ok := c.startInPlace(x).(*syntax.Call); ok && len(call.Keywords) == 0 && len(call.Args) > 0 && isShort(call.Args) {
		switch name, fn, _ := c.builtin(call.Func); {
		case name == "reversed" && len(call.Args) == 1:
			return &source{prepared: c.finish(call, c.mark(), host.ForReversed, c.Ref(fn), c.expr(call.Args[0]))}
		case name == "zip":
			zip := &source{}
			for _, arg := range call.Args {
				zip.parts = append(zip.parts, c.source(arg))
			}
			return zip
		case name == "enumerate" && len(call.Args) <= 2:
			items, start := c.source(call.Args[0]), c.Ref(0)
			if len(call.Args) == 2 {
				start = c.finish(call, c.mark(), host.ForStart, c.expr(call.Args[1]))
			}
			return &source{parts: []*source{{prepared: start, counts: true}, items}}
		}
	}
	return &source{prepared: c.finish(x, c.mark(), host.ForPrepare, c.readOnly(x))}
}

// startInPlace rewrites enumerate(items, start=n) without the keyword, and leaves anything else as it is.
func (c *compiler) startInPlace(x syntax.Expr) syntax.Expr {
	call, ok := x.(*syntax.Call)
	if !ok || len(call.Args) != 1 || len(call.Keywords) != 1 || call.Keywords[0].Name != "start" {
		return x
	} else if name, _, _ := c.builtin(call.Func); name != "enumerate" {
		return x
	}
	plain := *call
	plain.Args, plain.Keywords = []syntax.Expr{call.Args[0], call.Keywords[0].X}, nil
	return &plain
}

func (s *source) leaves() (leaves []*source) {
	if s.parts == nil {
		return []*source{s}
	}
	for _, part := range s.parts {
		leaves = append(leaves, part.leaves()...)
	}
	return leaves
}

func (c *compiler) iterate(n syntax.Node, target syntax.Expr, from *source, body func(), otherwise []syntax.Stmt) {
	turn := c.tempInt()
	c.EmitTo(turn, "int_copy", c.Int(0))
	var sequences jitcode.List
	for _, leaf := range from.leaves() {
		if !leaf.counts {
			sequences = append(sequences, leaf.prepared)
		}
	}
	c.loop(n, jitcode.List{turn}, sequences, func(done jitcode.Label) {
		defer c.release(c.mark())
		for _, leaf := range from.leaves() {
			leaf.item = c.call(either(leaf.counts, host.ForCount, host.ForItem), leaf.prepared, turn)
			if !leaf.counts {
				c.Emit("goto_if_not_ptr_ne", leaf.item, c.unset, done)
			}
		}
		c.EmitTo(turn, "int_add", turn, c.Int(1))
		c.assignItems(target, from)
	}, body, otherwise)
}

func (c *compiler) assignItems(target syntax.Expr, from *source) {
	if from.parts == nil || !takesExactly(target, len(from.parts)) {
		c.assign(target, c.packed(from))
		return
	}
	for i, part := range from.parts {
		c.assignItems(target.(*syntax.Sequence).Items[i], part)
	}
}

// packed returns the item of this turn as one value.
func (c *compiler) packed(from *source) operand {
	if from.parts == nil {
		return from.item
	}
	var items []operand
	for _, part := range from.parts {
		items = append(items, c.packed(part))
	}
	return c.call(host.Tuple, items...)
}

func (c *compiler) comprehension(x *syntax.Comprehension) operand {
	if x.Kind == syntax.Generator {
		return c.generatorExpr(x)
	}
	return c.collect(x, x.Kind)
}

// collect compiles the loops of x to fill a list, a set or a dict.
func (c *compiler) collect(x *syntax.Comprehension, kind syntax.Container) operand {
	start, add := host.List, host.Append
	if kind == syntax.Set {
		start, add = host.Set, host.Add
	}
	result := c.finish(x, c.mark(), either(kind == syntax.Dict, host.Dict, start))
	defer c.release(c.mark())
	c.do(host.Flush) // no virtual array may cross a merge point
	c.clauses(x, c.source(x.Clauses[0].Iter), func() {
		if kind == syntax.Dict {
			c.entry(result, x.Key, x.Item)
		} else {
			c.do(add, result, c.expr(x.Item))
		}
	})
	return result
}

// clauses compiles the loops of a comprehension, the first of them over first, around produce.
func (c *compiler) clauses(x *syntax.Comprehension, first *source, produce func()) {
	for _, v := range c.script.scopes[x].locals {
		c.open(v, c.temp(), c.unset)
	}
	defer func(outer []*variable) { c.visible = outer }(c.visible)
	c.visible = slices.Concat(c.visible, c.script.scopes[x].locals)
	var nest func(clauses []syntax.Clause, from *source)
	nest = func(clauses []syntax.Clause, from *source) {
		c.iterate(x, clauses[0].Target, from, func() {
			for _, test := range clauses[0].Tests {
				c.branch(test, false, c.blocks[len(c.blocks)-1].continueTo)
			}
			if len(clauses) == 1 {
				produce()
			} else {
				nest(clauses[1:], c.source(clauses[1].Iter))
			}
		}, nil)
	}
	nest(x.Clauses, first)
}
