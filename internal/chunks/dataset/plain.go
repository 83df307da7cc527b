package dataset

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/format/zarr"
)

// A plain object is the elements of an array in C order, and is read by ranges. Unlike a
// chunk of Zarr, one that is missing is an error and never a fill value.
const (
	gapBytes    = 32 << 10 // a shorter gap is cheaper to read than to leap
	bounceBytes = 256 << 10
)

var bounces = sync.Pool{New: func() any { return new([bounceBytes]byte) }}

// PlainGrain is the Grain of a plain object.
func PlainGrain(dt dtype.DType, shape []int) []int { return grid.Slab(shape, gapBytes/dt.ItemSize()) }

func (d *Dataset) chunkKey(number int) string { return d.Key + "/" + strconv.Itoa(number) }

// A cursor reads ranges of an object, and keeps its stream while they follow each other closely.
type cursor struct {
	ctx     context.Context
	store   zarr.Store
	key     string
	at, end int
	stream  io.ReadCloser
}

func (c *cursor) read(p []byte, offset int) {
	var err error
	if gap := offset - c.at; c.stream == nil || gap > gapBytes {
		c.close()
		c.stream, err = c.store.Get(c.ctx, c.key, int64(offset), int64(c.end-offset))
	} else if gap > 0 {
		_, err = io.CopyN(io.Discard, c.stream, int64(gap))
	}
	if err == nil {
		_, err = io.ReadFull(c.stream, p)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		fault.Raise(fault.Format, "%s/%s is cut short: it should have at least %d bytes", c.store, c.key, c.end)
	}
	fault.Check(err)
	c.at = offset + len(p)
}

func (c *cursor) close() {
	if c.stream != nil {
		files.Release(c.stream)
		c.stream = nil
	}
}

// A run is a box within a plain object, in bytes.
type run struct {
	offset  int
	strides []int
}

func locate(dt dtype.DType, offset int, shape []int, box grid.Box) run {
	r := run{offset, make([]int, len(shape))}
	layout.Order(nil).Fill(r.strides, shape, dt.ItemSize())
	for axis, s := range box {
		r.offset += s.Start * r.strides[axis]
		r.strides[axis] *= s.Step
	}
	return r
}

// extent returns the bytes from the first to the last element of a's shape.
func (r run) extent(a *core.Array) int {
	_, high := layout.Strided{Shape: a.Shape(), Strides: r.strides}.Extent(a.DType().ItemSize())
	return high
}

// isDense reports whether a's elements lie as closely in the object as in memory.
func (r run) isDense(a *core.Array) bool {
	return a.Is(core.CContiguous) && r.extent(a) == a.Size()*a.DType().ItemSize()
}

// split calls f on parts of a along its first long axis, each of the length that it is told.
func (r run) split(a *core.Array, length func(axis int) int, f func(run, *core.Array)) {
	axis := slices.IndexFunc(a.Shape(), func(n int) bool { return n > 1 })
	n, step := a.Shape()[axis], length(axis)
	for i := 0; i < n; i += step {
		f(run{r.offset + i*r.strides[axis], r.strides}, a.Slice(axis, i, min(step, n-i), 1))
	}
}

func readPlain(env *core.Env, store zarr.Store, key string, offset int, shape []int, box grid.Box, dst *core.Array) {
	whole := locate(dst.DType(), offset, shape, box)
	c := &cursor{ctx: env.Context, store: store, key: key, end: whole.offset + whole.extent(dst)}
	defer c.close()
	bounce := bounces.Get().(*[bounceBytes]byte)
	defer bounces.Put(bounce)

	var read func(r run, dst *core.Array)
	read = func(r run, dst *core.Array) {
		env.Poll()
		switch extent := r.extent(dst); {
		case r.isDense(dst):
			c.read(core.Elements[byte](dst), r.offset)
		case extent <= bounceBytes:
			c.read(bounce[:extent], r.offset)
			kernel.Copy(env, dst, core.Foreign(bounce[:], 0).View(dst.DType(), 0, dst.Shape(), r.strides))
		default:
			r.split(dst, func(axis int) int {
				if r.strides[axis]-r.extent(dst.Slice(axis, 0, 1, 1)) > gapBytes {
					return 1
				}
				return max(bounceBytes/r.strides[axis], 1)
			}, read)
		}
	}
	read(whole, dst)
}

func writePlain(env *core.Env, f File, shape []int, box grid.Box, src *core.Array) {
	var write func(r run, src *core.Array)
	write = func(r run, src *core.Array) {
		if env.Poll(); r.isDense(src) {
			fault.Must(f.WriteAt(core.Elements[byte](src), int64(r.offset)))
		} else {
			r.split(src, func(int) int { return 1 }, write)
		}
	}
	write(locate(src.DType(), 0, shape, box), src)
}
