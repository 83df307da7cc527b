// Package blosc reads and writes the frames of Blosc 1.
//
// A frame is a header of 16 bytes, the offset of each block, and the blocks. A block is
// shuffled, so that like bytes or bits of its elements lie together, and then compressed as
// one stream, or as one for each byte of an element. Each stream follows its length, and one
// that is as long as its content is not compressed.
package blosc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/compression"
)

const (
	headerSize = 16
	// MaxSize is the most bytes that a frame holds.
	MaxSize = 1<<31 - 1 - headerSize

	byteShuffled = 1 << 0
	stored       = 1 << 1 // the content follows the header as it is
	bitShuffled  = 1 << 2
	unsplit      = 1 << 4

	maxStreams       = 16
	minStreamSize    = 128
	defaultBlockSize = 256 << 10
)

// A Shuffle says how a block is rearranged before it is compressed.
type Shuffle int

// The shuffles, by Blosc's numbers.
const (
	NoShuffle Shuffle = iota
	ByteShuffle
	BitShuffle
)

// formats are the compressors, by the top three bits of the flags.
var formats = []compression.Codec{
	{Encode: encodeLZ, Decode: decodeLZ}, compression.LZ4, compression.Snappy, compression.Zlib, compression.Zstd,
}

var formatOf = map[string]byte{"blosclz": 0, "lz4": 1, "lz4hc": 1, "snappy": 2, "zlib": 3, "zstd": 4}

// Knows reports whether Blosc has a compressor of this name.
func Knows(compressor string) bool {
	_, ok := formatOf[compressor]
	return ok
}

var le = binary.LittleEndian

var scratch = sync.Pool{New: func() any { return new([]byte) }}

func borrow(n int) *[]byte {
	b := scratch.Get().(*[]byte)
	*b = slices.Grow((*b)[:0], n)[:n]
	return b
}

// A frame is what the header says.
type frame struct {
	flags                     byte
	typeSize, size, blockSize int
}

// streams returns how many streams hold a block of n bytes.
func (f frame) streams(n int) int {
	if f.flags&unsplit == 0 && f.typeSize <= maxStreams && n == f.blockSize && n/f.typeSize >= minStreamSize {
		return f.typeSize
	}
	return 1
}

// shuffles returns the rearrangement of a block of n bytes and its inverse, or nil.
func (f frame) shuffles(n int) (forward, back func(dst, src []byte, typeSize int)) {
	switch {
	case f.flags&byteShuffled != 0 && f.typeSize > 1:
		return ShuffleBytes, UnshuffleBytes
	case f.flags&bitShuffled != 0 && n >= f.typeSize && n/f.typeSize%8 == 0:
		return shuffleBits, unshuffleBits
	}
	return nil, nil
}

var errTruncated = errors.New("the frame is cut short")

// Decode fills the start of dst from a frame, and returns how much. Its working memory is one
// block, which is no larger than dst.
func Decode(dst, src []byte) (int, error) {
	if len(src) < headerSize {
		return 0, errTruncated
	}
	f := frame{src[2], int(src[3]), int(le.Uint32(src[4:])), int(le.Uint32(src[8:]))}
	length := int(le.Uint32(src[12:]))
	switch {
	case src[0] != 1 && src[0] != 2:
		return 0, fmt.Errorf("the frame has version %d, and only those of Blosc 1 are read", src[0])
	case length > len(src) || length < headerSize:
		return 0, errTruncated
	case f.size > len(dst):
		return 0, compression.ErrTooLarge
	case f.size == 0:
		return 0, nil
	case f.flags&stored != 0:
		if length != headerSize+f.size {
			return 0, errTruncated
		}
		return copy(dst, src[headerSize:length]), nil
	case f.typeSize == 0 || f.blockSize == 0:
		return 0, errors.New("the frame has elements or blocks of no size")
	case int(f.flags>>5) >= len(formats):
		return 0, fmt.Errorf("the frame has the unknown compressor %d", f.flags>>5)
	}
	blocks := arith.CeilDiv(f.size, f.blockSize)
	if headerSize+4*blocks > length {
		return 0, errTruncated
	}
	for i := range blocks {
		at := int(le.Uint32(src[headerSize+4*i:]))
		if at < headerSize+4*blocks || at > length {
			return 0, fmt.Errorf("block %d lies outside the frame", i)
		}
		if err := f.decodeBlock(dst[i*f.blockSize:min((i+1)*f.blockSize, f.size)], src[at:length]); err != nil {
			return 0, fmt.Errorf("block %d: %v", i, err) //nolint:errorlint // a larger dst would not cure a block's ErrTooLarge
		}
	}
	return f.size, nil
}

func (f frame) decodeBlock(dst, src []byte) error {
	block := dst
	_, unshuffle := f.shuffles(len(dst))
	if unshuffle != nil {
		b := borrow(len(dst))
		defer scratch.Put(b)
		block = *b
	}
	streams := f.streams(len(dst))
	if len(dst)%streams != 0 {
		return errors.New("it holds part of an element")
	}
	for stream := range slices.Chunk(block, len(dst)/streams) {
		if len(src) < 4 || int(le.Uint32(src)) > len(src)-4 {
			return errTruncated
		}
		packed := src[4 : 4+int(le.Uint32(src))]
		src = src[4+len(packed):]
		if len(packed) > 2*len(stream)+64 { // or a frame's blocks could all share one long stream of nothing
			return errors.New("a stream is far longer than its content")
		} else if len(packed) == len(stream) {
			copy(stream, packed)
		} else if n, err := formats[f.flags>>5].Decode(stream, packed); err != nil {
			return err
		} else if n != len(stream) {
			return fmt.Errorf("a stream has %d bytes, and should have %d", n, len(stream))
		}
	}
	if unshuffle != nil {
		unshuffle(dst, block, f.typeSize)
	}
	return nil
}

// Options say how to write a frame.
type Options struct {
	Compressor string // one that Blosc Knows
	Level      int    // from 0, which only copies, to 9
	Shuffle    Shuffle
	TypeSize   int // of an element
	BlockSize  int // 0 for the default
}

// Encode appends to dst the frame of src, which has at most MaxSize bytes.
func Encode(dst, src []byte, o Options) []byte {
	f := o.frame(len(src))
	start := len(dst)
	dst = append(dst, 2, 1, f.flags, byte(f.typeSize))
	dst = le.AppendUint32(le.AppendUint32(le.AppendUint32(dst, uint32(f.size)), uint32(f.blockSize)), 0)
	body, worthwhile := len(dst), o.Level > 0 && len(src) >= minStreamSize
	if worthwhile {
		blocks := arith.CeilDiv(f.size, f.blockSize)
		dst = append(dst, make([]byte, 4*blocks)...)
		for i := 0; i < blocks && worthwhile; i++ {
			le.PutUint32(dst[body+4*i:], uint32(len(dst)-start))
			dst = f.appendBlock(dst, src[i*f.blockSize:min((i+1)*f.blockSize, f.size)], o.innerLevel())
			worthwhile = len(dst)-body < len(src)
		}
	}
	if !worthwhile {
		dst = append(dst[:body], src...)
		dst[start+2] |= stored
	}
	le.PutUint32(dst[start+12:], uint32(len(dst)-start))
	return dst
}

func (o Options) frame(size int) frame {
	f := frame{flags: formatOf[o.Compressor] << 5, typeSize: o.TypeSize, size: size, blockSize: defaultBlockSize}
	if f.typeSize < 1 || f.typeSize > 255 {
		f.typeSize = 1
	}
	if o.BlockSize > 0 {
		f.blockSize = max(o.BlockSize, minStreamSize)
	}
	// Only whole groups of eight elements have their bits shuffled.
	if f.blockSize = max(min(f.blockSize, size), 1); f.blockSize > 8*f.typeSize {
		f.blockSize -= f.blockSize % (8 * f.typeSize)
	}
	f.flags |= [...]byte{ByteShuffle: byteShuffled, BitShuffle: bitShuffled}[o.Shuffle]
	if o.Shuffle == NoShuffle || f.streams(f.blockSize) == 1 {
		f.flags |= unsplit
	}
	return f
}

// innerLevel returns the level in the terms of the compressor.
func (o Options) innerLevel() int {
	if o.Compressor == "lz4" {
		return 0
	}
	return o.Level
}

func (f frame) appendBlock(dst, block []byte, level int) []byte {
	if shuffle, _ := f.shuffles(len(block)); shuffle != nil {
		b := borrow(len(block))
		defer scratch.Put(b)
		shuffle(*b, block, f.typeSize)
		block = *b
	}
	for stream := range slices.Chunk(block, len(block)/f.streams(len(block))) {
		at := len(dst) + 4
		dst = formats[f.flags>>5].Encode(le.AppendUint32(dst, 0), stream, level)
		if len(dst)-at >= len(stream) {
			dst = append(dst[:at], stream...)
		}
		le.PutUint32(dst[at-4:], uint32(len(dst)-at))
	}
	return dst
}
