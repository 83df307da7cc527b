package pyio

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var zlibError = &value.Type{Name: "error", Module: "zlib", Bases: []*value.Type{value.AnyException}}

// The argument wbits is the logarithm of the window, negated for a bare stream, or with one of these added.
const (
	fullWindow   = 15
	gzipHeader   = 16
	eitherHeader = 32
)

// Zlib returns the members of the module zlib.
func Zlib() value.Members {
	return bind.With(value.Members{
		zlibError.Name: zlibError, "MAX_WBITS": fullWindow, "Z_NO_COMPRESSION": flate.NoCompression, "Z_BEST_SPEED": flate.BestSpeed,
		"Z_BEST_COMPRESSION": flate.BestCompression, "Z_DEFAULT_COMPRESSION": flate.DefaultCompression,
	},
		value.Def("compress(data, /, level=-1, wbits=15)", deflate),
		value.Def("decompress(data, /, wbits=15, bufsize=16384)", inflate),
		checksum("crc32", 0, func(sum uint32, part []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, part) }),
		checksum("adler32", 1, adler),
	)
}

func deflate(r *value.Run, a []any) any {
	data, level, packed := value.BytesLike(r, a[0]), bind.IntOr(a[1], flate.DefaultCompression), inMemory(r, nil)
	r.Reserve(compressorSize, 1)
	var w io.WriteCloser
	var err error
	switch bits := bind.IntOr(a[2], fullWindow); bits {
	case fullWindow:
		w, err = zlib.NewWriterLevel(packed, level)
	case -fullWindow:
		w, err = flate.NewWriter(packed, level)
	case fullWindow + gzipHeader:
		w, err = gzip.NewWriterLevel(packed, level)
	default:
		value.Raise(zlibError, "wbits must be 15, -15 or 31, not %d: numjit compresses only with the full window", bits)
	}
	if err != nil || level < flate.DefaultCompression || level > flate.BestCompression {
		value.Raise(zlibError, "Bad compression level")
	}
	for part := range slices.Chunk(data, bufferSize) {
		r.Poll()
		_, err = w.Write(part)
		check(r, err)
	}
	check(r, w.Close())
	return value.Bytes(packed.device.(*memory).data)
}

func inflate(r *value.Run, a []any) any {
	data, bits := value.BytesLike(r, a[0]), bind.IntOr(a[1], fullWindow)
	if bits < -fullWindow || bits > eitherHeader+fullWindow {
		value.Raise(zlibError, "wbits must be from -15 to 47, not %d", bits)
	}
	var source io.ReadCloser
	var err error
	switch in := bytes.NewReader(data); {
	case bits < 0:
		source = flate.NewReader(in)
	case bits < gzipHeader || bits >= eitherHeader && !bytes.HasPrefix(data, gzipMagic):
		source, err = zlib.NewReader(in)
	default:
		var member *gzip.Reader
		if member, err = gzip.NewReader(in); err == nil {
			member.Multistream(false)
		}
		source = member
	}
	refuse := func(err error) {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			value.Raise(zlibError, "Error -5 while decompressing data: incomplete or truncated stream")
		} else if err != nil {
			value.Raise(zlibError, "Error -3 while decompressing data: %v", err)
		}
	}
	refuse(err)
	unpacked, part := inMemory(r, nil), make([]byte, bufferSize)
	for {
		r.Poll()
		n, err := source.Read(part)
		if unpacked.send(part[:n]); errors.Is(err, io.EOF) {
			return value.Bytes(unpacked.device.(*memory).data)
		}
		refuse(err)
	}
}

func checksum(name string, start int, update func(sum uint32, part []byte) uint32) *value.Builtin {
	return value.Def(name+"(data, value=None, /)", func(r *value.Run, a []any) any {
		sum := uint32(bind.IntOr(a[1], start))
		for part := range slices.Chunk(value.BytesLike(r, a[0]), 1<<20) {
			r.Poll()
			sum = update(sum, part)
		}
		return int(sum)
	})
}

// adler goes on from a sum, which hash/adler32 cannot. A part of 1 MiB does not overflow.
func adler(sum uint32, part []byte) uint32 {
	const modulus = 65521
	low, high := uint64(sum&0xffff), uint64(sum>>16)
	for _, c := range part {
		low += uint64(c)
		high += low
	}
	return uint32(high%modulus<<16 | low%modulus)
}
