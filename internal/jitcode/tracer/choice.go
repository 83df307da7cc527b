package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jitcode"
)

// A branch on data is often mispredicted. So where its arms only compute a few numbers,
// both are recorded, and the condition selects the results. Their guards resume at the
// branch, and a bridge from there takes it in the usual way.

const (
	maxArmSteps = 12 // instructions of JitCode
	maxArmsSize = 32 // and of the IR, in both arms
)

// unfit is the panic that ends the attempt.
type unfit struct{}

// beforeEffect must precede whatever an arm may not do.
func (r *Recorder) beforeEffect() {
	if r.inArm {
		panic(unfit{})
	}
}

// branchOn records a goto_if_not.
func (r *Recorder) branchOn(cond ir.Ref) {
	if r.tracer.Runtime == nil || r.IsConst(cond) || r.Retrying() || !r.selectArms(cond) {
		r.jumpUnless(r.Holds(cond))
	}
}

func (r *Recorder) selectArms(cond ir.Ref) (done bool) {
	f := r.top()
	start, otherwise := f.pc, int(r.instr().Target)
	join := otherwise
	if otherwise > start && f.code.Instrs[otherwise-1].Op == jitcode.Goto {
		join = int(f.code.Instrs[otherwise-1].Target)
	}
	if otherwise <= start || join < otherwise || otherwise-start > maxArmSteps || join-otherwise > maxArmSteps {
		return false
	}
	r.snapshot()
	before, block, kept, regs, globals := r.unit.checkpoint(), r.block, *r.block, f.regs, slices.Clone(r.globals)
	r.inArm = true
	defer func() {
		r.inArm = false
		if p := recover(); p != nil && p != (unfit{}) {
			panic(p)
		} else if !done {
			r.unit.rollBack(before)
			r.block, *block, f.pc, f.regs, r.globals = block, kept, start, regs, globals
		}
	}()
	yes, no := r.arm(regs, start+1, otherwise-1, join), r.arm(regs, otherwise, join-1, join)
	for s := range f.code.Live(join).All() {
		f.regs[s] = r.either(cond, yes[s], no[s])
	}
	added := block.Body[len(kept.Body):]
	return r.block == block && len(added) <= maxArmsSize && !slices.ContainsFunc(added, r.isSlow)
}

func (r *Recorder) isSlow(x ir.Ref) bool {
	op := r.graph.Insts[x].Op
	return op == ir.Div || op == ir.Sqrt
}

// arm records the instructions from first to last, which must lead to join, on a copy of the registers.
func (r *Recorder) arm(regs []*Value, first, last, join int) []*Value {
	f := r.top()
	for f.regs, f.pc = slices.Clone(regs), first; f.pc != join; {
		pc, in := f.pc, r.instr()
		switch in.Op {
		case jitcode.Nop, jitcode.CatchException, jitcode.Copy, jitcode.Goto, jitcode.GotoIfNotPtr, jitcode.GetField, jitcode.ResidualCall:
		default:
			panic(unfit{})
		}
		if r.step(in); f.pc <= pc || f.pc > last && f.pc != join {
			panic(unfit{})
		}
	}
	return f.regs
}

// either returns yes if cond holds, and else no.
func (r *Recorder) either(cond ir.Ref, yes, no *Value) *Value {
	if yes == no {
		return yes
	}
	if yes == nil || no == nil {
		panic(unfit{})
	}
	if yes, no = r.Unbox(yes), r.Unbox(no); yes.Box == nil || yes.Box != no.Box {
		panic(unfit{})
	}
	v := &Value{Box: yes.Box}
	for i := range v.Box.Parts {
		v.Parts[i] = r.Op(ir.Select, cond, yes.Parts[i], no.Parts[i])
	}
	return v
}
