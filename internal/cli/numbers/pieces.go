package numbers

import (
	"io"
	"iter"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/np"
)

// PieceBytes is about how much of a large array is in memory at once. Tests lower it.
var PieceBytes = 32 << 20

// An Array is one in memory, or a Large one that is read a piece at a time. The np.Array then
// has only its dtype and shape.
type Array struct {
	*np.Array
	Large    *chunked.Array
	terminal io.Writer
}

// InPieces returns the Array of a chunked one. Each pass over it shows its progress on terminal, unless that is nil.
func InPieces(a *chunked.Array, terminal io.Writer) Array {
	return Array{np.BroadcastTo(np.Zeros(a.DType()), a.Shape()), a, terminal}
}

// Select returns a[indices], for integers and slices, and reads nothing.
func (a Array) Select(indices ...any) Array {
	if a.Large != nil {
		return InPieces(a.Large.Index(indices...), a.terminal)
	}
	return Array{Array: a.Index(indices...)}
}

// Squeezed returns a without axes of length 1, but with at least so many axes.
func (a Array) Squeezed(least int) Array {
	shape := a.Squeeze().Shape()
	for len(shape) < least {
		shape = append([]int{1}, shape...)
	}
	if a.Large != nil {
		return InPieces(a.Large.Reshape(shape...), a.terminal)
	}
	return Array{Array: a.Reshape(shape...)}
}

// Load returns all of a in memory.
func (a Array) Load(env *core.Env) *np.Array {
	if a.Large == nil {
		return a.Array
	}
	return fault.Must(a.Large.Eval(env.Context))
}

// Pieces yields boxes of whole chunks that cover a, in C order, and their elements. One in memory is one piece.
func (a Array) Pieces(env *core.Env) iter.Seq2[grid.Box, *np.Array] {
	return func(yield func(grid.Box, *np.Array) bool) {
		if a.Large == nil {
			yield(grid.Whole(a.Shape()), a.Array)
			return
		}
		chunks := a.Large.Chunks()
		pieces := grid.Grid{Shape: a.Shape(), Cell: grid.Grow(chunks, a.Shape(), PieceBytes/layout.Bytes(chunks, a.ItemSize()))}
		line := progress.NewLine(a.terminal)
		defer line.Erase()
		for i := range pieces.Len() {
			line.Draw("reading", i, pieces.Len())
			if box := pieces.At(i); !yield(box, a.Within(box).Load(env)) {
				return
			}
		}
	}
}

// Within returns a box of a.
func (a Array) Within(box grid.Box) Array {
	indices := make([]any, len(box))
	for axis, s := range box {
		indices[axis] = np.Span(s.Start, s.Start+s.Count)
	}
	return a.Select(indices...)
}
