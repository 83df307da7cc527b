package zarr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/blosc"
	"github.com/numjit/numjit/np"
)

// A Spec describes a new array. Only DType and Shape are needed.
type Spec struct {
	DType          dtype.DType
	Shape          []int
	Chunks         []int // -1 is the whole of an axis
	Shards         []int
	Fill           any // anything that np.NewArray makes one element of
	Attrs          map[string]any
	DimensionNames []string
	Format         int // 2 or 3, the default
	Compressor     Compressor
	Shuffle        string // for Blosc: "noshuffle", "shuffle" or "bitshuffle"
	Checksum       bool   // end each chunk with its CRC-32C
	Fortran        bool   // store each chunk with its first axis varying fastest
}

// A Compressor is "zstd", "gzip", "zlib", "none", or "blosc:" and one of Blosc's, with a level.
// The zero Compressor is the fastest zstd.
type Compressor struct {
	Name  string
	Level int
}

// The keywords of a new array.
const (
	ChunksKey         = "chunks"
	ShardsKey         = "shards"
	FillKey           = "fill_value"
	AttrsKey          = "attributes"
	DimensionNamesKey = "dimension_names"
	FormatKey         = "zarr_format"
	CompressorKey     = "compressor"
	ShuffleKey        = "shuffle"
	ChecksumKey       = "checksum"
	OverwriteKey      = "overwrite"
)

// SpecKeys are the keywords that SpecOf reads.
var SpecKeys = []string{ChunksKey, ShardsKey, FillKey, AttrsKey, DimensionNamesKey, FormatKey, CompressorKey, ShuffleKey, ChecksumKey, "order"}

// SpecOf returns the array that the keywords of a call describe.
func SpecOf(c *core.Call, dt dtype.DType, shape []int) Spec {
	s := Spec{
		DType: dt, Shape: shape, Chunks: c.Ints(ChunksKey), Shards: c.Ints(ShardsKey), Fill: c.Any(FillKey),
		Format: c.Int(FormatKey, 0), Shuffle: c.String(ShuffleKey, ""), Checksum: c.Bool(ChecksumKey, false),
		Fortran: c.OrderLetter('C') == 'F',
	}
	s.Attrs, _ = toJSON(c.Any(AttrsKey)).(object) // a copy, as a plan may run much later
	s.DimensionNames, _ = c.Any(DimensionNamesKey).([]string)
	s.Compressor, _ = c.Any(CompressorKey).(Compressor)
	return s
}

// New returns an array that is not yet committed. Its chunks can be written and read already.
func New(store Store, s Spec) *Array {
	if s.DType.IsZero() || s.DType.IsSubarray() || s.DType.ItemSize() == 0 || s.DType.HasObject() && s.DType != dtype.String {
		fault.Raise(fault.Type, "a stored array cannot have the dtype %s", s.DType)
	}
	if slices.ContainsFunc(s.Shape, func(n int) bool { return n < 0 }) {
		fault.Raise(fault.Value, "negative dimensions are not allowed")
	}
	if s.DimensionNames != nil && len(s.DimensionNames) != len(s.Shape) {
		fault.Raise(fault.Shape, "there are %d dimension names for %d axes", len(s.DimensionNames), len(s.Shape))
	}
	s.DType = s.DType.Native()
	s.chooseGrid()
	var doc object
	switch s.Format = cmp.Or(s.Format, 3); s.Format {
	case 2:
		doc = s.documentV2()
	case 3:
		doc = s.documentV3()
	default:
		fault.Raise(fault.Value, "the format must be 2 or 3, and is %d", s.Format)
	}
	return newNode(store, toJSON(doc).(object)).Array()
}

// defaultChunkBytes is large enough that a request costs little beside its bytes.
const defaultChunkBytes = 4 << 20

func (s *Spec) chooseGrid() {
	s.Chunks, s.Shards = s.block("chunks", s.Chunks), s.block("shards", s.Shards)
	if s.Chunks == nil {
		s.Chunks = s.block("chunks", slices.Repeat([]int{-1}, len(s.Shape)))
		copy(s.Chunks, s.Shards)
		for exceeds(s.Chunks, s.DType.ItemSize(), defaultChunkBytes) {
			longest := -1
			for axis, n := range s.Chunks {
				if n > 1 && (s.Shards == nil || n%2 == 0) && (longest < 0 || n > s.Chunks[longest]) {
					longest = axis
				}
			}
			if longest < 0 {
				break
			}
			s.Chunks[longest] = arith.CeilDiv(s.Chunks[longest], 2)
		}
	}
	for axis, n := range s.Shards {
		if n == s.Shape[axis] {
			s.Shards[axis] = arith.RoundUp(n, s.Chunks[axis])
		} else if n%s.Chunks[axis] != 0 {
			fault.Raise(fault.Shape, "chunks of shape %s do not divide shards of shape %s", layout.Format(s.Chunks), layout.Format(s.Shards))
		}
	}
}

// block checks the shape of chunks or shards, and returns a copy with each -1 spelt out.
func (s *Spec) block(name string, shape []int) []int {
	if shape == nil {
		return nil
	}
	if len(shape) != len(s.Shape) || slices.ContainsFunc(shape, func(n int) bool { return n == 0 || n < -1 }) {
		fault.Raise(fault.Shape, "%s must have a positive length, or -1, for each of %d axes, and are %s", name, len(s.Shape), layout.Format(shape))
	}
	shape = slices.Clone(shape)
	for axis, n := range shape {
		if n == -1 {
			shape[axis] = max(s.Shape[axis], 1)
		}
	}
	return shape
}

// fill returns the fill_value for elements that are stored as dt.
func (s *Spec) fill(dt dtype.DType) any {
	fill := core.Zeros(nil, dt, nil, nil)
	if a, ok := s.Fill.(*core.Array); ok {
		if a != nil {
			assign(nil, fill, a)
		}
	} else if s.Fill != nil {
		(*np.Array)(fill).FillInPlace(s.Fill)
	}
	if dt == dtype.String {
		return fill.Texts()[0]
	}
	return formatFill(dt, fill.Data(), s.Format)
}

func (s *Spec) documentV3() object {
	var codecs []any
	if s.Fortran && len(s.Shape) > 1 {
		codecs = append(codecs, named("transpose", object{"order": layout.Fortran(len(s.Shape))}))
	}
	littleEndian := named("bytes", object{"endian": "little"})
	if s.DType == dtype.String {
		codecs = append(codecs, named(stringCodec, object{}))
	} else {
		codecs = append(codecs, littleEndian)
	}
	if name, config := s.compressor(); name == "zlib" {
		codecs = append(codecs, named("numcodecs.zlib", config))
	} else if name != "none" {
		codecs = append(codecs, named(name, config))
	}
	if s.Checksum {
		codecs = append(codecs, named("crc32c", nil))
	}
	grid := s.Chunks
	if s.Shards != nil {
		grid, codecs = s.Shards, []any{named("sharding_indexed", object{
			"chunk_shape": s.Chunks, "codecs": codecs, "index_location": "end",
			"index_codecs": []any{littleEndian, named("crc32c", nil)},
		})}
	}
	doc := object{
		"zarr_format": 3, "node_type": "array", "shape": s.Shape, "data_type": formatTypeV3(s.DType),
		"chunk_grid":         named("regular", object{"chunk_shape": grid}),
		"chunk_key_encoding": named("default", object{"separator": "/"}),
		"fill_value":         s.fill(s.DType), "codecs": codecs, "attributes": s.Attrs,
	}
	if s.DimensionNames != nil {
		names := make([]any, len(s.Shape))
		for i, name := range s.DimensionNames {
			if name != "" {
				names[i] = name
			}
		}
		doc["dimension_names"] = names
	}
	return doc
}

func (s *Spec) documentV2() object {
	if s.Shards != nil || s.Checksum {
		fault.Raise(fault.Value, "shards and checksums need version 3")
	}
	doc := object{
		"zarr_format": 2, "shape": s.Shape, "chunks": s.Chunks, "dtype": formatTypeV2(s.DType), "order": "C",
		"fill_value": nil, "compressor": nil, "filters": nil, "dimension_separator": ".", "attributes": s.Attrs,
	}
	stored := dtype.String
	if s.DType == dtype.String {
		doc["filters"] = []any{object{"id": stringCodec}}
	} else {
		stored = parseTypeV2(toJSON(doc["dtype"]))
	}
	if s.Fill != nil { // xarray takes the fill value of version 2 for a missing value, so there is no default
		doc["fill_value"] = s.fill(stored)
	}
	if s.Fortran {
		doc["order"] = "F"
	}
	if name, config := s.compressor(); name != "none" {
		doc["compressor"] = with(config, "id", name)
	}
	if s.DimensionNames != nil {
		doc["attributes"] = with(s.Attrs, dimensionsAttribute, s.DimensionNames)
	}
	return doc
}

// compressor returns the name of the codec, or "none", and its configuration.
func (s *Spec) compressor() (name string, config object) {
	c := cmp.Or(s.Compressor, Compressor{"zstd", 1})
	checkLevel := func(lowest, highest int) {
		if c.Level < lowest || c.Level > highest {
			fault.Raise(fault.Value, "the level of %s must be from %d to %d, and is %d", c.Name, lowest, highest, c.Level)
		}
	}
	name, inner, _ := strings.Cut(c.Name, ":")
	if s.Shuffle != "" && name != "blosc" {
		fault.Raise(fault.Value, "only blosc has a shuffle, and the compressor is %s", c.Name)
	}
	switch inner = cmp.Or(inner, "lz4"); {
	case c.Name == "none":
		return name, nil
	case c.Name == "zstd":
		checkLevel(-1<<17, 22)
		if config = (object{"level": c.Level}); s.Format == 3 {
			config["checksum"] = true
		}
		return name, config
	case c.Name == "gzip" || c.Name == "zlib":
		checkLevel(0, 9)
		return name, object{"level": c.Level}
	case name != "blosc" || !blosc.Knows(inner):
		fault.Raise(fault.Value, "the compressor must be zstd, gzip, zlib, none, or blosc: and one of lz4, lz4hc, zstd, zlib, blosclz and snappy, and is %q", c.Name)
	}
	checkLevel(0, 9)
	shuffle := cmp.Or(s.Shuffle, shuffleNames[autoShuffle(s.DType.ItemSize())])
	if !slices.Contains(shuffleNames, shuffle) {
		fault.Raise(fault.Value, "the shuffle must be one of %s, and is %q", strings.Join(shuffleNames, ", "), shuffle)
	}
	config = object{"cname": inner, "clevel": c.Level, "blocksize": 0, "shuffle": slices.Index(shuffleNames, shuffle)}
	if s.Format == 3 {
		config["shuffle"], config["typesize"] = shuffle, s.DType.ItemSize()
	}
	return name, config
}
