package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Region records code that has branches and loops of its own but no guards, and then
// carries it out. Until then, Bits says nothing of what it computes.
func (r *Recorder) Region(record func()) {
	r.beforeEffect()
	start, first := r.block, len(r.block.Body)
	r.inRegion = true
	record()
	r.inRegion = false
	r.replay(start, first)
}

// While records a loop of a Region, whose variables start as given, and returns their
// last values. Turns whose test is a constant are written out.
func (r *Recorder) While(start []ir.Ref, test func(vars []ir.Ref) ir.Ref, turn func(vars []ir.Ref) []ir.Ref) []ir.Ref {
	for cond := test(start); r.IsConst(cond); cond = test(start) {
		if r.Bits(cond) == 0 {
			return start
		}
		start = turn(slices.Clone(start))
	}
	head := r.newBlock(r.block.Cold)
	head.Entry = r.block
	r.jump(head, start)
	vars := r.enter(head, start)
	after := r.branch(test(vars), head.Cold)
	r.jump(head, turn(slices.Clone(vars)))
	r.block = after
	return vars
}

// Poll lets a loop of a Region pause, so that it counts towards the fuel.
func (r *Recorder) Poll() {
	r.append(ir.Inst{Op: ir.Poll, Imm: uint64(r.addExit(&sideExit{poll: true, loop: r.scope}))})
}

func (r *Recorder) choose(cond ir.Ref, rare bool, vars []ir.Ref, then func() []ir.Ref) []ir.Ref {
	if r.IsConst(cond) && r.Bits(cond) == 0 {
		return vars
	} else if r.IsConst(cond) {
		return then()
	}
	join := r.newBlock(r.block.Cold)
	taken := r.branch(r.Op(ir.Not, cond), rare)
	r.jump(join, vars)
	r.block = taken
	r.jump(join, then())
	return r.enter(join, vars)
}

// branch goes on where cond holds, and returns the block for where it does not.
func (r *Recorder) branch(cond ir.Ref, elseCold bool) *ir.Block {
	from := r.block
	from.Cond, from.Next, from.Else = cond, r.newBlock(from.Cold), r.newBlock(elseCold)
	r.block = from.Next
	return from.Else
}

func (r *Recorder) newBlock(cold bool) *ir.Block {
	b := r.graph.NewBlock()
	b.Cold = cold
	return b
}

func (r *Recorder) jump(to *ir.Block, args []ir.Ref) {
	r.block.Next, r.block.Args = to, slices.Clone(args)
}

// enter goes on in b, and returns a new parameter for each of like.
func (r *Recorder) enter(b *ir.Block, like []ir.Ref) []ir.Ref {
	for _, x := range like {
		r.parameter(b, x)
	}
	r.block = b
	return slices.Clone(b.Params)
}

// replay runs what has been recorded since instruction first of b.
func (r *Recorder) replay(b *ir.Block, first int) {
	var args []uint64
	for bits := r.unit.bits; ; first = 0 {
		for _, x := range b.Body[first:] {
			switch in := &r.graph.Insts[x]; in.Op {
			case ir.Poll:
			case ir.Call:
				r.unit.exits[in.Imm].routine()
			case ir.Read:
				bits[x] = block.Read(in.Type, bits[in.A]+bits[in.B]+in.Imm)
			case ir.Write:
				block.Write(r.TypeOf(in.C), bits[in.A]+bits[in.B]+in.Imm, bits[in.C])
			default:
				bits[x] = block.Scalar(in.Op, in.Type, r.TypeOf(in.A), bits[in.A], bits[in.B], bits[in.C])
			}
		}
		switch {
		case b == r.block:
			return
		case b.Else != nil && r.Bits(b.Cond) == 0:
			b = b.Else
			continue
		}
		args = args[:0]
		for _, x := range b.Args {
			args = append(args, bits[x])
		}
		b = b.Next
		for i, param := range b.Params {
			bits[param] = args[i]
		}
	}
}
