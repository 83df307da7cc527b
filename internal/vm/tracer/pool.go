package tracer

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// Allocate records the taking of a new object from a pool, which Go fills in batches by calling
// blank. It must give objects of one Go type, and have no other effect. Only native code has pools.
func (r *Recorder) Allocate(blank func() any) *Value { return r.AllocateWith(blank, 0) }

// AllocateWith is Allocate for an immutable object, whose words from an offset on it first sets. None may be a reference.
func (r *Recorder) AllocateWith(blank func() any, offset uintptr, words ...ir.Ref) *Value {
	pool := new(rawref.Pool)
	r.unit.pools = append(r.unit.pools, pool)
	p := Pointer{Base: r.Address(unsafe.Pointer(pool))}
	left := func() ir.Ref { return r.Read(ir.I64, p, unsafe.Offsetof(pool.Left), ir.Journal) }
	r.CallIf(r.Op(ir.Eq, left(), r.Int(0)), &jitcode.Func{Name: "allocate", Call: func(*jitcode.Call) jitcode.Value {
		pool.Refill(blank)
		return jitcode.Value{}
	}}, 1<<ir.Journal)

	next := r.Op(ir.Sub, left(), r.Int(1))
	r.Write(p, unsafe.Offsetof(pool.Left), next, ir.Journal)
	object := pool.Objects[pool.Left]
	r.held = append(r.held, object)
	p.Index = r.Op(ir.Mul, next, r.Int(int(rawref.RefSize)))
	address := func() ir.Ref { return r.Read(ir.U64, p, unsafe.Offsetof(pool.Objects)+rawref.DataOffset, ir.Journal) }
	if len(words) > 0 {
		at := Pointer{Base: address()}
		for i, x := range words {
			r.Write(at, offset+uintptr(i)*rawref.WordSize, x, ir.Journal)
		}
	}
	// The address is read after the writes, so no read of the object can come before them.
	return r.RefTo(address(), object)
}

// allocateFromPools makes real those shared virtuals that need no pause for it. One that holds itself
// is built by Go in the course of that, which Allocate must notice.
func (r *Recorder) allocateFromPools(values []*Value) {
	for _, v := range sharedIn(values) {
		if v.Type != nil && v.Type.Allocate != nil && !v.isPending() && r.Native() && !slices.Contains(r.allocating, v) {
			r.allocating = append(r.allocating, v)
			object := v.Type.Allocate(r, v)
			if r.allocating = r.allocating[:len(r.allocating)-1]; object != nil {
				r.Replace(v, object)
			}
		}
	}
}

// sweepPools lets go of the objects that have been taken. That is safe between instructions,
// where all that compiled code needs is in a snapshot.
func (u *unit) sweepPools() {
	for _, pool := range u.pools {
		pool.Sweep()
	}
}

// serve makes a rare call that has no arguments, and reports whether it has. If the call
// raises, it is left to be made again in the usual way.
func (t *Tracer) serve(c *call) (done bool) {
	defer func() { done = recover() == nil }()
	t.Stats.Calls++
	c.fn.Call(nil)
	return true
}
