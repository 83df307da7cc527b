package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A cursor is the unread rest of a page. Reading past its end panics, for columnar.Malformed.
type cursor []byte

func (c *cursor) take(n int) (taken []byte) {
	taken, *c = (*c)[:len(*c):len(*c)][:n:n], (*c)[n:]
	return taken
}

// prefixed takes bytes that follow their length.
func (c *cursor) prefixed() []byte { return c.take(int(binary.LittleEndian.Uint32(c.take(4)))) }

func (c *cursor) unsigned() uint64 {
	x, n := binary.Uvarint(*c)
	if n <= 0 {
		panic("a number is cut short")
	}
	c.take(n)
	return x
}

func (c *cursor) signed() int64 {
	x := c.unsigned()
	return int64(x>>1) ^ -int64(x&1)
}

type integer interface{ ~uint8 | ~uint32 | ~int64 }

// unpack fills dst with numbers of the given width, whose bits follow each other from the lowest.
func unpack[T integer](dst []T, packed []byte, width int) {
	if width > 64 || len(dst)*width > 8*len(packed) {
		panic("packed numbers are cut short")
	}
	mask := uint64(1)<<width - 1
	for i := range dst {
		at, shift := i*width/8, i*width%8
		if at+8 <= len(packed) && width+shift <= 64 {
			dst[i] = T(binary.LittleEndian.Uint64(packed[at:]) >> shift & mask)
			continue
		}
		var window [16]byte
		copy(window[:], packed[at:])
		dst[i] = T((binary.LittleEndian.Uint64(window[:])>>shift | uint64(window[8])<<(64-shift)) & mask)
	}
}

// decodeRuns fills dst from runs that are each one number repeated, or groups of eight packed.
func decodeRuns[T integer](dst []T, c cursor, width int) {
	for len(dst) > 0 {
		header := c.unsigned()
		n := int(min(header>>1, uint64(len(dst))))
		if header&1 == 0 {
			var word [8]byte
			copy(word[:], c.take((width+7)/8))
			for i, x := 0, T(binary.LittleEndian.Uint64(word[:])); i < n; i++ {
				dst[i] = x
			}
		} else {
			packed := c.take(min(n*width, len(c))) // some writers leave out the padding of the last group
			n = min(8*n, len(dst))
			unpack(dst[:n], packed, width)
		}
		dst = dst[n:]
	}
}

// appendLevels appends levels up to most, after their length: as one run if they are all the same, and else packed.
func appendLevels(page, levels []byte, most int) []byte {
	start, width := len(page), bits.Len(uint(most))
	page = append(page, 0, 0, 0, 0)
	if slices.Min(levels) == slices.Max(levels) {
		page = append(binary.AppendUvarint(page, uint64(len(levels))<<1), levels[0])
	} else {
		page = appendPacked(binary.AppendUvarint(page, uint64(len(levels)+7)/8<<1|1), levels, width)
	}
	binary.LittleEndian.PutUint32(page[start:], uint32(len(page)-start-4))
	return page
}

// appendPacked appends numbers of one or two bits, in whole groups of eight.
func appendPacked(page, numbers []byte, width int) []byte {
	start := len(page)
	page = append(page, make([]byte, (len(numbers)+7)/8*width)...)
	for i, x := range numbers {
		page[start+i*width/8] |= x << (i * width % 8)
	}
	return page
}

// decodeDeltas fills dst from a first number and blocks of packed differences.
func decodeDeltas(dst []int64, c *cursor) {
	blockSize, parts, count, last := c.unsigned(), c.unsigned(), c.unsigned(), c.signed()
	if count != uint64(len(dst)) || parts == 0 || blockSize < 8*parts || blockSize > 1<<30 || parts > blockSize {
		panic("the header of a block of differences is wrong")
	}
	if count == 0 {
		return
	}
	dst[0], dst = last, dst[1:]
	for partSize := int(blockSize / parts); len(dst) > 0; {
		least := c.signed()
		for _, width := range c.take(int(parts)) {
			part := dst[:min(partSize, len(dst))]
			if len(part) == 0 {
				break
			}
			unpack(part, c.take(min(partSize*int(width)/8, len(*c))), int(width))
			for i, delta := range part {
				last += least + delta
				part[i] = last
			}
			dst = dst[len(part):]
		}
	}
}
