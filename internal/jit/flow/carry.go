package flow

import (
	"maps"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A recurrence such as y[i] = a*y[i-1] + x[i] reads what its last turn wrote, and would wait
// for that to pass through memory. So the value goes round the loop as a parameter, with
// a flag that is false in the first turn, when the read is still made.

// A sum is an address as a sum of terms. A term is a product of two values, either of which may be absent.
type sum map[[2]ir.Ref]uint64

// maxTermDepth is how far the expression of an address is followed.
const maxTermDepth = 8

type carrier struct {
	*cfg
	g     *ir.Graph
	where []*ir.Block // by value
}

// A recurrence is a Read, and by back edge the value that it will give next, or 0 if that is not known.
type recurrence struct {
	head *ir.Block
	read ir.Ref
	next []ir.Ref
}

// carryStores rewrites the recurrences of a pruned graph, and reports whether it had any.
func carryStores(g *ir.Graph) bool {
	c := carrier{cfgOf(g), g, make([]*ir.Block, len(g.Insts))}
	for _, b := range g.Blocks {
		for _, x := range slices.Concat(b.Params, b.Body) {
			c.where[x] = b
		}
	}
	var found []recurrence
	for _, b := range g.Blocks {
		for i, x := range b.Body {
			if in := &g.Insts[x]; in.Op == ir.Read && ir.Memory(in.Operand) == ir.Elements && c.loop[b.ID] != nil {
				found = c.examine(found, b, i)
			}
		}
	}
	// Edges first, as splitting a block moves its edge.
	params := make([][2]ir.Ref, len(found))
	for i, r := range found {
		params[i] = c.addParameters(r)
	}
	for i, r := range found {
		c.bypass(r.read, params[i][0], params[i][1])
	}
	return len(found) > 0
}

// lastWrite looks back from instruction i of b, as far as the path is certain. It returns what
// last changed elements, or 0 and the block at whose start it stopped.
func (c *carrier) lastWrite(b *ir.Block, i int) (ir.Ref, *ir.Block) {
	for {
		for _, x := range slices.Backward(b.Body[:i]) {
			if in := &c.g.Insts[x]; in.Op == ir.Call || in.Op == ir.Write && ir.Memory(in.Operand) == ir.Elements {
				return x, nil
			}
		}
		if len(c.Preds[b.ID]) != 1 {
			return 0, b
		}
		b = c.Preds[b.ID][0]
		i = len(b.Body)
	}
}

func (c *carrier) examine(found []recurrence, b *ir.Block, i int) []recurrence {
	r := recurrence{head: c.loop[b.ID], read: b.Body[i]}
	if _, start := c.lastWrite(b, i); start != r.head {
		return found
	}
	read := &c.g.Insts[r.read]
	for _, p := range c.Preds[r.head.ID] {
		x, _ := c.lastWrite(p, len(p.Body))
		write, next := &c.g.Insts[x], ir.Ref(0)
		if p != r.head.Entry && write.Op == ir.Write && c.g.Insts[write.C].Type == read.Type {
			if wanted := c.address(read, p); wanted != nil && maps.Equal(wanted, c.address(write, nil)) {
				next = write.C
			}
		}
		r.next = append(r.next, next)
	}
	if slices.Max(r.next) == 0 {
		return found
	}
	return append(found, r)
}

// address returns that of an access. Given a back edge, it is the address in the next turn, or nil.
func (c *carrier) address(in *ir.Inst, edge *ir.Block) sum {
	s := sum{{}: in.Imm}
	if !c.expand(s, in.A, 0, 1, edge, maxTermDepth) || in.B != 0 && !c.expand(s, in.B, 0, 1, edge, maxTermDepth) {
		return nil
	}
	maps.DeleteFunc(s, func(_ [2]ir.Ref, times uint64) bool { return times == 0 })
	return s
}

// varies reports whether x is computed in the loop of head.
func (c *carrier) varies(x ir.Ref, head *ir.Block) bool {
	return c.where[x] != nil && c.Dominates(head, c.where[x])
}

// expand adds x * factor * times to s.
func (c *carrier) expand(s sum, x, factor ir.Ref, times uint64, edge *ir.Block, depth int) bool {
	in := &c.g.Insts[x]
	part := func(x ir.Ref, times uint64) bool { return c.expand(s, x, factor, times, edge, depth-1) }
	switch whole := in.Type.Size() == 8 && c.g.Insts[in.A].Type.IsInt() && depth > 0; {
	case in.Op == ir.Const:
		s[[2]ir.Ref{0, factor}] += times * in.Imm
		return true
	case whole && in.Op == ir.Bitcast:
		return part(in.A, times)
	case whole && in.Op == ir.Add:
		return part(in.A, times) && part(in.B, times)
	case whole && in.Op == ir.Sub:
		return part(in.A, times) && part(in.B, -times)
	case whole && in.Op == ir.Shl && c.g.IsConst(in.B):
		return part(in.A, times<<(c.g.Insts[in.B].Imm&63))
	case whole && in.Op == ir.Mul && factor == 0 && (edge == nil || !c.varies(in.B, edge.Next)):
		return c.expand(s, in.A, in.B, times, edge, depth-1)
	case edge != nil && c.varies(x, edge.Next):
		i := slices.Index(edge.Next.Params, x)
		return i >= 0 && c.expand(s, edge.Args[i], factor, times, nil, maxTermDepth)
	}
	s[[2]ir.Ref{x, factor}] += times
	return true
}

func (c *carrier) addParameters(r recurrence) (params [2]ir.Ref) {
	g, t := c.g, c.g.Insts[r.read].Type
	params = [2]ir.Ref{g.Define(ir.Inst{Op: ir.BlockArg, Type: ir.Bool}), g.Define(ir.Inst{Op: ir.BlockArg, Type: t})}
	r.head.Params = append(r.head.Params, params[:]...)
	for i, p := range c.Preds[r.head.ID] {
		if r.next[i] == 0 {
			p.Args = append(p.Args, g.Const(ir.Bool, 0), g.Const(t, 0))
		} else {
			p.Args = append(p.Args, g.Const(ir.Bool, 1), r.next[i])
		}
	}
	return params
}

// bypass makes a Read give carried wherever known holds.
func (c *carrier) bypass(read, known, carried ir.Ref) {
	g := c.g
	b, join := Split(g, read)
	quick, slow := g.NewBlock(), g.NewBlock()
	loaded := g.Define(g.Insts[read])
	g.Insts[read] = ir.Inst{Op: ir.BlockArg, Type: g.Insts[read].Type}
	b.Cond, b.Next, b.Else, join.Params = known, quick, slow, []ir.Ref{read}
	quick.Next, quick.Args, quick.Depth, quick.Cold = join, []ir.Ref{carried}, b.Depth, b.Cold
	slow.Next, slow.Args, slow.Body, slow.Cold = join, []ir.Ref{loaded}, []ir.Ref{loaded}, true
}

// Split cuts the block that holds x in two, and drops x. The first part is left without an end.
func Split(g *ir.Graph, x ir.Ref) (first, rest *ir.Block) {
	first = g.Blocks[slices.IndexFunc(g.Blocks, func(b *ir.Block) bool { return slices.Contains(b.Body, x) })]
	i, rest := slices.Index(first.Body, x), g.NewBlock()
	*rest = ir.Block{
		ID: rest.ID, Body: first.Body[i+1:], Next: first.Next, Args: first.Args, Cond: first.Cond, Else: first.Else,
		Exit: first.Exit, Cold: first.Cold, Depth: first.Depth,
	}
	first.Body, first.Args, first.Exit = first.Body[:i:i], nil, 0
	if rest.Next != nil && rest.Next.Entry == first {
		rest.Next.Entry = rest
	}
	return first, rest
}
