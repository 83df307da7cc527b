package zarr

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
)

// A sharding stores many chunks as one value, with an index of the offset and length of each.
type sharding struct {
	chunk, grid  []int // the shape of a chunk, and how many there are along each axis
	inner, index *pipeline
	indexFirst   bool
}

// absent is the offset and the length of a chunk that is missing.
const absent = math.MaxUint64

func parseSharding(config object, shape []int, fill *core.Array, depth int) *sharding {
	if depth > maxShardDepth {
		malformed("shards are nested more than %d deep", maxShardDepth)
	}
	s := &sharding{chunk: naturals(config["chunk_shape"], "chunk_shape"), indexFirst: atStart(textOr(config, "index_location", "end"))}
	for axis, n := range shape {
		if len(s.chunk) == len(shape) && s.chunk[axis] > 0 && n%s.chunk[axis] == 0 {
			s.grid = append(s.grid, n/s.chunk[axis])
		}
	}
	if len(s.grid) != len(shape) || len(s.chunk) != len(shape) {
		malformed("chunks of shape %s do not divide shards of shape %s", layout.Format(s.chunk), layout.Format(shape))
	}
	s.inner = parsePipelineV3(list(config, "codecs"), s.chunk, fill, depth)
	if exceeds(s.grid, 1, maxShardChunks) || exceeds(s.grid, s.inner.bound(), maxShardBytes) {
		fault.Raise(fault.Memory, "a shard of %s chunks is past the limit of %d chunks or 256 TiB", layout.Format(s.grid), maxShardChunks)
	}
	layout.CheckAxes(len(s.grid) + 1)
	s.index = parsePipelineV3(list(config, "index_codecs"), slices.Concat(s.grid, []int{2}), parseFill(dtype.Uint64, nil), maxShardDepth)
	if slices.ContainsFunc(s.index.codecs, func(c byteCodec) bool { return !c.fixed }) {
		malformed("index_codecs must give a fixed size")
	}
	return s
}

// position returns where the entry of the chunk at coords starts in the index.
func (s *sharding) position(coords []int) (at int) {
	for axis, n := range s.grid {
		at = at*n + coords[axis]
	}
	return 2 * at
}

func (s *sharding) newIndex(j *job) *core.Array {
	return core.Foreign(j.take(s.index.size(0)), 0).View(dtype.Uint64, 0, slices.Concat(s.grid, []int{2}), nil)
}

// readIndex returns the index of a shard, or nil if that is missing.
func (s *sharding) readIndex(j *job, src source) []uint64 {
	index := s.newIndex(j)
	defer j.release(len(j.held))
	data := j.take(s.index.bound())
	offset := -len(data)
	if s.indexFirst {
		offset = 0
	}
	if !src.readInto(j, data, offset, len(data)) {
		return nil
	}
	s.index.read(j, source{data: data}, whole(index))
	return core.Elements[uint64](index)
}

// An entry says where the bytes of part i of a cut lie in the shard.
type entry struct{ i, offset, length int }

const entryMemory = 24

func (e entry) end() int { return e.offset + e.length }

// entryAt checks an entry of an index, and reports whether its chunk exists.
func (s *sharding) entryAt(index []uint64, at int) (e entry, ok bool) {
	if index == nil || index[at] == absent && index[at+1] == absent {
		return e, false
	}
	if _, limit := s.inner.room(len(s.inner.codecs)); index[at] > 4*maxShardBytes || index[at+1] > uint64(limit) {
		corrupt("its index gives %d bytes at offset %d", index[at+1], index[at])
	}
	return entry{offset: int(index[at]), length: int(index[at+1])}, true
}

// maxGap is how many bytes are worth reading past, to spare a request.
const maxGap = 64 << 10

// read asks for the index, and then once for each run of the chunks that r needs.
func (s *sharding) read(j *job, src source, r region) {
	index := s.readIndex(j, src)
	if index == nil {
		assign(j.env, r.data, s.inner.fill)
		return
	}
	c := r.cut(s.chunk)
	entries := make([]entry, 0, c.len())
	for i := range c.len() {
		coords := c.coords(i)
		if e, ok := s.entryAt(index, s.position(coords)); ok {
			entries = append(entries, entry{i, e.offset, e.length})
		} else {
			assign(j.env, c.part(coords).data, s.inner.fill)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.offset, b.offset) })
	var runs [][]entry
	for longest := arith.CeilDiv(len(entries), max(j.workers, 1)); len(entries) > 0; {
		n := 1
		for n < min(longest, len(entries)) && uint(entries[n].offset-entries[n-1].end()) <= maxGap {
			n++
		}
		runs, entries = append(runs, entries[:n]), entries[n:]
	}
	each(j.workers, len(runs), func(i int) { s.readRun(&job{env: j.env}, src, c, runs[i]) })
}

func (s *sharding) readRun(j *job, src source, c cut, run []entry) {
	at := run[0].offset
	stream := src.open(j, at, run[len(run)-1].end()-at)
	if stream == nil {
		fault.Raise(fault.IO, "the shard was deleted while it was read")
	}
	defer files.Release(stream)
	defer j.release(0)
	longest := slices.MaxFunc(run, func(a, b entry) int { return cmp.Compare(a.length, b.length) }).length
	usual, _ := s.inner.room(len(s.inner.codecs))
	buffer := j.take(min(longest, usual))
	for _, e := range run {
		j.env.Poll()
		_, err := io.CopyN(io.Discard, stream, int64(e.offset-at))
		for have := 0; have < e.length && err == nil; have = len(buffer) {
			if have > 0 { // it grows as the bytes come, since the index may be lying
				buffer = append(j.take(min(4*have, e.length))[:0], buffer...)[:min(4*have, e.length)]
			}
			_, err = io.ReadFull(stream, buffer[have:min(len(buffer), e.length)])
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			corrupt("its index points past its end")
		}
		fault.Check(err)
		s.inner.read(j, source{data: buffer[:e.length]}, c.part(c.coords(e.i)))
		at = e.end()
	}
}

// write is pipeline.write for a shard. Chunks that r does not touch keep their bytes.
func (s *sharding) write(j *job, old []byte, r region, extent []int) []byte {
	oldIndex := s.readIndex(j, source{data: old})
	oldChunk := func(at int) []byte {
		e, ok := s.entryAt(oldIndex, at)
		if !ok {
			return nil
		} else if e.end() > len(old) {
			corrupt("its index points past its end")
		}
		return old[e.offset:e.end()]
	}
	c, newIndex, indexSize := r.cut(s.chunk), s.newIndex(j), s.index.bound()
	index := core.Elements[uint64](newIndex)
	out := j.take(len(old) + c.len()*s.inner.bound() + indexSize)[:indexSize*arith.OneIf(s.indexFirst)]
	empty, mark := true, len(j.held)
	for at, i, coords := 0, 0, c.coords(0); at < len(index); at += 2 {
		data := oldChunk(at)
		if i < c.len() && at == s.position(coords) {
			j.env.Poll()
			data = s.inner.write(j, source{data: data}, c.part(coords), c.extent(coords, extent))
			i++
			coords = c.coords(i)
		}
		if index[at], index[at+1] = absent, absent; data != nil {
			index[at], index[at+1] = uint64(len(out)), uint64(len(data))
			j.env.Reserve(max(len(out)+len(data)-cap(out), 0)) // an index may name the same bytes many times
			out, empty = append(out, data...), false
		}
		j.release(mark)
	}
	if empty {
		return nil
	}
	plain := job{env: j.env}
	defer plain.release(0)
	data := s.index.write(&plain, source{}, whole(newIndex), newIndex.Shape())
	if !s.indexFirst {
		return append(out, data...)
	}
	copy(out, data)
	return out
}
