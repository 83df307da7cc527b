package zarr

import (
	"context"
	"hash/crc32"
	"strconv"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
)

// An Array is a stored array. Any number of goroutines may read and write it.
type Array struct {
	*Node
	DType          dtype.DType // in the machine's byte order
	Shape          []int
	Chunks         []int       // the least that is decoded
	Shards         []int       // the least that is written; Chunks, if the array has no shards
	Fill           *core.Array // 0-d
	DimensionNames []string    // nil if it has none

	Workers   int  // how many goroutines one call may use, if more than its own
	SkipEmpty bool // store no chunk that holds only the fill value

	pipeline  *pipeline
	prefix    string // of the key of a chunk
	separator string
	hasFill   bool // version 2 may leave missing chunks undefined
	locks     [64]locks
}

// locks are those of the keys with one hash.
type locks struct {
	changing  sync.RWMutex // a chunk is read to change part of it, and no other write may come between
	replacing sync.RWMutex // a shard is read by several requests, which must all find the same one
}

func (a *Array) locksOf(key string) *locks {
	return &a.locks[crc32.ChecksumIEEE([]byte(key))%uint32(len(a.locks))]
}

// Open returns the array at the top of a store.
func Open(ctx context.Context, store Store) *Array { return OpenNode(ctx, store).Array() }

// FromDocument returns the array that Node.Document described, and reads nothing.
func FromDocument(store Store, document []byte) *Array {
	defer files.Blame(store.String())
	return newNode(store, parseObject(document)).Array()
}

// IsStoredAs reports whether a's elements are stored as a Document says. Attributes have no bearing on that.
func (a *Array) IsStoredAs(document []byte) bool {
	storage := func(doc object) string { return string(encodeJSON(with(doc, "attributes", nil), "")) }
	return storage(a.document()) == storage(parseObject(document))
}

// IsSharded reports whether a's chunks are stored in shards.
func (a *Array) IsSharded() bool { return a.pipeline.shard != nil }

// Key returns the key of the shard, or else the chunk, at coords in the grid of Shards.
func (a *Array) Key(coords []int) string {
	key := []byte(a.prefix)
	for _, i := range coords {
		if len(key) > 0 {
			key = append(key, a.separator...)
		}
		key = strconv.AppendInt(key, int64(i), 10)
	}
	if len(key) == 0 {
		return "0"
	}
	return string(key)
}

// ReadMemory returns the most working memory that Read takes on each goroutine.
func (a *Array) ReadMemory() int { return a.pipeline.readMemory() }

// WriteMemory is ReadMemory for a Write of whole Shards. One of parts takes twice as much.
func (a *Array) WriteMemory() int { return a.pipeline.writeMemory() }

// maxWorkersMemory limits the goroutines of a call where chunks are large.
const maxWorkersMemory = 1 << 30

// Read fills dst, which may have any dtype and strides, with the elements from start, step
// apart. A nil start is 0, and a nil step 1.
func (a *Array) Read(env *core.Env, dst *core.Array, start, step []int) {
	dst.CheckWritable()
	c := newRegion(dst, start, step, a.Shape).cut(a.Shards)
	workers := min(a.Workers, maxWorkersMemory/a.ReadMemory())
	each(workers, c.len(), func(i int) {
		env.Poll()
		coords := c.coords(i)
		key := a.Key(coords)
		defer files.Blame(Join(a.Store.String(), key))
		if lock := &a.locksOf(key).replacing; a.IsSharded() {
			lock.RLock()
			defer lock.RUnlock()
		}
		a.pipeline.read(&job{env: env, workers: workers / c.len()}, source{store: a.Store, key: key}, c.part(coords))
	})
}

// Write stores src, which is in memory, where Read would find it.
func (a *Array) Write(env *core.Env, src *core.Array, start, step []int) {
	c := newRegion(src, start, step, a.Shape).cut(a.Shards)
	each(min(a.Workers, maxWorkersMemory/a.WriteMemory()), c.len(), func(i int) {
		env.Poll()
		coords := c.coords(i)
		key, part, extent := a.Key(coords), c.part(coords), c.extent(coords, a.Shape)
		defer files.Blame(Join(a.Store.String(), key))
		locks := a.locksOf(key)
		if part.covers(extent) {
			locks.changing.RLock()
			defer locks.changing.RUnlock()
		} else {
			locks.changing.Lock()
			defer locks.changing.Unlock()
		}
		j := &job{env: env, skipEmpty: a.SkipEmpty && a.hasFill}
		data := a.pipeline.write(j, source{store: a.Store, key: key}, part, extent)
		if a.IsSharded() {
			locks.replacing.Lock()
			defer locks.replacing.Unlock()
		}
		if data != nil {
			fault.Check(a.Store.Put(j.context(), key, data))
		} else {
			fault.Check(a.Store.Delete(j.context(), key))
		}
		j.release(0) // not after a failure, when a request may still be reading the bytes
	})
}
