package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// If-conversion. A branch on data is often mispredicted. So where its arms only compute a few numbers or follow links,
// both are recorded, and the condition selects the results. Their guards resume at the
// branch, and a bridge from there takes it in the usual way.

const (
	maxArmSteps = 16 // instructions of JitCode
	maxArmsSize = 32 // and of the IR, in both arms
)

// notSelectable is the panic by which an arm that does more than compute numbers ends the attempt.
type notSelectable struct{}

// beforeEffect must precede each side effect. Both arms are recorded, so neither may have one.
func (r *Recorder) beforeEffect() {
	if r.inArm {
		panic(notSelectable{})
	}
}

// branchOn records a goto_if_not.
func (r *Recorder) branchOn(cond ir.Ref) {
	if r.tracer.Runtime != nil && !r.IsConst(cond) && !r.Retrying() {
		if assigned, done := r.selectArms(cond); done {
			for _, g := range assigned {
				g.cell.Release()
				r.cacheGlobal(cachedGlobal{g.cell, g.value, true})
			}
			return
		}
	}
	r.jumpUnless(r.Holds(cond))
}

// selectArms returns the globals that either arm sets, with their new values.
func (r *Recorder) selectArms(cond ir.Ref) (assigned []cachedGlobal, done bool) {
	f := r.top()
	start, otherwise := f.pc, int(r.instr().Target)
	join := otherwise
	if otherwise > start && f.code.Instrs[otherwise-1].Op == jitcode.Goto {
		join = int(f.code.Instrs[otherwise-1].Target)
	}
	if otherwise <= start || join < otherwise || otherwise-start > maxArmSteps || join-otherwise > maxArmSteps {
		return nil, false
	}
	r.snapshot()
	before, block, kept, regs, globals := r.unit.checkpoint(), r.block, *r.block, f.regs, slices.Clone(r.globals)
	r.inArm = true
	defer func() {
		r.inArm = false
		if !done {
			r.unit.rollBack(before)
			r.block, *block, f.pc, f.regs, r.globals = block, kept, start, regs, globals
		}
		if p := recover(); p != nil && p != (notSelectable{}) {
			panic(p)
		}
	}()
	yes, no := r.recordArm(regs, start+1, otherwise-1, join), r.recordArm(regs, otherwise, join-1, join)
	for s := range f.code.Live(join).All() {
		f.regs[s] = r.selectValue(cond, yes.regs[s], no.regs[s])
	}
	for _, g := range slices.Concat(yes.assigned, no.assigned) {
		if find(assigned, g.cell) == nil {
			assigned = append(assigned, cachedGlobal{cell: g.cell, value: r.selectValue(cond, r.after(yes, g.cell), r.after(no, g.cell))})
		}
	}
	added := block.Body[len(kept.Body):]
	return assigned, r.block == block && len(added) <= maxArmsSize && !slices.ContainsFunc(added, r.isSlow)
}

func (r *Recorder) isSlow(x ir.Ref) bool {
	op := r.graph.Insts[x].Op
	return op == ir.Div || op == ir.Sqrt
}

// An arm is what one side of a branch leaves.
type arm struct {
	regs     []*Value
	assigned []cachedGlobal // the globals that it sets, which do not know it yet
}

// after returns the value of a global at the end of an arm.
func (r *Recorder) after(a arm, cell *jitcode.Cell) *Value {
	if v := find(a.assigned, cell); v != nil {
		return v
	}
	return r.readCell(r.Ref(cell))
}

// assignInArm notes that an arm sets a global to a number.
func (r *Recorder) assignInArm(global *jitcode.Cell, v *Value) {
	if v = r.Unbox(v); global == nil || global.Fixed() || v.Box == nil {
		panic(notSelectable{})
	}
	r.assigned = slices.Insert(r.assigned, 0, cachedGlobal{cell: global, value: v})
}

// recordArm records the instructions from first to last, which must lead to join, on a copy of the registers.
func (r *Recorder) recordArm(regs []*Value, first, last, join int) arm {
	f := r.top()
	defer func() { r.assigned = nil }()
	for f.regs, f.pc = slices.Clone(regs), first; f.pc != join; {
		pc, in := f.pc, r.instr()
		switch in.Op {
		case jitcode.Nop, jitcode.CatchException, jitcode.Copy, jitcode.Goto, jitcode.GotoIfNotPtr, jitcode.GetField, jitcode.SetField, jitcode.ResidualCall:
		default:
			panic(notSelectable{})
		}
		if r.step(in); f.pc <= pc || f.pc > last && f.pc != join {
			panic(notSelectable{})
		}
	}
	return arm{f.regs, r.assigned}
}

// selectValue returns yes if cond holds, and else no.
func (r *Recorder) selectValue(cond ir.Ref, yes, no *Value) *Value {
	if yes == no {
		return yes
	}
	if yes == nil || no == nil {
		panic(notSelectable{})
	}
	if yes, no = r.Unbox(yes), r.Unbox(no); yes.isLink && no.isLink {
		return &Value{class: r.Op(ir.Select, cond, yes.class, no.class), Word: r.Op(ir.Select, cond, yes.Word, no.Word)}
	} else if yes.Box == nil || yes.Box != no.Box {
		panic(notSelectable{})
	}
	v := &Value{Box: yes.Box}
	for i := range v.Box.Parts {
		v.Parts[i] = r.Op(ir.Select, cond, yes.Parts[i], no.Parts[i])
	}
	return v
}
