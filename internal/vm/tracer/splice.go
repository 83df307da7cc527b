package tracer

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// Splice records the body of a kernel, with args for its Params, and returns the values
// of outputs. It returns nil if the body fails in this run, and guards against that in later
// ones. In a Region, the body must be one that cannot fail.
func (r *Recorder) Splice(body *ir.Trace, args, outputs []ir.Ref) []ir.Ref {
	s := splicer{Recorder: r, body: body, args: args, copies: make([]ir.Ref, len(body.Insts)), bits: make([]uint64, len(body.Insts))}
	s.matchRegions()
	if !r.inRegion && !s.evaluate() {
		return nil
	}
	s.copy(1, len(body.Insts))
	results := s.copiesOf(outputs)
	for i, x := range results {
		if !r.IsConst(x) {
			r.note(x, s.bits[outputs[i]])
		}
	}
	return results
}

type splicer struct {
	*Recorder
	body   *ir.Trace
	args   []ir.Ref
	copies []ir.Ref
	bits   []uint64 // for an If, whether it was entered
	other  []int    // for an If, a Loop or a While, its End; for an End, its start
}

func (s *splicer) matchRegions() {
	s.other = make([]int, len(s.body.Insts))
	var open []int
	for i, in := range s.body.Insts {
		switch in.Op {
		case ir.If, ir.Loop, ir.While:
			open = append(open, i)
		case ir.End:
			for closed := false; !closed; open = open[:len(open)-1] {
				start := open[len(open)-1]
				s.other[start], s.other[i], closed = i, start, s.body.Insts[start].Op != ir.While
			}
		}
	}
}

// evaluate runs the body, and reports whether it succeeded.
func (s *splicer) evaluate() bool {
	insts := s.body.Insts
	w := s.bits
	for i := 1; i < len(insts); i++ {
		switch in := insts[i]; in.Op {
		case ir.Nop, ir.Loop, ir.Yield:
		case ir.Const:
			w[i] = in.Imm
		case ir.Param:
			w[i] = in.Type.Cut(s.Bits(s.args[in.Imm]))
		case ir.Table:
			table := s.body.Tables[in.Imm]
			w[i] = in.Type.Cut(table[w[in.A]&uint64(len(table)-1)])
		case ir.Fail:
			if w[in.A] != 0 {
				return false
			}
		case ir.Phi:
			w[i] = w[in.A]
		case ir.Next:
			w[i] = w[in.B]
		case ir.If, ir.While:
			if w[i] |= w[in.A]; w[in.A] == 0 {
				i = s.other[i]
			}
		case ir.End:
			for next := i - 1; insts[next].Op == ir.Next; next-- {
				w[insts[next].A] = w[next]
			}
			if insts[s.other[i]].Op == ir.Loop {
				i = s.other[i]
			}
		default:
			w[i] = block.Scalar(in.Op, in.Type, insts[in.A].Type, w[in.A], w[in.B], w[in.C])
		}
	}
	return true
}

// copy records the instructions from first up to end. Those in regions get arbitrary values for this run.
func (s *splicer) copy(first, end int) {
	for i := first; i < end; i++ {
		in := s.body.Insts[i]
		in.A, in.B, in.C = s.copies[in.A], s.copies[in.B], s.copies[in.C]
		switch in.Op {
		case ir.Nop, ir.Next, ir.Yield:
		case ir.Const:
			s.copies[i] = s.Const(in.Type, in.Imm)
		case ir.Param:
			s.copies[i] = s.args[in.Imm]
		case ir.Phi:
			s.copies[i] = in.A
		case ir.Table:
			s.copies[i] = s.table(in)
		case ir.Fail:
			s.guard(s.Op(ir.Not, in.A))
		case ir.If:
			s.copyIf(i, in.A)
			i = s.other[i]
		case ir.Loop:
			s.copyLoop(i)
			i = s.other[i]
		default:
			s.copies[i] = s.pure(in)
		}
	}
}

func (s *splicer) table(in ir.Inst) ir.Ref {
	table := s.body.Tables[in.Imm]
	s.unit.constants = append(s.unit.constants, table)
	index := s.Op(ir.And, s.Convert(in.A, ir.I64), s.Int(len(table)-1))
	base := s.Const(ir.U64, rawref.Address(unsafe.Pointer(&table[0])))
	return s.Read(in.Type, Pointer{base, s.Op(ir.Shl, index, s.Int(3)), s.Bool(true)}, 0, ir.Immutable)
}

// carried returns the Phis of the region at start, and what its Nexts make them.
func (s *splicer) carried(start int) (phis, nexts []ir.Ref) {
	for i := s.other[start] - 1; s.body.Insts[i].Op == ir.Next; i-- {
		phis, nexts = append(phis, s.body.Insts[i].A), append(nexts, s.body.Insts[i].B)
	}
	return phis, nexts
}

func (s *splicer) copiesOf(refs []ir.Ref) []ir.Ref {
	copies := make([]ir.Ref, len(refs))
	for i, x := range refs {
		copies[i] = s.copies[x]
	}
	return copies
}

func (s *splicer) assign(phis, values []ir.Ref) {
	for i, phi := range phis {
		s.copies[phi] = values[i]
	}
}

// copyIf leaves a rare path that has not been needed to a guard.
func (s *splicer) copyIf(start int, cond ir.Ref) {
	if s.bits[start] == 0 && s.retries == 0 && !s.block.Cold && !s.inRegion {
		s.guard(s.Op(ir.Not, cond))
		return
	}
	phis, nexts := s.carried(start)
	s.assign(phis, s.choose(cond, true, s.copiesOf(phis), func() []ir.Ref {
		s.copy(start+1, s.other[start])
		return s.copiesOf(nexts)
	}))
}

func (s *splicer) copyLoop(start int) {
	phis, nexts := s.carried(start)
	test := start + 1
	for s.body.Insts[test].Op != ir.While || s.other[test] != s.other[start] {
		test++
	}
	head := s.newBlock(s.block.Cold)
	head.Entry = s.block
	s.jump(head, s.copiesOf(phis))
	s.assign(phis, s.enter(head, s.copiesOf(phis)))
	s.copy(start+1, test)
	after := s.branch(s.copies[s.body.Insts[test].A], head.Cold)
	s.copy(test+1, s.other[start])
	s.jump(head, s.copiesOf(nexts))
	s.block = after
}
