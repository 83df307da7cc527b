package tracer

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/ir"
)

// kernelBudget is how long kernels may run between pauses: 100 µs, in the unit of ir.Routine.Cost.
const kernelBudget = 10_000_000

// kernelScratch is the working memory of the kernels that traces enter.
type kernelScratch [(ir.ScratchHeader + 64 + exec.MaxScratch) / 8]uint64

// start returns the aligned address that kernels are given.
func (s *kernelScratch) start() unsafe.Pointer {
	p := unsafe.Add(unsafe.Pointer(s), ir.ScratchHeader)
	return unsafe.Add(p, -uintptr(p)&63)
}

// Routine records a call of run, and makes it. It takes its arguments from block and may put
// results there. It must not fail, and changes nothing that a trace reads but elements and block.
func (r *Recorder) Routine(name string, block []uint64, run func()) {
	r.routine(name, &ir.Routine{Block: block}, run)
}

// Kernel is Routine for a kernel, whose block has the layout of ir.RowsWord. Native code enters it without a pause.
func (r *Recorder) Kernel(program *jit.Program, block []uint64, cost int) {
	t := r.tracer
	budget := t.kernelBudget()
	args := unsafe.Slice((*ir.Arg)(unsafe.Pointer(&block[ir.FirstArgWord])), program.Operands())
	r.routine("kernel", &ir.Routine{Block: block, Code: program.Address(), Cost: cost, Scratch: uintptr(t.scratch.start())}, func() {
		*budget = kernelBudget
		if rows, cols := int(block[ir.RowsWord]), int(block[ir.ColsWord]); rows > 0 && cols > 0 {
			block[ir.StatusWord] |= program.Run(args, rows, cols)
		}
	})
}

func (t *Tracer) kernelBudget() *int64 {
	if t.scratch == nil {
		t.scratch = new(kernelScratch)
	}
	return (*int64)(unsafe.Add(t.scratch.start(), ir.BudgetOffset))
}

// vectorised returns the exit that runs the kernel of a vectorised loop of u.
func (t *Tracer) vectorised(u *unit, k *ir.Kernel, block []uint64) ir.Exit {
	text := k.String()
	u.vectorised = true
	if t.kernels[text] == nil {
		t.kernels[text] = jit.Compile(k, t.level)
		t.Stats.Kernels++
	}
	program, budget, cost := t.kernels[text], t.kernelBudget(), 5*len(k.Body.Insts)
	u.exits = append(u.exits, &sideExit{poll: true, routine: func() {
		*budget = kernelBudget
		program.RunColumns(block, kernelBudget/cost, t.machine.Poll)
	}})
	exit := u.graph.AddExit(ir.Exit{})
	routine := &ir.Routine{Block: block, Code: program.Address(), Cost: cost, Scratch: uintptr(t.scratch.start())}
	return ir.Exit{Name: "kernel", Writes: 1 << ir.Elements, Routine: routine, Origin: exit, Resume: exit}
}

func (r *Recorder) routine(name string, routine *ir.Routine, run func()) {
	r.beforeEffect()
	exit := r.addExit(&sideExit{poll: true, routine: run, loop: r.scope})
	r.graph.Exits[exit] = ir.Exit{Name: name, Writes: 1 << ir.Elements, Routine: routine}
	if t := r.tracer; t.profile != nil {
		t.routineLines = append(t.routineLines, r.position().line())
		r.showRoutine(len(t.routineLines))
		defer r.showRoutine(0)
	}
	r.append(ir.Inst{Op: ir.Call, Imm: uint64(exit)})
	if !r.inRegion {
		run()
	}
}
