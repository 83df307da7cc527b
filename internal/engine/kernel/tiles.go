package kernel

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Tiles computes any block of a lazy matrix on demand, so that its value never lies in memory as a whole.
type Tiles struct {
	stage   *stage
	origins []unsafe.Pointer // of the stage's operands; the last is the block
}

// WithTiles calls use on the tiles of a lazy matrix, which has at least two rows and two
// columns. What cannot be fused, such as a reduction, is computed once beforehand.
func WithTiles(env *core.Env, matrix *core.Array, use func(*Tiles)) {
	// The plan stores to a placeholder whose rows lie apart, so that they stay an axis of their own.
	rows, cols, size := matrix.Shape()[0], matrix.Shape()[1], matrix.DType().ItemSize()
	padded := new(core.Array)
	padded.Describe(nil, matrix.DType(), []int{rows, cols + 1}, nil)
	padded.PlaceAt(0)
	p := borrow()
	p.inTiles = true
	plan := p.planFor(env, []*core.Array{padded.View(matrix.DType(), 0, matrix.Shape(), []int{(cols + 1) * size, size})}, []*core.Array{matrix})
	env, inputs := p.env, slices.Clone(p.inputs)
	p.inTiles = false
	p.giveBack()

	slots := make([]unsafe.Pointer, 0, 8)
	for _, a := range inputs {
		slots = append(slots, a.Data())
	}
	if plan.scratch > 0 {
		scratch := core.TakeBlock(env, plan.scratch)
		defer core.ReturnBlock(env, scratch)
		slots = append(slots, scratch.Data)
	}
	last := len(plan.stages) - 1
	t := &Tiles{stage: &plan.stages[last]}
	for _, operand := range t.stage.operands {
		t.origins = append(t.origins, operand.in(slots))
	}
	if env != nil && env.Explain != nil {
		defer env.Explain(t.stage.code.explain())
	}
	core.Guard(func() {
		(&Plan{stages: plan.stages[:last]}).run(env, slots, 0)
		use(t)
	}, inputs...)
}

// Fill stores at dst, row after row, the block of rows × cols elements that starts at (i, j).
// Any number of goroutines may call it at once.
func (t *Tiles) Fill(dst unsafe.Pointer, i, j, rows, cols int) {
	var space argSpace
	args := t.stage.start(slices.Grow(space[:0], len(t.origins)), t.origins)
	t.stage.rows().advance(args, i)
	t.stage.cols().advance(args, j)
	out := &args[len(args)-1]
	*out = ir.Arg{Ptr: dst, Row: cols * out.Step, Step: out.Step}
	t.stage.code.run(args, rows, cols)
}

// A Scaled matrix is elements in memory, converted to float32, and perhaps multiplied by float32s.
type Scaled struct {
	DType    dtype.DType
	Elements ir.Arg
	Scales   ir.Arg // with a nil Ptr if there are none
}

// Scaled returns the operands of the tiles, if that is all that they compute.
func (t *Tiles) Scaled() (s Scaled, ok bool) {
	terms, args := t.stage.code.terms, t.stage.start(nil, t.origins)
	// under looks through casts to float32.
	under := func(x ref) *term {
		for terms[x].kind == kindCast && terms[x].dtype == dtype.Float32 {
			x = terms[x].args[0]
		}
		return &terms[x]
	}
	store := terms[len(terms)-1]
	elements := under(store.args[0])
	if elements.kind == kindApply && elements.loop.Ufunc == ops.Multiply && elements.dtype == dtype.Float32 {
		scales := under(elements.args[1])
		if elements = under(elements.args[0]); elements.dtype == dtype.Float32 {
			elements, scales = scales, elements
		}
		if scales.kind != kindLoad || scales.dtype != dtype.Float32 {
			return s, false
		}
		s.Scales = args[scales.operand]
	}
	if elements.kind != kindLoad || store.dtype != dtype.Float32 {
		return s, false
	}
	s.DType, s.Elements = elements.dtype, args[elements.operand]
	return s, true
}
