// Package dataset reads and writes boxes of the arrays that a chunked plan keeps somewhere: its
// inputs, its outputs, and what it passes from stage to stage. It fails by panicking with a *fault.Error.
package dataset

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/internal/format/zarr"
)

// A Format says where a dataset's elements are.
type Format string

// The formats.
const (
	Zarr   Format = "zarr"
	NPY    Format = "npy"    // in C order under Key, after Offset bytes
	Inline Format = "inline" // in Bytes
	Memory Format = "memory" // an input in this process; for another it is copied to the work store
	Work   Format = "work"   // in the run's memory, or a plain object for each chunk under Key in its work store
)

// A Dataset is an array that is kept somewhere. Its exported fields are its form in a plan.
type Dataset struct {
	Format Format `json:"format"`
	DType  DType  `json:"dtype"`
	Shape  []int  `json:"shape"`
	Chunks []int  `json:"chunks"` // the unit of writing

	Store    string `json:"store,omitempty"`
	Key      string `json:"key,omitempty"`
	Offset   int    `json:"offset,omitempty"`
	Document string `json:"document,omitempty"` // Zarr's metadata
	Bytes    []byte `json:"bytes,omitempty"`

	store zarr.Store
	zarr  *zarr.Array
	array *core.Array
}

// A DType is a dtype that has a form in JSON.
type DType struct{ dtype.DType }

// MarshalText returns the dtype's name.
func (d DType) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *DType) UnmarshalText(text []byte) (err error) {
	defer fault.Catch(&err)
	d.DType = Plain(fault.Must(dtype.Parse(string(text))))
	return nil
}

// Plain returns dt, if chunked arrays can have it.
func Plain(dt dtype.DType) dtype.DType {
	text := (dt.Kind() == dtype.KindBytes || dt.Kind() == dtype.KindStr) && dt.IsNative() && dt.ItemSize() > 0
	if !kernel.Handles(dt) && !text {
		fault.Raise(fault.Unsupported, "%s has no chunked form: chunked arrays hold numbers, times and text of a fixed width", dt.Repr())
	}
	return dt
}

const (
	slabBytes   = 8 << 20 // of the chunks of an array that has none of its own
	inlineBytes = 1 << 10
)

// Slab returns the chunks for an array that lies in one piece.
func Slab(dt dtype.DType, shape []int) []int { return grid.Slab(shape, slabBytes/dt.ItemSize()) }

func describe(format Format, dt dtype.DType, shape []int) *Dataset {
	return &Dataset{Format: format, DType: DType{Plain(dt)}, Shape: slices.Clone(shape), Chunks: Slab(dt, shape)}
}

// OfZarr returns the dataset of a Zarr array in store.
func OfZarr(store zarr.Store, a *zarr.Array) *Dataset {
	d := describe(Zarr, a.DType, a.Shape)
	d.Chunks, d.Store, d.Document, d.store, d.zarr = a.Shards, store.String(), string(a.Document()), store, a
	return d
}

// OfNPY returns the dataset of an .npy file. If that is in Fortran order, its axes are reversed.
func OfNPY(ctx context.Context, store zarr.Store, key string) (_ *Dataset, reversed bool) {
	r := fault.Must(store.Get(ctx, key, 0, -1))
	defer files.Release(r)
	defer files.Blame(key)
	const headerLimit = 10_000
	h, offset := npy.ReadHeader(r, headerLimit)
	if h.Fortran {
		slices.Reverse(h.Shape)
	}
	d := describe(NPY, h.DType, h.Shape)
	d.Store, d.Key, d.Offset, d.store = store.String(), key, offset, store
	if d.NBytes() > 0 { // a file that is cut short fails now, and not after hours
		last := &cursor{ctx: ctx, store: store, key: key, end: offset + d.NBytes()}
		defer last.close()
		last.read(make([]byte, 1), last.end-1)
	}
	return d, h.Fortran
}

// OfArray returns the dataset of an array in memory. It copies a small one, and refers to any other.
func OfArray(a *core.Array) *Dataset {
	d := describe(Memory, a.DType(), a.Shape())
	if d.NBytes() > inlineBytes {
		d.array = a.Escape().Alias()
		return d
	}
	d.Format, d.array = Inline, core.Zeros(nil, a.DType(), a.Shape(), nil)
	kernel.Copy(nil, d.array, a)
	d.Bytes = core.Elements[byte](d.array)
	return d
}

// NewWork returns a dataset that a plan computes. Its Key and Chunks are the planner's to set.
func NewWork(dt dtype.DType, shape []int) *Dataset { return describe(Work, dt, shape) }

// Bind readies a dataset that was read from a plan.
func (d *Dataset) Bind(open func(name string) zarr.Store) {
	switch d.Format {
	case Zarr:
		d.store = open(d.Store)
		d.zarr = zarr.FromDocument(d.store, []byte(d.Document))
	case NPY:
		d.store = open(d.Store)
	case Inline:
		if len(d.Bytes) != d.NBytes() {
			fault.Raise(fault.Format, "a constant has %d bytes, not %d", len(d.Bytes), d.NBytes())
		}
		d.array = core.Joined(nil, d.DType.DType, d.Shape, [][]byte{d.Bytes})
	}
}

// NBytes returns the size of the elements.
func (d *Dataset) NBytes() int { return layout.Bytes(d.Shape, d.DType.ItemSize()) }

// Location returns the store of a Zarr array or an .npy file.
func (d *Dataset) Location() zarr.Store { return d.store }

// Commit writes the metadata of a Zarr array, from when on it opens.
func (d *Dataset) Commit(ctx context.Context) { d.zarr.Commit(ctx) }

// Name returns what messages call the dataset.
func (d *Dataset) Name() string {
	switch d.Format {
	case Zarr:
		return d.Store
	case NPY:
		return d.Store + "/" + d.Key
	}
	return "an array of shape " + layout.Format(d.Shape)
}

// Stamp returns text that changes when an input does, or "" if its store cannot tell.
func (d *Dataset) Stamp(env *core.Env) string {
	switch d.Format {
	case Zarr, NPY:
		return zarr.Stamp(env.Context, d.store, d.Key)
	}
	hash := sha256.New()
	npy.WriteElements(env, hash, d.array, d.DType.DType)
	return hex.EncodeToString(hash.Sum(nil))
}

// CheckCurrent fails if an input is no longer the array that was opened.
func (d *Dataset) CheckCurrent(ctx context.Context) {
	same, hint := true, ""
	switch d.Format {
	case Zarr:
		same = zarr.Open(ctx, d.store).IsStoredAs([]byte(d.Document))
		hint = ", and if its group has consolidated metadata, renew that first"
	case NPY:
		now, _ := OfNPY(ctx, d.store, d.Key)
		same = now.DType == d.DType && now.Offset == d.Offset && slices.Equal(now.Shape, d.Shape)
	}
	if !same {
		fault.Raise(fault.Value, "%s has been replaced since it was opened; open it again%s", d.Name(), hint)
	}
}

// Grain returns the shape of the cells that are read whole, whatever part of them is wanted.
func (d *Dataset) Grain() []int {
	switch d.Format {
	case Zarr:
		return d.zarr.Chunks
	case NPY:
		return PlainGrain(d.DType.DType, d.Shape)
	case Work:
		return PlainGrain(d.DType.DType, d.Chunks)
	}
	return slices.Repeat([]int{1}, len(d.Shape))
}

// ReadMemory returns the working memory of a Read.
func (d *Dataset) ReadMemory() int {
	switch d.Format {
	case Zarr:
		return d.zarr.ReadMemory()
	case Inline:
		return 0
	}
	return min(max(bounceBytes, d.DType.ItemSize()), d.NBytes())
}

// WriteMemory returns the working memory of a Write.
func (d *Dataset) WriteMemory() int {
	if d.Format == Zarr {
		return d.zarr.WriteMemory()
	}
	return 0
}

// A Storage is where one run keeps the datasets that have no store of their own.
type Storage struct {
	Held  map[*Dataset]*core.Array
	Files map[*Dataset]File
	Work  zarr.Store
}

// A File takes the elements of a dataset in C order.
type File = io.WriterAt

// Read fills dst, which has the shape of box.
func (s *Storage) Read(env *core.Env, d *Dataset, box grid.Box, dst *core.Array) {
	switch held := s.Held[d]; {
	case held != nil:
		kernel.Copy(env, dst, box.Of(held))
	case d.array != nil:
		kernel.Copy(env, dst, box.Of(d.array))
	case d.Format == Zarr:
		d.zarr.Read(env, dst, box.Starts(), box.Steps())
	case d.Format == NPY:
		readPlain(env, d.store, d.Key, d.Offset, d.Shape, box, dst)
	default:
		for part := range (grid.Grid{Shape: d.Shape, Cell: d.Chunks}).Parts(box) {
			readPlain(env, s.Work, d.chunkKey(part.Number), 0, part.Cell.Shape(), part.InCell, part.InBox.Of(dst))
		}
	}
}

// Write stores src as box, which consists of whole chunks. Unless d is a Zarr array it is one
// chunk, and src is in C order.
func (s *Storage) Write(env *core.Env, d *Dataset, box grid.Box, src *core.Array) {
	switch held := s.Held[d]; {
	case held != nil:
		kernel.Copy(env, box.Of(held), src)
	case s.Files[d] != nil:
		writePlain(env, s.Files[d], d.Shape, box, src)
	case d.Format == Zarr:
		d.zarr.Write(env, src, box.Starts(), nil)
	default:
		for part := range (grid.Grid{Shape: d.Shape, Cell: d.Chunks}).Parts(box) {
			fault.Check(s.Work.Put(env.Context, d.chunkKey(part.Number), core.Elements[byte](src)))
		}
	}
}

// Discard deletes the chunks of a box of the work.
func (s *Storage) Discard(ctx context.Context, d *Dataset, box grid.Box) {
	for part := range (grid.Grid{Shape: d.Shape, Cell: d.Chunks}).Parts(box) {
		fault.Check(s.Work.Delete(ctx, d.chunkKey(part.Number)))
	}
}

// Share copies an input in memory to the work store, where other processes find it.
func (s *Storage) Share(env *core.Env, d *Dataset) {
	chunks := grid.Grid{Shape: d.Shape, Cell: d.Chunks}
	buffer := core.Uninitialised(env, d.DType.DType, d.Chunks, nil)
	for i := range chunks.Len() {
		box := chunks.At(i)
		chunk := buffer.View(d.DType.DType, 0, box.Shape(), nil)
		s.Read(env, d, box, chunk)
		s.Write(env, d, box, chunk)
	}
}

// Overlap reports whether one of two stored datasets lies within the other.
func Overlap(a, b *Dataset) bool {
	first, second := realPath(a.Store, a.Key), realPath(b.Store, b.Key)
	return strings.HasPrefix(first, second) || strings.HasPrefix(second, first)
}

// Contains reports whether a store lies within a stored dataset.
func (d *Dataset) Contains(store zarr.Store) bool {
	return strings.HasPrefix(realPath(store.String(), ""), realPath(d.Store, d.Key))
}

func realPath(store, key string) string {
	if resolved, err := filepath.EvalSymlinks(store); err == nil {
		store = resolved
	}
	return zarr.Join(filepath.ToSlash(store), key) + "/"
}

// Identity returns text that two inputs share only if they have the same elements.
func (d *Dataset) Identity() string {
	if d.Format == Inline {
		return string(d.Bytes)
	}
	return fmt.Sprintf("%p", d)
}
