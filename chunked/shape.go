package chunked

import (
	"reflect"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// Index returns a[indices], for integers, slices with any step, np.NewAxis and np.Ellipsis.
// Only the chunks that those touch are read. Arrays and masks as indices have no chunked form.
func (a *Array) Index(indices ...any) *Array {
	if len(indices) == 1 {
		if tuple, ok := indices[0].(np.Tuple); ok {
			indices = tuple
		}
	}
	return public(a.node().Index(indices...))
}

// Transpose returns a with its axes in the given order, or else reversed.
func (a *Array) Transpose(axes ...int) *Array { return public(a.node().Transpose(axes...)) }

// T returns a with its axes reversed.
func (a *Array) T() *Array { return a.Transpose() }

// Reshape returns a's elements, in C order, with another shape. One length may be -1. Of axes that
// are merged or split, only the first can be cut into blocks, so the others must fit in memory.
func (a *Array) Reshape(shape ...int) *Array { return public(a.node().Reshape(shape)) }

// BroadcastTo returns x repeated to a shape.
func BroadcastTo(x any, shape []int) *Array { return public(nodeOf(x).Broadcast(shape)) }

// Concatenate joins a slice of arrays end to end. Options: np.Axis (0), np.WithAxisNone, np.WithDType, np.WithCasting.
func Concatenate(arrays any, opts ...np.Option) *Array {
	c := begin("concatenate", opts, "axis", "dtype", "casting")
	parts := partsOf(c, arrays)
	if c.IsNone("axis") {
		for i, part := range parts {
			parts[i] = part.Reshape([]int{-1})
		}
	}
	if len(parts[0].Shape) == 0 {
		c.Fail(fault.Shape, "zero-dimensional arrays cannot be concatenated")
	}
	return join(c, parts, c.Axis(0, len(parts[0].Shape)))
}

// Stack joins a slice of arrays of one shape along a new axis. Options: np.Axis (0), np.WithDType, np.WithCasting.
func Stack(arrays any, opts ...np.Option) *Array {
	c := begin("stack", opts, "axis", "dtype", "casting")
	parts := partsOf(c, arrays)
	shape := parts[0].Shape
	axis := c.Axis(0, len(shape)+1)
	for i, part := range parts {
		if !slices.Equal(part.Shape, shape) {
			c.Fail(fault.Shape, "all input arrays must have the same shape, but array 0 has %s and array %d has %s", layout.Format(shape), i, layout.Format(part.Shape))
		}
		parts[i] = part.Along(axis, np.NewAxis)
		parts[i].Chunks[axis] = 1
	}
	return join(c, parts, axis)
}

func partsOf(c *npcall.Call, arrays any) (parts []*graph.Node) {
	list := reflect.ValueOf(arrays)
	if list.Kind() != reflect.Slice {
		c.Fail(fault.Type, "the arrays must be in a slice, not a %T", arrays)
	}
	if list.Len() == 0 {
		c.Fail(fault.Value, "need at least one array to join")
	}
	for i := range list.Len() {
		parts = append(parts, nodeOf(list.Index(i).Interface()))
	}
	return parts
}

func join(c *npcall.Call, parts []*graph.Node, axis int) *Array {
	samples := make([]*np.Array, len(parts))
	for i, part := range parts {
		samples[i] = np.Zeros(part.Type(), 0)
	}
	return public(graph.Join(parts, axis, np.Concatenate(samples, c.Pass("dtype", "casting")...).DType().Native()))
}
