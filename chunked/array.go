package chunked

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/engine/npcall"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// An Array is a lazy array in chunks. It never changes, and any number of goroutines may use it.
// Its dtype is a number, a time, or text of a fixed width, which can only be sliced, joined and saved.
// Wherever this package takes an operand of type any, that is an *Array or whatever np takes.
type Array graph.Handle

func (a *Array) node() *graph.Node {
	if a == nil || (*graph.Handle)(a).Node() == nil {
		fault.Raise(fault.Type, "the chunked array is nil, or a zero Array that no function made")
	}
	return (*graph.Handle)(a).Node()
}

func public(n *graph.Node) *Array { return (*Array)(n.Handle()) }

// unwrap returns an operand as package graph takes it.
func unwrap(x any) any {
	if a, ok := x.(*Array); ok {
		return a.node()
	}
	return x
}

func nodeOf(x any) *graph.Node { return graph.Of(unwrap(x)) }

// Open returns the Zarr array at the top of a store. It reads only the metadata.
func Open(ctx context.Context, store zarr.Store) (a *Array, err error) {
	defer np.Catch(&err)
	checkGiven("Open", ctx != nil && store != nil, "a context and a store")
	return public(graph.OfData(dataset.OfZarr(store, job.Open(ctx, store).Array()))), nil
}

// OpenNPY returns the array in an .npy file. Tasks read only the parts that they need, and unlike
// the pages of a mapped file those do not stay resident. An executor's workers find the file
// through the store of its folder.
func OpenNPY(ctx context.Context, path string) (a *Array, err error) {
	defer np.Catch(&err)
	checkGiven("OpenNPY", ctx != nil, "a context")
	return public(graph.OfNPY(ctx, format.Dir(filepath.Dir(path)), filepath.Base(path))), nil
}

// FromArray returns an ordinary array, which may be a mapped file, as a chunked one. It refers to
// all but a small array rather than copying it, so that must not change until the last plan has run.
func FromArray(x any) *Array { return public(nodeOf(x)) }

func checkGiven(name string, given bool, what string) {
	if !given {
		fault.Raise(fault.Type, "%s needs %s, and was given nil", name, what)
	}
}

// DType returns the type of the elements.
func (a *Array) DType() dtype.DType { return a.node().Type() }

// Shape returns the length of each axis, in a new slice.
func (a *Array) Shape() []int { return append([]int{}, a.node().Shape...) }

// Chunks returns the shape of a chunk, in a new slice. Those at the far edges may be smaller.
func (a *Array) Chunks() []int { return append([]int{}, a.node().FullChunks()...) }

// NDim returns the number of axes.
func (a *Array) NDim() int { return len(a.node().Shape) }

// Size returns the number of elements.
func (a *Array) Size() int { return a.node().Size() }

// NBytes returns the size of all elements in bytes.
func (a *Array) NBytes() int { return a.node().NBytes() }

// String describes the array, and computes nothing.
func (a *Array) String() string {
	return fmt.Sprintf("chunked.Array(shape=%s, dtype=%v, chunks=%s)", layout.Format(a.Shape()), a.DType(), layout.Format(a.Chunks()))
}

// Rechunk returns a with chunks of the given shape, in which -1 is a whole axis. Those are the
// chunks that it is saved in and that MapBlocks sees. Other operations need no particular chunks.
func (a *Array) Rechunk(chunks ...int) *Array {
	if len(chunks) != a.NDim() || slices.ContainsFunc(chunks, func(n int) bool { return n == 0 || n < -1 }) {
		fault.Raise(fault.Shape, "rechunk: chunks must have a positive length, or -1, for each of %d axes, and are %s", a.NDim(), layout.Format(chunks))
	}
	chunks = slices.Clone(chunks)
	for axis, n := range chunks {
		if n == -1 {
			chunks[axis] = max(a.node().Shape[axis], 1)
		}
	}
	return public(a.node().Rechunk(chunks))
}

// begin starts a call of the function that NumPy knows as name, with the keywords keys.
func begin(name string, opts []np.Option, keys ...string) *npcall.Call {
	c := npcall.Begin(name, opts, keys...)
	for _, option := range opts {
		if key := core.Option(option).Key(); key == core.ContextKey || key == core.ScopeKey || key == core.ErrStateKey {
			c.Fail(fault.Option, "the option %s does not apply to chunked arrays", key)
		}
	}
	if c.Env.PromotesByValue() {
		c.Fail(fault.Unsupported, "chunked arrays promote as NumPy 2 does, and not by value")
	}
	return &c
}
