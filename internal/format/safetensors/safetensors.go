// Package safetensors reads and writes the safetensors format: the length of a JSON
// header, that header, and the tensors' little-endian elements in C order. It fails by
// panicking with a *fault.Error.
package safetensors

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/npy"
)

const (
	lengthSize    = 8
	maxHeaderSize = 100_000_000 // the format's own limit
	metadataKey   = "__metadata__"
	bfloat16      = "BF16"
)

type elementType struct {
	name string
	dt   dtype.DType
}

// elementTypes has bfloat16 last, as the integer that holds its bits.
var elementTypes = []elementType{
	{"BOOL", dtype.Bool}, {"U8", dtype.Uint8}, {"I8", dtype.Int8}, {"U16", dtype.Uint16}, {"I16", dtype.Int16},
	{"U32", dtype.Uint32}, {"I32", dtype.Int32}, {"U64", dtype.Uint64}, {"I64", dtype.Int64},
	{"F16", dtype.Float16}, {"F32", dtype.Float32}, {"F64", dtype.Float64}, {"C64", dtype.Complex64},
	{bfloat16, dtype.Uint16},
}

type tensor struct {
	DType   string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// A Reader knows a file's tensors, and has read none of them.
type Reader struct {
	Metadata map[string]string

	data    *io.SectionReader
	tensors map[string]tensor
}

// NewReader reads the header of a file.
func NewReader(env *core.Env, r io.ReaderAt, size int) *Reader {
	var length uint64
	err := binary.Read(io.NewSectionReader(r, 0, int64(size)), binary.LittleEndian, &length)
	if err != nil || length > uint64(min(size-lengthSize, maxHeaderSize)) {
		fault.Raise(fault.Format, "not a safetensors file, or a truncated one: it has %d bytes and claims a header of %d", size, length)
	}
	text := core.Make[byte](env, int(length))
	fault.Must(io.ReadFull(io.NewSectionReader(r, lengthSize, int64(length)), text))
	start := lengthSize + len(text)
	s := &Reader{data: io.NewSectionReader(r, int64(start), int64(size-start)), tensors: map[string]tensor{}}
	var entries map[string]json.RawMessage
	decode(text, &entries)
	for name, entry := range entries {
		if name == metadataKey {
			decode(entry, &s.Metadata)
			continue
		}
		var t tensor
		decode(entry, &t)
		s.tensors[name] = t
	}
	return s
}

func decode(text []byte, into any) {
	if err := json.Unmarshal(text, into); err != nil {
		fault.Raise(fault.Format, "the safetensors header is malformed: %w", err)
	}
}

// Names returns the tensors' names, sorted.
func (s *Reader) Names() []string { return slices.Sorted(maps.Keys(s.tensors)) }

// Has reports whether there is a tensor of that name.
func (s *Reader) Has(name string) bool {
	_, ok := s.tensors[name]
	return ok
}

// Load reads a tensor that exists.
func (s *Reader) Load(env *core.Env, name string) *core.Array {
	t := s.tensors[name]
	i := slices.IndexFunc(elementTypes, func(e elementType) bool { return e.name == t.DType })
	if i < 0 {
		fault.Raise(fault.Unsupported, "no dtype stands for its element type %.20q", t.DType)
	}
	h, start, end := npy.Header{DType: elementTypes[i].dt, Shape: t.Shape}, t.Offsets[0], t.Offsets[1]
	if start < 0 || end < start || end-start != h.Bytes() {
		fault.Raise(fault.Format, "its offsets %v do not span the %d bytes of shape %s", t.Offsets, h.Bytes(), layout.Format(t.Shape))
	}
	h.CheckFits(max(int(s.data.Size())-start, 0))
	a := h.ReadAt(env, s.data, start)
	if t.DType != bfloat16 {
		return a
	}
	wide := core.Uninitialised(env, dtype.Float32, t.Shape, nil)
	bits := core.Elements[uint32](wide)
	for i, high := range core.Elements[uint16](a) {
		bits[i] = uint32(high) << 16
	}
	return wide
}

// Write writes the arrays under their names, with any metadata. The widest elements
// go first, so that all are aligned.
func Write(env *core.Env, w io.Writer, arrays map[string]*core.Array, metadata map[string]string) {
	names := slices.SortedFunc(maps.Keys(arrays), func(a, b string) int {
		return cmp.Or(arrays[b].DType().ItemSize()-arrays[a].DType().ItemSize(), cmp.Compare(a, b))
	})
	entries, offset := map[string]any{}, 0
	if len(metadata) > 0 {
		entries[metadataKey] = metadata
	}
	for _, name := range names {
		t := describe(name, arrays[name], offset)
		entries[name], offset = t, t.Offsets[1]
	}
	header := string(fault.Must(json.Marshal(entries)))
	header += strings.Repeat(" ", -len(header)&(lengthSize-1))
	fault.Must(w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)))
	for _, name := range names {
		npy.WriteElements(env, w, arrays[name], arrays[name].DType().Native())
	}
}

func describe(name string, a *core.Array, offset int) tensor {
	if name == metadataKey || !utf8.ValidString(name) {
		fault.Raise(fault.Value, "%q cannot name a tensor", name)
	}
	i := slices.IndexFunc(elementTypes, func(e elementType) bool { return e.dt == a.DType().Native() })
	if i < 0 {
		fault.Raise(fault.Type, "safetensors cannot hold %q, whose dtype is %s", name, a.DType())
	}
	return tensor{elementTypes[i].name, append([]int{}, a.Shape()...), [2]int{offset, offset + a.Size()*a.DType().ItemSize()}}
}
