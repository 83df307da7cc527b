package arrays

import (
	"slices"

	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Assign is dst[...] = src, as if all of src were read first. It must follow BeforeWrite, and no guard may follow it.
func (r Recorder) Assign(dst, src Array) {
	r.checkTarget(dst)
	src = r.fitted(src, dst.Rank())
	if r.fitsRegisters(dst.DType, dst.Shape) {
		r.put(dst, src)
		return
	}
	root := r.tree(src, dst.Shape)
	_, cost := root.measure()
	r.bounded(dst.Shape, cost)
	r.store(dst)
	if slices.ContainsFunc(root.memory(), func(leaf Array) bool { return r.clobbers(dst, leaf) }) {
		root = leafNode(r.evaluate(root, dst.Shape, r.memoryOrder(dst)))
	}
	r.runMap(dst, root)
}

// checkTarget declines an array that is read-only, or whose elements repeat.
func (r Recorder) checkTarget(dst Array) {
	Require(r.Writable(dst))
	for axis, stride := range dst.Strides {
		Require(r.Holds(r.Op(ir.Or, r.Op(ir.Le, r.Int(dst.DType.ItemSize()), r.Op(ir.Abs, stride)), r.Op(ir.Le, dst.Shape[axis], r.Int(1)))))
	}
}

// fitted drops the leading axes that a source has too many, which must have length 1.
func (r Recorder) fitted(src Array, rank int) Array {
	for src.Rank() > rank {
		Require(r.is(src.Shape[0], 1))
		src = src.Drop(1)
	}
	return src
}

// put is Assign where dst is new or has few elements.
func (r Recorder) put(dst, src Array) {
	if !r.fitsRegisters(dst.DType, dst.Shape) {
		r.runMap(dst, r.tree(src, dst.Shape))
		return
	}
	var places []ir.Ref
	var values []ops.Val
	src = r.BroadcastTo(src, dst.Shape)
	r.eachElement(dst.Shape, nil, []Array{dst, src}, func(offsets []ir.Ref) {
		places, values = append(places, offsets[0]), append(values, CastScalar(r.Recorder, r.Load(src, offsets[1]), dst.DType))
	})
	for _, place := range places {
		dst = r.Locate(dst, place)
	}
	for i, place := range places {
		r.Store(dst, place, values[i])
	}
}
