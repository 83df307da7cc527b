// Package compression gives the usual compressors one form, from a buffer to a buffer. A
// decoder never writes or allocates past the buffer that it is given, whatever its input
// claims, and the coders' own state is pooled.
package compression

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"slices"
	"sync"

	bzip2writer "github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// ErrTooLarge is the error of data that decodes to more than its buffer holds.
var ErrTooLarge = errors.New("it decodes to more bytes than it should")

// A Codec is one compressor. Any number of goroutines may use it.
type Codec struct {
	// Encode appends to dst. Levels are those of the format's own library, and are clipped.
	Encode func(dst, src []byte, level int) []byte
	// Decode fills the start of dst, and returns how much.
	Decode func(dst, src []byte) (int, error)
}

// The compressors. LZ4 and Snappy are bare blocks.
var (
	Zstd   = Codec{encodeZstd, decodeZstd}
	Gzip   = Codec{deflater(gzip.NewWriterLevel), decodeGzip}
	Zlib   = Codec{deflater(zlib.NewWriterLevel), decodeZlib}
	Bzip2  = Codec{encodeBzip2, decodeBzip2}
	LZ4    = Codec{encodeLZ4, decodeLZ4}
	Snappy = Codec{encodeSnappy, decodeSnappy}
)

// Bound returns a size that holds n bytes once encoded, however random they are.
func Bound(n int) int { return n + n/64 + 1024 }

// The most memory that a coder keeps for itself, at the usual levels.
const (
	EncoderMemory = 4 << 20
	DecoderMemory = 512 << 10
)

// A larger window finds next to nothing more in arrays, and each encoder holds one.
const zstdWindow = 1 << 20

var zstdEncoders [zstd.SpeedBestCompression + 1]sync.Pool

func encodeZstd(dst, src []byte, level int) []byte {
	speed := zstd.EncoderLevelFromZstd(level)
	if level == 0 {
		speed = zstd.SpeedDefault
	}
	e, _ := zstdEncoders[speed].Get().(*zstd.Encoder)
	if e == nil {
		e = must(zstd.NewWriter(nil, zstd.WithEncoderLevel(speed), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(zstdWindow), zstd.WithZeroFrames(true)))
	}
	defer zstdEncoders[speed].Put(e)
	return e.EncodeAll(src, dst)
}

var zstdDecoders = sync.Pool{New: func() any {
	return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true),
		zstd.WithDecoderMaxWindow(1<<31)))
}}

func decodeZstd(dst, src []byte) (int, error) {
	d := zstdDecoders.Get().(*zstd.Decoder)
	defer zstdDecoders.Put(d)
	out, err := d.DecodeAll(src, dst[:0:len(dst)])
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded) || len(out) > len(dst):
		return 0, ErrTooLarge
	case err == nil && len(out) > 0 && &out[0] != &dst[0]:
		copy(dst, out)
	}
	return len(out), err
}

type resettable interface {
	io.WriteCloser
	Reset(io.Writer)
}

func deflater[W resettable](create func(io.Writer, int) (W, error)) func(dst, src []byte, level int) []byte {
	var pools [10]sync.Pool
	return func(dst, src []byte, level int) []byte {
		if level < 0 {
			level = 6
		}
		level = min(level, 9)
		w, ok := pools[level].Get().(W)
		if !ok {
			w = must(create(nil, level))
		}
		defer pools[level].Put(w)
		out := bytes.NewBuffer(dst)
		w.Reset(out)
		writeAll(w, src)
		return out.Bytes()
	}
}

// writeAll is for compressors that write to memory, which cannot fail.
func writeAll(w io.WriteCloser, src []byte) {
	must(w.Write(src))
	must(0, w.Close())
}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func decodeGzip(dst, src []byte) (int, error) {
	r := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(r)
	if err := r.Reset(bytes.NewReader(src)); err != nil {
		return 0, err
	}
	return ReadAll(dst, r)
}

var zlibReaders sync.Pool

func decodeZlib(dst, src []byte) (n int, err error) {
	r, _ := zlibReaders.Get().(io.Reader)
	if r == nil {
		r, err = zlib.NewReader(bytes.NewReader(src))
	} else {
		err = r.(zlib.Resetter).Reset(bytes.NewReader(src), nil)
	}
	if err != nil {
		return 0, err
	}
	defer zlibReaders.Put(r)
	return ReadAll(dst, r)
}

func encodeBzip2(dst, src []byte, level int) []byte {
	out := bytes.NewBuffer(dst)
	writeAll(must(bzip2writer.NewWriter(out, &bzip2writer.WriterConfig{Level: max(1, min(level, 9))})), src)
	return out.Bytes()
}

func decodeBzip2(dst, src []byte) (int, error) {
	return ReadAll(dst, bzip2.NewReader(bytes.NewReader(src)))
}

// ReadAll reads r to its end into dst, or else fills dst and returns ErrTooLarge.
func ReadAll(dst []byte, r io.Reader) (n int, err error) {
	for n < len(dst) && err == nil {
		var m int
		m, err = r.Read(dst[n:])
		n += m
	}
	if err == nil {
		if _, err = io.ReadFull(r, make([]byte, 1)); err == nil {
			return n, ErrTooLarge
		}
	}
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a connection that broke
		err = nil
	}
	return n, err
}

// encodeLZ4 searches harder at levels above 0.
func encodeLZ4(dst, src []byte, level int) []byte {
	dst = slices.Grow(dst, lz4.CompressBlockBound(len(src)))
	room := dst[len(dst):cap(dst)]
	if level > 0 {
		return dst[:len(dst)+must(lz4.CompressBlockHC(src, room, lz4.CompressionLevel(1<<min(level, 9)), nil, nil))]
	}
	return dst[:len(dst)+must(lz4.CompressBlock(src, room, nil))]
}

var errLZ4 = errors.New("an LZ4 block is corrupt")

func decodeLZ4(dst, src []byte) (int, error) {
	n, err := lz4.UncompressBlock(src, dst[:len(dst):len(dst)])
	if err != nil {
		return 0, errLZ4
	}
	return n, nil
}

func encodeSnappy(dst, src []byte, _ int) []byte {
	dst = slices.Grow(dst, s2.MaxEncodedLen(len(src)))
	return append(dst, s2.EncodeSnappy(dst[len(dst):cap(dst)], src)...)
}

func decodeSnappy(dst, src []byte) (int, error) {
	if n, err := s2.DecodedLen(src); err != nil {
		return 0, err
	} else if n > len(dst) {
		return 0, ErrTooLarge
	}
	out, err := s2.Decode(dst, src)
	return len(out), err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
