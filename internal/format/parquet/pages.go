package parquet

import (
	"bytes"
	"hash/crc32"
	"math/bits"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// values are elements as Parquet stores them, with a byte for a boolean.
type values struct {
	size    int // of each, or 0 for byte arrays
	fixed   []byte
	strings [][]byte
}

func makeValues(env *core.Env, size, n int) values {
	if size == 0 {
		return values{strings: core.Make[[]byte](env, n)}
	}
	return values{size: size, fixed: core.Elements[byte](core.Zeros(env, dtype.Void(size), []int{n}, nil).Escape())}
}

func (v values) len() int {
	if v.size == 0 {
		return len(v.strings)
	}
	return len(v.fixed) / v.size
}

func (v values) slice(start, n int) values {
	if v.size == 0 {
		return values{strings: v.strings[start:][:n:n]}
	}
	return values{size: v.size, fixed: v.fixed[start*v.size:][: n*v.size : n*v.size]}
}

func (v values) at(i int) []byte {
	if v.size == 0 {
		return v.strings[i]
	}
	return v.fixed[i*v.size:][:v.size]
}

func (v values) set(i int, element []byte) {
	if v.size == 0 {
		v.strings[i] = element
	} else if copy(v.at(i), element); len(element) != v.size {
		panic("a value has another length than its type")
	}
}

// gather sets each element to the one of a dictionary that an index names.
func (v values) gather(dictionary values, indices []uint32) {
	switch v.size {
	case 4:
		gather(as[uint32](v.fixed), as[uint32](dictionary.fixed), indices)
	case 8:
		gather(as[uint64](v.fixed), as[uint64](dictionary.fixed), indices)
	default:
		for i, index := range indices {
			v.set(i, dictionary.at(int(index)))
		}
	}
}

func gather[T any](dst, dictionary []T, indices []uint32) {
	for i, index := range indices {
		dst[i] = dictionary[index]
	}
}

func as[T any](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/int(unsafe.Sizeof(*new(T))))
}

// A chunk decodes the pages of one column in one row group. Each entry gets a value, null or not,
// and the levels that the column has.
type chunk struct {
	*column
	env        *core.Env
	codec      format.CompressionCodec
	dictionary values

	values                 values
	definition, repetition []byte
}

func (c *chunk) readPages(data cursor) {
	for done := 0; done < c.values.len(); {
		c.env.Poll()
		var header format.PageHeader
		data = decode(c.env, data, &header)
		packed, size := cursor(data.take(int(header.CompressedPageSize))), int(header.UncompressedPageSize)
		if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(packed) {
			panic("a page fails its checksum")
		}
		switch header.Type {
		case format.DictionaryPage:
			page, n := decompress(c.env, c.codec, packed, size), int(header.DictionaryPageHeader.V.NumValues)
			if n < 0 || n > 8*len(page) {
				panic("a dictionary claims more than it holds")
			}
			c.dictionary = makeValues(c.env, c.values.size, n)
			c.decodePlain(c.dictionary, page)
		case format.DataPage:
			h, page := &header.DataPageHeader.V, cursor(decompress(c.env, c.codec, packed, size))
			levels := func(most int, encoding format.Encoding) []byte {
				if most == 0 {
					return nil
				} else if encoding != format.RLE {
					fault.Raise(fault.Unsupported, "its levels have the encoding %v, which cannot be read", encoding)
				}
				return page.prefixed()
			}
			repetition, definition := levels(c.maxRepetition, h.RepetitionLevelEncoding), levels(c.maxDefinition, h.DefinitionLevelEncoding)
			done += c.readData(done, int(h.NumValues), repetition, definition, h.Encoding, page)
		case format.DataPageV2:
			h := &header.DataPageHeaderV2.V
			repetition, definition := packed.take(int(h.RepetitionLevelsByteLength)), packed.take(int(h.DefinitionLevelsByteLength))
			if compressed, given := h.IsCompressed.Get(); compressed || !given {
				packed = decompress(c.env, c.codec, packed, size-len(repetition)-len(definition))
			}
			done += c.readData(done, int(h.NumValues), repetition, definition, h.Encoding, packed)
		}
	}
}

// readData decodes the n entries of a page, from the given one on, and returns n.
func (c *chunk) readData(first, n int, repetition, definition []byte, encoding format.Encoding, page cursor) int {
	dst := c.values.slice(first, n)
	if c.maxRepetition > 0 {
		decodeRuns(c.repetition[first:][:n], repetition, bits.Len(uint(c.maxRepetition)))
	}
	if c.maxDefinition == 0 {
		c.decodeValues(dst, encoding, page)
		return n
	}
	levels := c.definition[first:][:n]
	decodeRuns(levels, definition, bits.Len(uint(c.maxDefinition)))
	present := bytes.Count(levels, []byte{byte(c.maxDefinition)})
	c.decodeValues(dst.slice(0, present), encoding, page)
	// Nulls are not stored, so the values move up to their places, the last one first.
	for i := n - 1; present <= i; i-- {
		if int(levels[i]) == c.maxDefinition {
			present--
			dst.set(i, dst.at(present))
		}
	}
	return n
}

func (c *chunk) decodeValues(dst values, encoding format.Encoding, page cursor) {
	n := dst.len()
	switch {
	case n == 0:
	case encoding == format.Plain:
		c.decodePlain(dst, page)
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // old files have it
		indices, width := core.Make[uint32](c.env, n), int(page.take(1)[0])
		decodeRuns(indices, page, width)
		dst.gather(c.dictionary, indices)
	case encoding == format.RLE && c.Type.V == format.Boolean:
		decodeRuns(dst.fixed, page.prefixed(), 1)
	case encoding == format.ByteStreamSplit && dst.size > 0:
		for k := range dst.size {
			for i, b := range page.take(n) {
				dst.fixed[i*dst.size+k] = b
			}
		}
	case encoding == format.DeltaBinaryPacked && c.Type.V == format.Int64:
		decodeDeltas(as[int64](dst.fixed), &page)
	case encoding == format.DeltaBinaryPacked && c.Type.V == format.Int32:
		for i, x := range c.deltas(n, &page) {
			as[int32](dst.fixed)[i] = int32(x)
		}
	case encoding == format.DeltaLengthByteArray:
		for i, length := range c.deltas(n, &page) {
			dst.set(i, page.take(int(int32(length))))
		}
	case encoding == format.DeltaByteArray:
		c.decodeIncremental(dst, page)
	default:
		fault.Raise(fault.Unsupported, "its encoding, %v, cannot be read", encoding)
	}
}

func (c *chunk) deltas(n int, page *cursor) []int64 {
	numbers := core.Make[int64](c.env, n)
	decodeDeltas(numbers, page)
	return numbers
}

func (c *chunk) decodePlain(dst values, page cursor) {
	switch {
	case c.Type.V == format.Boolean:
		unpack(dst.fixed, page, 1)
	case dst.size > 0:
		copy(dst.fixed, page.take(len(dst.fixed)))
	default:
		for i := range dst.strings {
			dst.strings[i] = page.prefixed()
		}
	}
}

// decodeIncremental reads strings that each start with a part of the one before.
func (c *chunk) decodeIncremental(dst values, page cursor) {
	prefixes, suffixes, total := c.deltas(dst.len(), &page), c.deltas(dst.len(), &page), 0
	for i := range prefixes {
		total += int(uint32(prefixes[i])) + int(uint32(suffixes[i]))
	}
	var previous []byte
	all := core.Make[byte](c.env, total)[:0]
	for i := range prefixes {
		start := len(all)
		all = append(append(all, previous[:uint32(prefixes[i])]...), page.take(int(uint32(suffixes[i])))...)
		previous = all[start:len(all):len(all)]
		dst.set(i, previous)
	}
}
