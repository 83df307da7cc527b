package arrays

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/move"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A Selection is what arrays of indices choose: for each of their elements, one block.
type Selection struct {
	Block Array // the one at position 0 of every picked axis
	Picks []Pick
	Place int // where the axes of the indices stand among the block's in the result
}

// A Pick is the positions along one axis.
type Pick struct {
	Indices        Array
	Length, Stride ir.Ref
}

// MaskPicks returns the positions at which a mask is true, along some axes. Those that step as one need one Pick.
func (r Recorder) MaskPicks(mask Array, shape, strides []ir.Ref) (picks []Pick) {
	Require(mask.Rank() > 0 && r.SameShape(mask.Shape, shape))
	flat, joined := r.Nonzero(mask), true
	for axis := 1; axis < len(shape); axis++ {
		joined = joined && r.equal(strides[axis-1], r.mul(strides[axis], shape[axis]))
	}
	if joined {
		return []Pick{{flat, r.Size(shape), strides[len(strides)-1]}}
	}
	for axis, coordinate := range r.Unravel(flat, shape) {
		picks = append(picks, Pick{coordinate, shape[axis], strides[axis]})
	}
	return picks
}

// Compress returns the elements of a where a mask of its shape is true, in C order.
func (r Recorder) Compress(a, mask Array) Array {
	Require(r.SameShape(a.Shape, mask.Shape))
	size, itemSize := r.bounded(a.Shape, 0), a.DType.ItemSize()
	from, chosen := r.address(r.Contiguous(a)), r.address(r.Contiguous(mask))
	b := r.take(r.mul(size, r.Int(itemSize)))
	count := r.Call("compress", ir.I64, func(w []uint64) uint64 {
		return uint64(move.Compress(block.Pointer(w[0]), block.Pointer(w[1]), itemSize, SliceAt[byte](w[2], w[3])))
	}, b.address, from, chosen, size)
	return r.inBuffer(b, a.DType, []ir.Ref{count}, nil)
}

// Nonzero returns the positions, in C order, of the elements that are not zero.
func (r Recorder) Nonzero(a Array) Array {
	mask := r.Contiguous(r.As(a, dtype.Bool))
	size := r.bounded(mask.Shape, 0)
	b := r.take(r.mul(size, r.Int(8)))
	count := r.Call("nonzero", ir.I64, func(w []uint64) uint64 {
		return uint64(move.ListTrue(SliceAt[int](w[0], w[2]), SliceAt[byte](w[1], w[2]), 0))
	}, b.address, r.address(mask), size)
	return r.inBuffer(b, dtype.Int64, []ir.Ref{count}, nil)
}

// Unravel returns the coordinates in a shape of positions that lie within it.
func (r Recorder) Unravel(flat Array, shape []ir.Ref) []Array {
	coordinates := make([]Array, len(shape))
	for axis := len(shape) - 1; axis > 0; axis-- {
		n := r.Number(shape[axis], dtype.Int64)
		flat = r.Computed(flat)
		flat, coordinates[axis] = r.Ufunc(ops.FloorDivide, flat, n), r.Ufunc(ops.Remainder, flat, n)
	}
	coordinates[0] = flat
	return coordinates
}

// ArgWhere returns the coordinates of the elements that are not zero, one in each row.
func (r Recorder) ArgWhere(a Array) Array {
	coordinates := r.Unravel(r.Nonzero(a), a.Shape)
	result := r.allocate(dtype.Int64, []ir.Ref{coordinates[0].Shape[0], r.Int(a.Rank())}, nil)
	for axis, column := range coordinates {
		r.put(r.Slice(result, 1, r.Int(axis), r.Int(1)).Drop(2), column)
	}
	return result
}

// SliceAt returns the memory that a routine has been given.
func SliceAt[T any](address, length uint64) []T {
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*T)(block.Pointer(address)), length)
}

// layout returns the shape of the indices, and the shape and the order of all that is selected.
func (r Recorder) layout(s Selection) (picked, shape []ir.Ref, order layout.Order) {
	var indices []Array
	for _, pick := range s.Picks {
		Require(pick.Indices.DType.IsInteger() && pick.Indices.DType != dtype.Uint64 && !r.is(pick.Length, 0))
		indices = append(indices, pick.Indices)
	}
	picked = r.BroadcastShape(indices...)
	order = layout.GatherOrder(s.Place, len(picked), r.strided(s.Block).Strides)
	Require(len(picked) > 0 && !r.is(r.bounded(s.Block.Shape, 0), 0))
	return picked, slices.Insert(slices.Clone(s.Block.Shape), s.Place, picked...), order
}

// offsets returns the tree for the bytes from the first block to each. Its kernel fails on an index out of range.
func (r Recorder) offsets(s Selection, picked []ir.Ref) (total *node) {
	for _, pick := range s.Picks {
		term := &node{dt: dtype.Int64, args: []*node{castNode(r.tree(pick.Indices, picked), dtype.Int64)}}
		term.emit = func(p *plan, args []ops.Val) ops.Val {
			e, i, n := p.e, args[0].Re, p.word(pick.Length)
			zero := e.Int(ir.I64, 0)
			i = e.Op(ir.Select, e.Op(ir.Lt, i, zero), e.Op(ir.Add, i, n), i)
			outside := e.Op(ir.Or, e.Op(ir.Lt, i, zero), e.Op(ir.Le, n, i))
			e.Fail(outside, 1)
			p.cost += indexCost
			return ops.Val{DType: dtype.Int64, Re: e.Op(ir.Mul, e.Op(ir.Select, outside, zero, i), p.word(pick.Stride))}
		}
		if total != nil {
			term = applyNode(resolve(ops.Add, dtype.Int64, dtype.Int64), total, term)
		}
		total = term
	}
	return total
}

const indexCost = 100

// spread views the offsets and the first block with the shape of all that is selected.
func (r Recorder) spread(s Selection, offsets Array, shape []ir.Ref) (_, blocks Array) {
	zeros := func(n int) []ir.Ref { return slices.Repeat([]ir.Ref{r.Int(0)}, n) }
	strides := slices.Insert(slices.Clone(s.Block.Strides), s.Place, zeros(len(shape)-s.Block.Rank())...)
	if offsets.owner != nil {
		offsets = offsets.View(offsets.Offset, shape, slices.Insert(zeros(s.Block.Rank()), s.Place, offsets.Strides...))
	}
	return offsets, s.Block.View(s.Block.Offset, shape, strides)
}

// Gather returns a copy of what s selects.
func (r Recorder) Gather(s Selection) Array {
	picked, shape, order := r.layout(s)
	return r.gather(s, picked, shape, order)
}

// Lookup is Gather from a vector by one index, whose layout the result keeps.
func (r Recorder) Lookup(s Selection) Array {
	picked, shape, _ := r.layout(s)
	return r.gather(s, picked, shape, r.commonOrder(len(shape), s.Picks[0].Indices))
}

// Take is Gather into an array in C order.
func (r Recorder) Take(s Selection) Array {
	picked, shape, _ := r.layout(s)
	return r.gather(s, picked, shape, nil)
}

func (r Recorder) gather(s Selection, picked, shape []ir.Ref, order layout.Order) Array {
	r.store(s.Block)
	result, offsets := r.newBuffer(s.Block.DType, shape, order, shape), r.offsets(s, picked)
	_, blocks := r.spread(s, Array{}, shape)
	if s.Block.Rank() > 0 {
		stored, _ := r.spread(s, r.evaluate(offsets, picked, nil), shape)
		offsets = leafNode(stored)
	}
	r.runMap(result, &node{dt: result.DType, args: []*node{offsets}, emit: func(p *plan, args []ops.Val) ops.Val {
		p.cost += indexCost
		return p.e.Load(p.indexed(blocks), blocks.DType, args[0].Re)
	}})
	return result
}

// indexed returns an operand of its own for an array that is reached through offsets.
func (p *plan) indexed(a Array) int {
	a.Offset = p.r.Op(ir.Add, p.r.Opaque(a.Offset), p.r.Int(0))
	return p.operand(a)
}

// Scatter assigns values to what s selects, in turn. If loop is given, it combines them with what is there.
// It must follow BeforeWrite, and no guard may follow it.
func (r Recorder) Scatter(s Selection, values Array, loop *ops.Loop) {
	picked, shape, order := r.layout(s)
	r.checkTarget(s.Block)
	r.bounded(shape, 4*indexCost)
	r.store(s.Block)
	offsets, blocks := r.spread(s, r.evaluate(r.offsets(s, picked), picked, nil), shape)
	root := r.tree(r.fitted(values, len(shape)), shape)
	if slices.ContainsFunc(root.memory(), func(a Array) bool { return a.owner == s.Block.owner || a.Escaped() && s.Block.Escaped() }) {
		root = leafNode(r.evaluate(root, shape, order))
	}
	p := r.newPlan(ir.Serial)
	offset, v, k := p.load(offsets).Re, p.value(root), p.indexed(blocks)
	if loop != nil {
		v = p.apply(loop, p.e.Load(k, blocks.DType, offset), v)
	}
	p.e.Store(k, blocks.DType, offset, p.e.Cast(v, blocks.DType))
	p.cost = 4*p.cost + indexCost
	p.arrange(shape, order, 0)
	p.run()
}
