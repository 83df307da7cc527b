package zarr

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/compression"
)

// Limits on what metadata may ask for.
const (
	maxChunkBytes  = 1 << 31
	maxShardBytes  = 1 << 48
	maxShardChunks = 1 << 24
	maxShardDepth  = 4
	maxCodecs      = 16
)

// A pipeline is the way between a chunk and its bytes: a transposition, then the elements in
// C order or else a shard, then any codecs of bytes.
type pipeline struct {
	order  []int // stored axis i is the chunk's axis order[i]
	shape  []int // of the chunk, with its axes as they are stored
	stored dtype.DType
	fill   *core.Array
	shard  *sharding
	codecs []byteCodec
}

func newPipeline(shape []int, fill *core.Array) *pipeline {
	return &pipeline{order: layout.Identity(len(shape)), shape: shape, stored: fill.DType(), fill: fill}
}

func permute(items, order []int) []int {
	permuted := make([]int, len(order))
	for i, axis := range order {
		permuted[i] = items[axis]
	}
	return permuted
}

func (p *pipeline) transpose(order []int) {
	if !slices.Equal(slices.Sorted(slices.Values(order)), layout.Identity(len(p.shape))) {
		malformed("the order %s of transpose is no permutation of %d axes", layout.Format(order), len(p.shape))
	}
	p.order, p.shape = permute(p.order, order), permute(p.shape, order)
}

// parsePipelineV3 reads the codecs for chunks of a shape, which lie within so many shards.
func parsePipelineV3(codecs []any, shape []int, fill *core.Array, depth int) *pipeline {
	p, serialised := newPipeline(shape, fill), false
	for _, codec := range fewCodecs(codecs) {
		name, config := extension(codec, "a codec")
		serialises := name == "bytes" || name == "endian" || name == stringCodec || name == "sharding_indexed"
		rounds := onlyRounds(strings.TrimPrefix(name, "numcodecs."), config)
		if serialised && (serialises || rounds || name == "transpose") {
			malformed("the codec %s takes an array, and follows one that gives bytes", name)
		}
		switch {
		case rounds:
		case name == "transpose":
			p.transpose(parseOrder(config["order"], len(shape)))
		case name == "sharding_indexed":
			p.shard = parseSharding(config, p.shape, fill, depth+1)
		case serialises:
			if p.holdsStrings() != (name == stringCodec) {
				malformed("the codec %s does not take elements of %s", name, p.stored)
			}
			if endian := textOr(config, "endian", "little"); endian == "big" {
				p.stored = p.stored.NewByteOrder('>')
			} else if endian != "little" {
				malformed(`endian must be "little" or "big", and is %s`, brief(endian))
			}
		default:
			p.codecs = append(p.codecs, parseByteCodec(name, config, p.stored.ItemSize()))
			if !serialised {
				malformed("the codec %s takes bytes, and follows none that gives them", name)
			}
		}
		serialised = serialised || serialises
	}
	if !serialised {
		malformed("no codec turns the array into bytes")
	}
	p.checkSize()
	return p
}

func parsePipelineV2(doc object, shape []int, stored dtype.DType, fill *core.Array) *pipeline {
	p := newPipeline(shape, fill)
	p.stored = stored
	p.transpose(parseOrder(textOr(doc, "order", "C"), len(shape)))
	var codecs []any
	if doc["filters"] != nil {
		codecs = slices.Clone(list(doc, "filters"))
	}
	if p.holdsStrings() {
		codecs = codecs[1:] // which isStringsV2 has seen
	}
	if doc["compressor"] != nil {
		codecs = append(codecs, doc["compressor"])
	}
	for _, codec := range fewCodecs(codecs) {
		config := as[object](codec, "a codec", "an object")
		if id := text(config, "id"); id == "delta" {
			p.codecs = append(p.codecs, deltaCodec(config))
		} else if !onlyRounds(id, config) {
			p.codecs = append(p.codecs, parseByteCodec(id, config, stored.ItemSize()))
		}
	}
	p.checkSize()
	return p
}

func fewCodecs(codecs []any) []any {
	if len(codecs) > maxCodecs {
		malformed("there are %d codecs, and the limit is %d", len(codecs), maxCodecs)
	}
	return codecs
}

func parseOrder(v any, ndim int) []int {
	switch v {
	case "C":
		return layout.Identity(ndim)
	case "F":
		return layout.Fortran(ndim)
	}
	return naturals(v, "order")
}

// exceeds reports whether an array of a shape has more than limit bytes.
func exceeds(shape []int, itemSize, limit int) bool {
	room := limit / max(itemSize, 1)
	for _, n := range shape {
		room /= max(n, 1)
	}
	return room == 0
}

func (p *pipeline) checkSize() {
	if p.shard == nil && exceeds(p.shape, p.stored.ItemSize(), maxChunkBytes) {
		fault.Raise(fault.Memory, "a chunk of shape %s and dtype %s is larger than the limit of 2 GiB", layout.Format(p.shape), p.stored)
	}
}

// size returns the most bytes that a chunk has after the first n codecs of bytes. Strings may have more.
func (p *pipeline) size(n int) int {
	size := layout.Size(p.shape) * p.stored.ItemSize()
	if s := p.shard; s != nil {
		size = layout.Size(s.grid)*s.inner.bound() + s.index.bound()
	}
	for _, c := range p.codecs[:n] {
		size = c.bound(size)
	}
	return size
}

// bound returns the most bytes that a chunk is stored as.
func (p *pipeline) bound() int { return p.size(len(p.codecs)) }

// room returns the buffer to try for a chunk after n codecs, and the largest to grow to, as
// other encoders may be more wasteful than ours.
func (p *pipeline) room(n int) (first, limit int) {
	size := p.size(n)
	switch {
	case p.holdsStrings(): // whose size is only a guess
		return min(size+1<<16, 16<<20), 2 * maxChunkBytes
	case p.shard != nil:
		return min(size, 16<<20), 2*size + 1<<20
	case n == 0:
		return size, size
	}
	return size, 2*size + 1<<16
}

// buffers returns the memory of a chunk at each step of the pipeline.
func (p *pipeline) buffers() (total int) {
	for n := range len(p.codecs) + 1 {
		total += p.size(n)
	}
	return total
}

// readMemory returns the most working memory that reading one chunk takes.
func (p *pipeline) readMemory() int {
	if s := p.shard; s != nil {
		inner := s.inner.readMemory() + s.index.buffers() + layout.Size(s.grid)*entryMemory
		if len(p.codecs) == 0 {
			return inner + s.inner.copyMemory()
		}
		return inner + p.buffers() + compression.DecoderMemory
	}
	return p.buffers() + min(len(p.codecs), 1)*compression.DecoderMemory
}

// copyMemory returns what a shard takes to hand a chunk over, beyond the chunk's own readMemory.
func (p *pipeline) copyMemory() int {
	if len(p.codecs) == 0 {
		return p.bound()
	}
	return 0
}

// writeMemory returns the most working memory that writing one whole chunk takes.
func (p *pipeline) writeMemory() int {
	total := p.buffers() + min(len(p.codecs), 1)*compression.EncoderMemory
	if s := p.shard; s != nil {
		total += s.inner.writeMemory() + s.index.buffers()
	}
	return total
}
