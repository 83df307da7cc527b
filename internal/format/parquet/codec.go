package parquet

import (
	"bytes"
	"io"
	"sync"

	"github.com/dsnet/compress/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/columnar"
)

// Codecs are the names of those that can be written, the default first.
var Codecs = []string{"snappy", "none", "zstd", "gzip", "lz4"}

var codecs = map[string]format.CompressionCodec{
	"snappy": format.Snappy, "none": format.Uncompressed, "zstd": format.Zstd, "gzip": format.Gzip, "lz4": format.Lz4Raw,
}

var (
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder { return fault.Must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))) })
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder { return fault.Must(zstd.NewWriter(nil)) })
)

// decompress returns exactly size bytes, and never makes more.
func decompress(env *core.Env, codec format.CompressionCodec, packed []byte, size int) []byte {
	if codec == format.Uncompressed || size == 0 {
		return packed[:len(packed):len(packed)][:size]
	}
	if size < 0 {
		panic("a page has a negative size")
	}
	var n int
	var err error
	page := core.Make[byte](env, size)
	switch codec {
	case format.Snappy:
		if n, err = snappy.DecodedLen(packed); n == size {
			_, err = snappy.Decode(page, packed)
		}
	case format.Zstd:
		page, err = zstdDecoder().DecodeAll(packed, page[:0])
		n = len(page)
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(packed, page)
	case format.Brotli:
		var r *brotli.Reader
		if r, err = brotli.NewReader(bytes.NewReader(packed), nil); err == nil {
			n, err = io.ReadFull(r, page)
		}
	case format.Gzip:
		var r *gzip.Reader
		if r, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			n, err = io.ReadFull(r, page)
		}
	default:
		fault.Raise(fault.Unsupported, "its compression, %v, cannot be read", codec)
	}
	if columnar.Check(err); n != size {
		panic("a page has another size than its header says")
	}
	return page
}

func compress(codec format.CompressionCodec, page []byte) []byte {
	switch codec {
	case format.Snappy:
		return snappy.Encode(nil, page)
	case format.Zstd:
		return zstdEncoder().EncodeAll(page, nil)
	case format.Lz4Raw:
		packed := make([]byte, lz4.CompressBlockBound(len(page)))
		return packed[:fault.Must(lz4.CompressBlock(page, packed, nil))]
	case format.Gzip:
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		fault.Must(w.Write(page))
		fault.Check(w.Close())
		return packed.Bytes()
	}
	return page
}
