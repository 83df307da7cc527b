// Package zarr reads and writes arrays that are stored in chunks, in the Zarr format of
// zarr-python and xarray: version 3 with sharding, and version 2.
//
// An [Array] or a [Group] lies in a [Store]: a folder, an fs.FS, or with packages zarr/web and
// zarr/s3 a web server or a bucket. Reading or writing a region touches only its chunks. Package chunked
// computes on arrays that are larger than memory.
//
// Failures are returned as errors. One that matches fs.ErrNotExist found no array or group,
// one that matches fs.ErrExist found one in the way, and [ErrFormat] is damage.
package zarr

import (
	"context"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// ErrFormat is the kind of error of malformed metadata, and of a corrupt chunk.
var ErrFormat error = fault.Format

// An Array is a stored array, with the metadata that it had when it was opened. Any number of
// goroutines may use it. Two processes, or two Arrays, must not write to the same chunk, and
// while one writes a shard the other must neither read nor write it.
type Array struct{ stored *format.Array }

func (a *Array) opened() *format.Array {
	if a == nil || a.stored == nil {
		fault.Raise(fault.Type, "the Zarr array is nil, or a zero Array that no function made")
	}
	return a.stored
}

func newArray(a *format.Array) *Array {
	a.Workers, a.SkipEmpty = format.Workers(a.Store), true
	return &Array{a}
}

// begin starts a call that ctx cancels.
func begin(ctx context.Context, name string, opts []np.Option, keys ...string) npcall.Call {
	if ctx == nil {
		fault.Raise(fault.Value, "%s: the context is nil", name)
	}
	return npcall.Begin(name, append(slices.Clip(opts), np.WithContext(ctx)), keys...)
}

func given(store Store) Store {
	if store == nil {
		fault.Raise(fault.Value, "the store is nil")
	}
	return store
}

// Open reads the metadata of the array at the top of a store.
func Open(ctx context.Context, store Store) (a *Array, err error) {
	defer np.Catch(&err)
	c := begin(ctx, "open", nil)
	return newArray(format.Open(c.Context(), given(store))), nil
}

// Load reads all of the array at the top of a store.
func Load(ctx context.Context, store Store) (*np.Array, error) {
	a, err := Open(ctx, store)
	if err != nil {
		return nil, err
	}
	return a.Read(ctx)
}

// Create makes an array of fill values in an empty store. Options: those of this package, and
// np.WithOrder("F") for the order within each chunk.
func Create(ctx context.Context, store Store, dt dtype.DType, shape []int, opts ...np.Option) (*Array, error) {
	return destination{store: store}.create(ctx, dt, shape, opts)
}

// Save is [Create] with the elements of x, an array or anything that np.AsArray takes. The
// metadata is written last, so an array that was not finished does not open.
func Save(ctx context.Context, store Store, x any, opts ...np.Option) error {
	return destination{store: store}.save(ctx, x, opts)
}

// A destination is where a new node goes: the top of a store, or else a path within a group.
type destination struct {
	store Store
	group *format.Node
	path  string
}

var arrayKeys = append([]string{format.OverwriteKey}, format.SpecKeys...)

// resolve returns the store of the new node, and gives the call the group's format.
func (d *destination) resolve(c *npcall.Call) Store {
	if d.group == nil {
		return given(d.store)
	}
	if !c.Has(format.FormatKey) {
		c.Set(format.FormatKey, d.group.Format)
	}
	d.path = format.CheckPath(d.path)
	return Sub(d.group.Store, d.path)
}

func (d *destination) prepare(c *npcall.Call, n *format.Node) {
	if overwrite := c.Bool(format.OverwriteKey, false); d.group == nil {
		format.Prepare(c.Context(), n.Store, overwrite)
	} else {
		d.group.Adopt(c.Context(), n, d.path, overwrite)
	}
}

func (d *destination) start(c *npcall.Call, dt dtype.DType, shape []int) *Array {
	store := d.resolve(c)
	a := format.New(store, format.SpecOf(&c.Call, dt, shape))
	d.prepare(c, a.Node)
	return newArray(a)
}

func (d destination) create(ctx context.Context, dt dtype.DType, shape []int, opts []np.Option) (_ *Array, err error) {
	defer np.Catch(&err)
	c := begin(ctx, "create", opts, arrayKeys...)
	a := d.start(&c, dt, shape)
	a.stored.Commit(ctx)
	return a, nil
}

func (d destination) save(ctx context.Context, x any, opts []np.Option) (err error) {
	defer np.Catch(&err)
	c := begin(ctx, "save", opts, arrayKeys...)
	data := c.Array(x)
	a := d.start(&c, data.DType(), data.Shape()).stored
	a.Write(c.Env, npcall.Header(data), nil, nil)
	a.Commit(ctx)
	return nil
}

// DType returns the type of the elements, in the machine's byte order.
func (a *Array) DType() dtype.DType { return a.opened().DType }

// Shape returns the length of each axis.
func (a *Array) Shape() []int { return slices.Clone(a.opened().Shape) }

// Chunks returns the shape of a chunk.
func (a *Array) Chunks() []int { return slices.Clone(a.opened().Chunks) }

// Shards returns the shape of a shard, or nil if chunks are stored singly.
func (a *Array) Shards() []int {
	if !a.opened().IsSharded() {
		return nil
	}
	return slices.Clone(a.opened().Shards)
}

// FillValue returns the value of the elements that have not been written, as a new 0-d array.
func (a *Array) FillValue() *np.Array { return (*np.Array)(a.opened().Fill).Copy() }

// DimensionNames returns the name of each axis, or nil if the array has none.
func (a *Array) DimensionNames() []string { return slices.Clone(a.opened().DimensionNames) }

// Format returns the version of Zarr, 2 or 3.
func (a *Array) Format() int { return a.opened().Format }

// Store returns the store at whose top the array lies.
func (a *Array) Store() Store { return a.opened().Store }

// Attrs returns a copy of the attributes, as encoding/json would decode them, but with integers as int.
func (a *Array) Attrs() map[string]any { return a.opened().Attrs() }

// SetAttrs replaces the attributes.
func (a *Array) SetAttrs(ctx context.Context, attrs map[string]any) (err error) {
	defer np.Catch(&err)
	c := begin(ctx, "attrs", nil)
	a.opened().SetAttrs(c.Context(), attrs)
	return nil
}

// Read returns a[indices] as a new array. An index is an integer, an np.Slice, np.Ellipsis or
// np.NewAxis; with none it reads everything. The error for a corrupt chunk names its key.
func (a *Array) Read(ctx context.Context, indices ...any) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin(ctx, "read", nil)
	s := selectFrom(a.opened().Shape, indices)
	dst := c.Alloc(a.DType(), s.shape...)
	a.opened().Read(c.Env, s.align(npcall.Header(dst)), s.start, s.step)
	return dst, nil
}

// ReadInto is [Array.Read] into dst, which has the shape of the result and a dtype that it
// casts to by same_kind. A whole chunk is decoded straight into a contiguous dst.
func (a *Array) ReadInto(ctx context.Context, dst *np.Array, indices ...any) (err error) {
	defer np.Catch(&err)
	c := begin(ctx, "read", nil)
	s := selectFrom(a.opened().Shape, indices)
	if !slices.Equal(dst.Shape(), s.shape) {
		c.Fail(fault.Shape, "the region has shape %s, and the destination %s", layout.Format(s.shape), layout.Format(dst.Shape()))
	} else if !dtype.CanCast(a.DType(), dst.DType(), dtype.SameKind) {
		c.Fail(fault.Cast, "cannot cast %s to %s by the rule 'same_kind'", a.DType(), dst.DType())
	}
	npcall.Header(dst).CheckWritable()
	a.opened().Read(c.Env, s.align(npcall.Header(dst)), s.start, s.step)
	return nil
}

// Write sets a[indices] to value, broadcast and cast as by np.Array.Set. Each chunk changes
// all at once, but the region does not. A chunk of nothing but the fill value is not stored.
func (a *Array) Write(ctx context.Context, value any, indices ...any) (err error) {
	defer np.Catch(&err)
	c := begin(ctx, "write", nil)
	s := selectFrom(a.opened().Shape, indices)
	if _, isArray := value.(*np.Array); !isArray {
		value = np.AsArray(value, c.With(np.WithDType(a.DType()))...)
	}
	src := c.Array(value)
	for src.NDim() > len(s.shape) && src.Shape()[0] == 1 {
		src = src.Index(0)
	}
	if !layout.BroadcastsTo(src.Shape(), s.shape) {
		c.Fail(fault.Shape, "could not broadcast input array from shape %s into shape %s", layout.Format(src.Shape()), layout.Format(s.shape))
	}
	a.opened().Write(c.Env, s.align(npcall.Header(src).Broadcast(s.shape)), s.start, s.step)
	return nil
}
