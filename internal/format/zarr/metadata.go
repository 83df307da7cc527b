package zarr

import (
	"io/fs"
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
)

// dimensionsAttribute is where xarray keeps the names of the axes in version 2.
const dimensionsAttribute = "_ARRAY_DIMENSIONS"

var arrayMembersV3 = []string{
	"zarr_format", "node_type", "attributes", "shape", "data_type", "chunk_grid", "chunk_key_encoding",
	"fill_value", "codecs", "storage_transformers", "dimension_names",
}

// Array returns the array that n is.
func (n *Node) Array() *Array {
	if n.IsGroup() {
		fault.Raise(fault.Value, "%s is a group, and not an array: %w", n.Store.String(), fs.ErrInvalid)
	}
	defer files.Blame(Join(n.Store.String(), n.key()))
	doc := n.document()
	a := &Array{Node: n, Shape: naturals(doc["shape"], "shape"), hasFill: doc["fill_value"] != nil}
	layout.CheckAxes(len(a.Shape))
	if n.Format == 3 {
		a.parseV3(doc)
	} else {
		a.parseV2(doc)
	}
	if a.separator != "/" && a.separator != "." {
		malformed(`the separator of chunk keys must be "/" or ".", and is %s`, brief(a.separator))
	}
	if a.Chunks = a.Shards; a.IsSharded() {
		a.Chunks = make([]int, len(a.Shape))
		for i, axis := range a.pipeline.order {
			a.Chunks[axis] = a.pipeline.shard.chunk[i]
		}
	}
	return a
}

func (a *Array) parseV3(doc object) {
	checkMembers(doc, arrayMembersV3)
	if doc["storage_transformers"] != nil && len(list(doc, "storage_transformers")) > 0 {
		fault.Raise(fault.Unsupported, "storage transformers are not supported")
	}
	grid, config := extension(doc["chunk_grid"], "chunk_grid")
	if grid != "regular" {
		fault.Raise(fault.Unsupported, "the chunk grid %s is not supported", brief(grid))
	}
	a.setGrid(naturals(config["chunk_shape"], "chunk_shape"))
	switch encoding, config := extension(doc["chunk_key_encoding"], "chunk_key_encoding"); encoding {
	case "default":
		a.prefix, a.separator = "c", textOr(config, "separator", "/")
	case "v2":
		a.separator = textOr(config, "separator", ".")
	default:
		fault.Raise(fault.Unsupported, "the chunk key encoding %s is not supported", brief(encoding))
	}
	a.setType(parseTypeV3(doc["data_type"]), doc["fill_value"])
	a.pipeline = parsePipelineV3(list(doc, "codecs"), a.Shards, a.Fill, 0)
	if doc["dimension_names"] != nil {
		if a.DimensionNames = a.names(doc["dimension_names"]); a.DimensionNames == nil {
			malformed("dimension_names must have a name for each of %d axes, and is %s", len(a.Shape), brief(doc["dimension_names"]))
		}
	}
}

func (a *Array) parseV2(doc object) {
	a.setGrid(naturals(doc["chunks"], "chunks"))
	a.separator = textOr(doc, "dimension_separator", ".")
	stored := dtype.String
	if !isStringsV2(doc) {
		stored = parseTypeV2(doc["dtype"])
	}
	a.setType(stored, doc["fill_value"])
	a.pipeline = parsePipelineV2(doc, a.Shards, stored, a.Fill)
	a.DimensionNames = a.names(member(doc, "attributes")[dimensionsAttribute])
}

// isStringsV2 reports whether an array is one of objects that its first filter takes for strings.
func isStringsV2(doc object) bool {
	filters, _ := doc["filters"].([]any)
	if dt, _ := doc["dtype"].(string); dt != "|O" || len(filters) == 0 {
		return false
	}
	first, _ := filters[0].(object)
	id, _ := first["id"].(string)
	return id == stringCodec
}

// checkMembers refuses an extension that does not say that it may be ignored.
func checkMembers(doc object, known []string) {
	for key, v := range doc {
		if o, _ := v.(object); !slices.Contains(known, key) && o["must_understand"] != false {
			fault.Raise(fault.Unsupported, "the member %s is not supported", brief(key))
		}
	}
}

func (a *Array) setGrid(chunk []int) {
	if len(chunk) != len(a.Shape) {
		malformed("chunks of shape %s do not have the axes of an array of shape %s", layout.Format(chunk), layout.Format(a.Shape))
	}
	for axis, n := range chunk {
		if n == 0 && a.Shape[axis] > 0 {
			malformed("chunks of shape %s are empty", layout.Format(chunk))
		}
		chunk[axis] = max(n, 1)
	}
	a.Shards = chunk
}

func (a *Array) setType(stored dtype.DType, fill any) {
	if size := stored.ItemSize(); size == 0 || size > maxItemSize {
		fault.Raise(fault.Unsupported, "elements of %d bytes are not supported", size)
	}
	if exceeds(a.Shape, stored.ItemSize(), math.MaxInt/2) {
		fault.Raise(fault.Memory, "an array of shape %s and dtype %s is larger than the limit of 4 EiB", layout.Format(a.Shape), stored)
	}
	a.DType, a.Fill = stored.Native(), parseFill(stored, fill)
}

// names returns a name for each axis, where null is "", or nil if v is not that.
func (a *Array) names(v any) []string {
	items, ok := v.([]any)
	if !ok || len(items) != len(a.Shape) {
		return nil
	}
	names := make([]string, len(items))
	for i, item := range items {
		if names[i], ok = item.(string); !ok && item != nil {
			return nil
		}
	}
	return names
}
