package zarr

import (
	"github.com/numjit/numjit/internal/engine/npcall"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// WithChunks sets the shape of the chunks, where -1 is the whole of an axis. By default they
// have up to 4 MiB.
func WithChunks(shape ...int) np.Option { return npcall.Keyword(format.ChunksKey, shape) }

// WithShards stores chunks together in shards of a shape, which is a multiple of theirs. A
// chunk is still read alone, but a whole shard is written to change it.
func WithShards(shape ...int) np.Option { return npcall.Keyword(format.ShardsKey, shape) }

// WithFillValue sets the value of the elements that have not been written, zero by default.
func WithFillValue(value any) np.Option { return npcall.Keyword(format.FillKey, value) }

// WithAttrs sets the attributes, which are stored as JSON.
func WithAttrs(attrs map[string]any) np.Option { return npcall.Keyword(format.AttrsKey, attrs) }

// WithDimensionNames names the axes, as xarray needs.
func WithDimensionNames(names ...string) np.Option {
	return npcall.Keyword(format.DimensionNamesKey, append([]string{}, names...))
}

// WithFormat sets the version of Zarr: 2, or by default 3.
func WithFormat(version int) np.Option { return npcall.Keyword(format.FormatKey, version) }

// WithCompressor sets the compressor and its level, by default "zstd" and 1. The others are
// "gzip", "zlib", "none", and "blosc:" with "lz4", "lz4hc", "zstd", "zlib", "blosclz" or "snappy".
func WithCompressor(name string, level int) np.Option {
	return npcall.Keyword(format.CompressorKey, format.Compressor{Name: name, Level: level})
}

// WithShuffle sets how Blosc rearranges a chunk: "noshuffle", "shuffle" or "bitshuffle".
// The default is "shuffle", or "bitshuffle" for elements of one byte.
func WithShuffle(shuffle string) np.Option { return npcall.Keyword(format.ShuffleKey, shuffle) }

// WithChecksum ends each chunk with a CRC-32C, which every read checks.
func WithChecksum() np.Option { return npcall.Keyword(format.ChecksumKey, true) }

// WithOverwrite deletes the array or the group that is in the way. A store that holds
// something else is still refused.
func WithOverwrite() np.Option { return npcall.Keyword(format.OverwriteKey, true) }
