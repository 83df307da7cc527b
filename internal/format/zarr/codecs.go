package zarr

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/blosc"
	"github.com/numjit/numjit/internal/format/compression"
	"github.com/numjit/numjit/np"
)

// A byteCodec turns bytes into bytes.
type byteCodec struct {
	name   string
	encode func(dst, src []byte) []byte       // appends
	decode func(dst, src []byte) (int, error) // as in package compression
	// verify stands for decode, where the bytes are there as they are, beside a checksum.
	verify func(src []byte) ([]byte, error)
	fixed  bool // it adds a constant number of bytes
	adds   int
}

// bound returns the most bytes that n become.
func (c byteCodec) bound(n int) int {
	if c.fixed {
		return n + c.adds
	}
	return compression.Bound(n)
}

var le = binary.LittleEndian

// parseByteCodec reads a codec of version 3, or one of numcodecs by its id.
func parseByteCodec(name string, config object, itemSize int) (c byteCodec) {
	name = strings.TrimPrefix(name, "numcodecs.")
	switch name {
	case "zstd":
		c = compressor(compression.Zstd, integerOr(config, "level", 0))
	case "gzip":
		c = compressor(compression.Gzip, integerOr(config, "level", 1))
	case "zlib":
		c = compressor(compression.Zlib, integerOr(config, "level", 1))
	case "bz2":
		c = compressor(compression.Bzip2, integerOr(config, "level", 1))
	case "lz4":
		c = byteCodec{encode: encodeLZ4, decode: decodeLZ4}
	case "blosc":
		c = bloscCodec(config, itemSize)
	case "crc32c":
		table := crc32.MakeTable(crc32.Castagnoli)
		c = checksum(func(b []byte) uint32 { return crc32.Checksum(b, table) }, textOr(config, "location", "end"))
	case "crc32":
		c = checksum(crc32.ChecksumIEEE, textOr(config, "location", "start"))
	case "adler32":
		c = checksum(adler32.Checksum, textOr(config, "location", "start"))
	case "shuffle":
		size := max(integerOr(config, "elementsize", 4), 1)
		c = filter(func(dst, src []byte) { blosc.ShuffleBytes(dst, src, size) }, func(dst, src []byte) { blosc.UnshuffleBytes(dst, src, size) })
	default:
		fault.Raise(fault.Unsupported, "the codec %s is not supported", brief(name))
	}
	c.name = name
	return c
}

func compressor(c compression.Codec, level int) byteCodec {
	return byteCodec{encode: func(dst, src []byte) []byte { return c.Encode(dst, src, level) }, decode: c.Decode}
}

var errTruncated = errors.New("it is cut short")

// numcodecs puts the size before an LZ4 block.
func encodeLZ4(dst, src []byte) []byte {
	return compression.LZ4.Encode(le.AppendUint32(dst, uint32(len(src))), src, 0)
}

func decodeLZ4(dst, src []byte) (int, error) {
	if len(src) < 4 {
		return 0, errTruncated
	} else if int(le.Uint32(src)) > len(dst) {
		return 0, compression.ErrTooLarge
	}
	return compression.LZ4.Decode(dst[:le.Uint32(src)], src[4:])
}

var shuffleNames = []string{blosc.NoShuffle: "noshuffle", blosc.ByteShuffle: "shuffle", blosc.BitShuffle: "bitshuffle"}

// autoShuffle is Blosc's own choice.
func autoShuffle(itemSize int) blosc.Shuffle {
	if itemSize == 1 {
		return blosc.BitShuffle
	}
	return blosc.ByteShuffle
}

func bloscCodec(config object, itemSize int) byteCodec {
	o := blosc.Options{
		Compressor: textOr(config, "cname", "lz4"),
		Level:      integerOr(config, "clevel", 5),
		TypeSize:   integerOr(config, "typesize", itemSize),
		BlockSize:  integerOr(config, "blocksize", 0),
	}
	if name, ok := config["shuffle"].(string); ok {
		o.Shuffle = blosc.Shuffle(slices.Index(shuffleNames, name))
	} else if o.Shuffle = blosc.Shuffle(integerOr(config, "shuffle", -1)); o.Shuffle == -1 {
		o.Shuffle = autoShuffle(o.TypeSize)
	}
	if !blosc.Knows(o.Compressor) {
		fault.Raise(fault.Unsupported, "blosc has no compressor %s", brief(o.Compressor))
	} else if o.Shuffle < blosc.NoShuffle || o.Shuffle > blosc.BitShuffle {
		malformed("blosc has no shuffle %s", brief(config["shuffle"]))
	}
	return byteCodec{decode: blosc.Decode, encode: func(dst, src []byte) []byte {
		if len(src) > blosc.MaxSize {
			fault.Raise(fault.Value, "blosc cannot hold %d bytes", len(src))
		}
		return blosc.Encode(dst, src, o)
	}}
}

func checksum(sum func([]byte) uint32, location string) byteCodec {
	first := atStart(location)
	return byteCodec{fixed: true, adds: 4,
		encode: func(dst, src []byte) []byte {
			if first {
				return append(le.AppendUint32(dst, sum(src)), src...)
			}
			return le.AppendUint32(append(dst, src...), sum(src))
		},
		verify: func(src []byte) ([]byte, error) {
			if len(src) < 4 {
				return nil, errTruncated
			}
			data, stated := src[:len(src)-4], src[len(src)-4:]
			if first {
				data, stated = src[4:], src[:4]
			}
			if sum(data) != le.Uint32(stated) {
				return nil, errors.New("the checksum does not match")
			}
			return data, nil
		},
	}
}

func atStart(location string) bool {
	if location != "start" && location != "end" {
		malformed(`a location must be "start" or "end", and is %s`, brief(location))
	}
	return location == "start"
}

// filter returns a codec that keeps the number of bytes.
func filter(forward, back func(dst, src []byte)) byteCodec {
	return byteCodec{fixed: true,
		encode: func(dst, src []byte) []byte {
			dst = slices.Grow(dst, len(src))
			forward(dst[len(dst):][:len(src)], src)
			return dst[:len(dst)+len(src)]
		},
		decode: func(dst, src []byte) (int, error) {
			if len(src) > len(dst) {
				return 0, compression.ErrTooLarge
			}
			back(dst[:len(src)], src)
			return len(src), nil
		},
	}
}

// onlyRounds reports whether a codec of numcodecs drops digits on the way in, and does nothing
// on the way out. Leaving it out loses nothing.
func onlyRounds(id string, config object) bool {
	return id == "bitround" || id == "quantize" && keepsType(config)
}

func keepsType(config object) bool {
	return config["astype"] == nil || text(config, "astype") == text(config, "dtype")
}

// deltaCodec stores each number's difference from the one before.
func deltaCodec(config object) byteCodec {
	dt := parseTypeString(text(config, "dtype"))
	if !keepsType(config) || !dt.IsNumeric() || dt == dtype.Bool {
		fault.Raise(fault.Unsupported, "the filter delta is supported only for numbers that keep their dtype")
	}
	view := func(b []byte) *np.Array {
		if len(b)%dt.ItemSize() != 0 {
			malformed("the chunk is corrupt: it holds part of an element")
		}
		return (*np.Array)(core.Foreign(b, 0).View(dt, 0, []int{len(b) / dt.ItemSize()}, nil))
	}
	c := filter(func(dst, src []byte) {
		copy(dst, src)
		np.Subtract(view(src).Index(np.From(1)), view(src).Index(np.To(-1)), np.Out(view(dst).Index(np.From(1))))
	}, func(dst, src []byte) {
		np.CumSum(view(src), np.WithDType(dt.Native()), np.Out(view(dst)))
	})
	c.name = "delta"
	return c
}
