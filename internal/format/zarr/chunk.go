package zarr

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/format/compression"
	"github.com/numjit/numjit/np"
)

// A job is the reading or writing of one chunk, on one goroutine.
type job struct {
	env       *core.Env
	workers   int  // for the chunks within a shard
	skipEmpty bool // a chunk of nothing but the fill value is not stored
	held      []core.Block
}

func (j *job) context() context.Context {
	call := core.Call{Env: j.env}
	return call.Context()
}

// take returns n bytes of working memory, as they are.
func (j *job) take(n int) []byte {
	block := core.TakeBlock(j.env, max(n, 1))
	j.held = append(j.held, block)
	return element.Memory(block.Data, n)
}

// release gives back what has been taken since j held so many blocks.
func (j *job) release(mark int) {
	for _, block := range j.held[mark:] {
		core.ReturnBlock(j.env, block)
	}
	j.held = j.held[:mark]
}

// grow calls fill with larger and larger buffers, while it returns ErrTooLarge.
func (j *job) grow(size, limit int, fill func(buffer []byte) (int, error)) ([]byte, error) {
	for mark := len(j.held); ; size = min(4*size, limit) {
		buffer := j.take(size)
		n, err := fill(buffer)
		if size >= limit || !errors.Is(err, compression.ErrTooLarge) {
			return buffer[:n], err
		}
		j.release(mark)
	}
}

func assign(env *core.Env, dst, src *core.Array) {
	np.CopyTo((*np.Array)(dst), (*np.Array)(src), np.WithCasting(dtype.Unsafe), np.Option(core.WithEnv(env)))
}

func corrupt(format string, args ...any) { malformed("the chunk is corrupt: "+format, args...) }

// A source is a stored chunk: the value of a key, or else bytes in memory. The zero source is
// a chunk that is missing.
type source struct {
	store Store
	key   string
	data  []byte
}

// open is like Store.Get, and returns nil for a missing chunk.
func (s source) open(j *job, offset, length int) io.ReadCloser {
	switch {
	case s.store != nil:
		return open(j.context(), s.store, s.key, offset, length)
	case s.data == nil:
		return nil
	case offset < 0:
		offset = max(len(s.data)+offset, 0)
	}
	return limited(io.NopCloser(bytes.NewReader(s.data[min(offset, len(s.data)):])), int64(length))
}

// readInto fills dst with what open gives, and reports whether the chunk exists.
func (s source) readInto(j *job, dst []byte, offset, length int) bool {
	r := s.open(j, offset, length)
	if r == nil {
		return false
	}
	defer files.Release(r)
	n, err := compression.ReadAll(dst, r)
	if errors.Is(err, compression.ErrTooLarge) {
		corrupt("it has more than its %d bytes", len(dst))
	} else if fault.Check(err); n < len(dst) {
		corrupt("it is cut short")
	}
	return true
}

// load returns all the bytes of a chunk, or nil if it is missing.
func (s source) load(j *job, size, limit int) []byte {
	if s.store == nil {
		return s.data
	}
	data, err := j.grow(size, limit, func(buffer []byte) (int, error) {
		r, err := s.store.Get(j.context(), s.key, 0, -1)
		if err != nil {
			return 0, err
		}
		defer files.Release(r)
		return compression.ReadAll(buffer, r)
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, compression.ErrTooLarge):
		corrupt("it has more than %d bytes", limit)
	}
	return fault.Must(data, err)
}

// unpack returns the bytes of a chunk with the codecs of bytes undone, or nil if it is
// missing. It may use direct for them, which is nil or of their size.
func (p *pipeline) unpack(j *job, src source, direct []byte) []byte {
	size, limit := p.room(len(p.codecs))
	data := src.load(j, size, limit)
	for i := len(p.codecs) - 1; i >= 0 && data != nil; i-- {
		var err error
		switch c, packed := p.codecs[i], data; {
		case c.verify != nil:
			data, err = c.verify(packed)
		case i == 0 && direct != nil:
			var n int
			n, err = c.decode(direct, packed)
			data = direct[:n]
		default:
			size, limit := p.room(i)
			data, err = j.grow(size, limit, func(buffer []byte) (int, error) { return c.decode(buffer, packed) })
		}
		if err != nil {
			corrupt("%s: %v", p.codecs[i].name, err)
		}
	}
	return data
}

// read fills r from a chunk.
func (p *pipeline) read(j *job, src source, r region) {
	defer j.release(len(j.held))
	switch r = r.permute(p.order); {
	case p.shard != nil && len(p.codecs) > 0:
		p.shard.read(j, source{data: p.unpack(j, src, nil)}, r)
	case p.shard != nil:
		p.shard.read(j, src, r)
	case p.holdsStrings():
		p.readStrings(j, src, r)
	default:
		p.readElements(j, src, r)
	}
}

func (p *pipeline) strides() []int {
	strides := make([]int, len(p.shape))
	layout.Order(nil).Fill(strides, p.shape, p.stored.ItemSize())
	return strides
}

// readElements is read for a chunk that is no shard, and a region with the stored axes.
func (p *pipeline) readElements(j *job, src source, r region) {
	size, itemSize := p.size(0), p.stored.ItemSize()
	offset, at := r.locate(p.strides())
	_, span := at.Extent(itemSize)
	var direct, data []byte
	if dense, _ := at.Contiguity(itemSize); dense && r.data.IsPlain() && r.data.DType() == p.stored {
		direct = core.Elements[byte](r.data)
	}
	if len(p.codecs) == 0 && src.store != nil { // only the bytes that are needed
		if data = direct; direct == nil {
			data = j.take(span)
		}
		length := span
		if offset+span == size {
			length = -1 // so that a chunk that is too long is noticed
		}
		if !src.readInto(j, data, offset, length) {
			data = nil
		}
	} else {
		if span < size {
			direct = nil
		}
		if data = p.unpack(j, src, direct); data != nil {
			if len(data) != size {
				corrupt("it has %d bytes, and should have %d", len(data), size)
			}
			data = data[offset:]
		}
	}
	if data == nil {
		assign(j.env, r.data, p.fill)
	} else if direct == nil || &data[0] != &direct[0] {
		assign(j.env, r.data, core.Foreign(data, 0).View(p.stored, 0, at.Shape, at.Strides))
	}
}

// write returns the bytes of a chunk that has the elements of r, and elsewhere those of old.
// Only so much of the chunk as extent lies within the array. The bytes are held by j or are
// r's own, and are nil if the chunk need not be stored.
func (p *pipeline) write(j *job, old source, r region, extent []int) (data []byte) {
	if r.covers(extent) {
		old = source{}
	}
	if r = r.permute(p.order); p.shard != nil {
		data = p.shard.write(j, p.unpack(j, old, nil), r, permute(extent, p.order))
	} else if p.holdsStrings() {
		data = p.stringBytes(j, old, r)
	} else {
		data = p.elements(j, old, r)
	}
	if data == nil {
		return nil
	}
	for _, c := range p.codecs {
		data = c.encode(j.take(c.bound(len(data)))[:0], data)
	}
	return data
}

// elements is write for a chunk that is no shard, as far as the codecs of bytes.
func (p *pipeline) elements(j *job, old source, r region) []byte {
	chunk := r.data
	if !r.covers(p.shape) || !chunk.IsPlain() || chunk.DType() != p.stored {
		chunk = core.Foreign(j.take(p.size(0)), 0).View(p.stored, 0, p.shape, nil)
		if !r.covers(p.shape) {
			mark := len(j.held)
			p.readElements(j, old, whole(chunk))
			j.release(mark)
		}
		assign(j.env, r.within(chunk), r.data)
	}
	data := core.Elements[byte](chunk)
	if j.skipEmpty && p.isEmpty(data) {
		return nil
	}
	return data
}

// isEmpty reports whether every element has the bits of the fill value.
func (p *pipeline) isEmpty(data []byte) bool {
	size := p.stored.ItemSize()
	if !bytes.Equal(data[size:], data[:len(data)-size]) {
		return false
	}
	fill := core.Zeros(nil, p.stored, nil, nil)
	assign(nil, fill, p.fill)
	return bytes.Equal(data[:size], core.Elements[byte](fill))
}
