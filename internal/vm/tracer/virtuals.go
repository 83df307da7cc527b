package tracer

import (
	"hash/maphash"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// These let a runtime manage virtuals that change their form, or hold memory of their own.

// Replace turns the shared virtual v into another form of the same object.
func (r *Recorder) Replace(v, with *Value) {
	r.beforeEffect()
	*v, r.current = *with, nil
}

// Survives reports whether the shared virtual v is needed after this instruction.
func (r *Recorder) Survives(v *Value) bool { return slices.Contains(r.liveVirtuals(), v) }

// Virtuals lists the shared virtuals that this instruction or a later one may need.
func (r *Recorder) Virtuals() []*Value { return sharedIn(r.values()) }

// Step returns a number that changes with each instruction that is recorded.
func (r *Recorder) Step() int { return r.tracer.steps }

var placeSeed = maphash.MakeSeed()

// Place returns a hash of the instruction, and of the calls that have been inlined to reach it.
func (r *Recorder) Place() uint64 {
	var h maphash.Hash
	h.SetSeed(placeSeed)
	for _, f := range r.frames {
		maphash.WriteComparable(&h, position{f.code, f.pc})
	}
	return h.Sum64()
}

// Opaque returns the I64 x as a value that the recorder does not take for a constant.
func (r *Recorder) Opaque(x ir.Ref) ir.Ref {
	if !r.IsConst(x) {
		return x
	}
	return r.note(r.append(ir.Inst{Op: ir.Add, Type: ir.I64, A: x, B: r.Int(0)}), r.Bits(x))
}

// isPending reports whether v is a computation on elements that has been put off.
func (v *Value) isPending() bool { return v.Type != nil && v.Type.Reads&(1<<ir.Elements) != 0 }

// keepPending computes the pending virtuals within values straight into real objects, which spares a copy.
func (r *Recorder) keepPending(values []*Value) {
	for _, v := range sharedIn(values) {
		// Only a snapshot keeps the new object alive.
		if v.isPending() && v.Type.Allocate != nil && slices.Contains(r.Virtuals(), v) {
			if object := v.Type.Allocate(r, v); object != nil {
				r.Replace(v, object)
			}
		}
	}
}

// forceAll builds every virtual that has an identity, and reports whether there was any.
func (r *Recorder) forceAll() bool {
	all := r.Virtuals()
	r.Force(all...)
	return len(all) > 0
}
