package kernel

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A Plan is work that is ready to run on any arrays with the signature that it was prepared
// for. It is data, never changes, and serves any number of goroutines.
//
// It names memory by slot. A slot is the address of a first element: those of the inputs and
// destinations, then those of the fresh arrays, and last that of the scratch bytes.
type Plan struct {
	fresh   []*core.Array // the dtype and layout of each array that the caller must allocate
	results []outcome     // for each source
	scratch int

	stages  []stage
	longest int  // the most elements in a temporary
	checked bool // a kernel looks for floating-point errors

	signature signature
	hash      uint64
	lengths   int // see magnitude
	level     cpu.Level
}

// A location is an address within a slot.
type location struct{ slot, offset int }

func (l location) in(slots []unsafe.Pointer) unsafe.Pointer {
	return unsafe.Add(slots[l.slot], l.offset)
}

// An outcome says where the value of a source is after a run.
type outcome struct {
	location
	view *core.Array // its dtype and layout, unless it is the slot's whole array
}

// A stage is a kernel and the loops around it, or else a routine.
type stage struct {
	operands []location
	code     *compiled
	nest
	nanos     float64 // that one element takes
	oneTile   bool
	stretched bool // its columns are the length of flat work
	auxiliary bool // explanations leave it out
	routine   routine
}

// A routine is a stage whose loop is written in Go.
type routine interface {
	run(env *core.Env, s *stage, origins []unsafe.Pointer)
}

var prepared atomic.Int64

// Prepared returns how many plans have been worked out.
func Prepared() int { return int(prepared.Load()) }

// run runs p on flat work of the given length, or with 0 of the one that it was prepared for.
// The caller must be within core.Guard if a slot is mapped.
func (p *Plan) run(env *core.Env, slots []unsafe.Pointer, length int) {
	if p.checked {
		p.runChecked(env, slots, length)
		return
	}
	for i := range p.stages {
		env.Poll()
		s := &p.stages[i]
		if env != nil && env.Explain != nil && s.code != nil && !s.auxiliary {
			env.Explain(s.code.explain())
		}
		cols := 0
		if s.stretched {
			cols = length
		}
		switch {
		case profile.Labelling() && s.code != nil:
			s.runLabelled(env, slots, cols)
		case s.oneTile:
			s.runOneTile(slots, cols)
		default:
			s.runInTiles(env, slots, cols)
		}
	}
}

func (s *stage) runLabelled(env *core.Env, slots []unsafe.Pointer, cols int) {
	defer env.RestoreLabels()
	if env := env.Labelled(s.code.name()); s.oneTile {
		s.runOneTile(slots, cols)
	} else {
		s.runInTiles(env, slots, cols)
	}
}

// runOn runs p on the arrays of all its slots but the scratch memory.
func (p *Plan) runOn(env *core.Env, arrays []*core.Array, length int) {
	slots, mapped := make([]unsafe.Pointer, 0, 8+maxArgs), false
	for _, a := range arrays {
		slots, mapped = append(slots, a.Data()), mapped || a.Is(core.Mapped)
	}
	var scratch core.Block
	if p.scratch > 0 {
		scratch = core.TakeBlock(env, p.scratch)
		slots = append(slots, scratch.Data)
	}
	if mapped {
		core.Guard(func() { p.run(env, slots, length) }, arrays...)
	} else {
		p.run(env, slots, length)
	}
	if p.scratch > 0 {
		core.ReturnBlock(env, scratch)
	}
}

func (r *outcome) in(arrays []*core.Array) *core.Array {
	if r.view == nil {
		return arrays[r.slot]
	}
	v := arrays[r.slot].View(r.view.DType(), r.offset, r.view.Shape(), r.view.Strides())
	if r.view.Is(core.ReadOnly) {
		v.Mark(core.ReadOnly)
	}
	return v
}

// stretch lets a plan for flat work serve other lengths, if each of its stages runs over
// either all the elements or a single one, and its scratch memory holds only scalars.
func (p *Plan) stretch(length int) bool {
	const least = 3 // or else all but one element could pass for a single one
	if length < least || p.longest > 1 || slices.ContainsFunc(p.stages, func(s stage) bool {
		return s.routine != nil || s.size() != 1 && (s.size() != length || s.cols().n != length)
	}) {
		return false
	}
	for i := range p.stages {
		p.stages[i].stretched = p.stages[i].size() == length
	}
	return true
}

func (s *stage) runOneTile(slots []unsafe.Pointer, cols int) {
	if len(s.operands) <= len(argSpace{}) {
		s.enter(new(argSpace)[:len(s.operands)], slots, cols)
	} else {
		s.enter(new([ir.MaxOperands]ir.Arg)[:len(s.operands)], slots, cols)
	}
}

func (s *stage) enter(args []ir.Arg, slots []unsafe.Pointer, length int) {
	rows, cols := s.rows(), s.cols()
	operands, row, step := s.operands[:len(args)], rows.strides[:len(args)], cols.strides[:len(args)]
	for i := range args {
		args[i].Ptr, args[i].Row, args[i].Step = operands[i].in(slots), row[i], step[i]
	}
	if length == 0 {
		length = cols.n
	}
	s.code.run(args, rows.n, length)
}

func (s *stage) runInTiles(env *core.Env, slots []unsafe.Pointer, length int) {
	origins := make([]unsafe.Pointer, len(s.operands))
	for i, operand := range s.operands {
		origins[i] = operand.in(slots)
	}
	if s.routine != nil {
		s.routine.run(env, s, origins)
		return
	}
	loops := s.nest
	if length != 0 && length != s.cols().n {
		loops.axes = slices.Clone(s.axes)
		loops.cols().n = length
	}
	loops.run(env, s.code, origins, s.nanos)
}
