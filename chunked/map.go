package chunked

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A BlockFunc makes a block of a result from the same block of each operand. The result has their
// shape. The blocks are read-only and belong to an np.Scope, so neither they nor what is computed
// from them may be kept. The function is called from several goroutines at once, and perhaps
// more than once for a block, for which it must give the same elements.
type BlockFunc = func(blocks ...*np.Array) *np.Array

// MapBlocks returns the array whose chunks f makes from those of its operands, which broadcast.
// The arguments are those operands and any options:
//
//   - WithHalo adds a margin to each block, which is cut from f's result again.
//   - np.WithMode says what lies in a margin beyond the edge of the array: "constant" (with
//     np.WithConstantValues), "edge", "reflect", "symmetric" or "wrap", as for np.Pad. By
//     default it is "none", and the margin stops there.
//   - np.WithDType is the dtype of the result, by default that of the first operand.
//   - np.WithMemoryLimit is what f takes for one block, by default eight times its size.
//   - WithName lets the plan run on an Executor, and resume.
func MapBlocks(f BlockFunc, args ...any) *Array {
	arrays, opts := splitOptions(args)
	var operands []*graph.Node
	var shapes [][]int
	for i, x := range arrays {
		operands = append(operands, nodeOf(x))
		shapes = append(shapes, operands[i].Shape)
	}
	c := begin("map_blocks", opts, "halo", "mode", "constant_values", "dtype", "memory_limit", "name")
	checkGiven(c.Name, f != nil && operands != nil, "a function and an array")
	shape := np.BroadcastShapes(shapes...)
	for i, operand := range operands {
		operands[i] = operand.Broadcast(shape)
	}
	m := graph.Mapping{
		Func: &graph.Func{Call: f}, Name: c.String("name", ""), DType: cmp.Or(c.DType(), operands[0].Type()).Native(), Depth: c.Ints("halo"),
		Mode: c.Choice("mode", "none", "constant", "edge", "reflect", "symmetric", "wrap"), Fill: c.Any("constant_values"), Memory: c.Int("memory_limit", 0),
	}
	if len(m.Depth) <= 1 {
		m.Depth = slices.Repeat(append(m.Depth, 0)[:1], len(shape))
	}
	const deepest = 1 << 31
	switch {
	case len(m.Depth) != len(shape) || slices.ContainsFunc(m.Depth, func(n int) bool { return n < 0 || n > deepest }):
		c.Fail(fault.Value, "the halo must be a depth of at least 0, or one for each of %d axes, and is %s", len(shape), layout.Format(m.Depth))
	case m.Memory < 0:
		c.Fail(fault.Value, "the memory limit is negative: %d", m.Memory)
	case m.Fill != nil && m.Mode != "constant":
		c.Fail(fault.Option, "constant_values needs the mode \"constant\"")
	case m.Fill == nil:
		m.Fill = 0
	}
	return public(m.Over(operands))
}

// WithHalo sets how many elements of its neighbours a block is given on each side: one depth for
// all axes, or one for each.
func WithHalo(depth ...int) np.Option { return npcall.Keyword("halo", append([]int{}, depth...)) }

// WithName names the function of MapBlocks. Code cannot travel in a plan, so an Executor's workers
// must be given the function under this name, by WithFunc. A run resumes from the leftovers of one
// whose function had the same name, so change the name with the function.
func WithName(name string) np.Option { return npcall.Keyword("name", name) }
