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

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/npy"
)

const lengthSize = 8

// A Reader knows a file's tensors, and has read none of them.
type Reader struct {
	header
	data *io.SectionReader

	KeepStored bool        // a small float that has a dtype loads as that
	Mapped     *core.Array // if not nil, the bytes of the whole file, of which tensors are then views
}

// NewReader reads and checks the header of a file.
func NewReader(env *core.Env, r io.ReaderAt, size int) *Reader {
	var length uint64
	err := binary.Read(io.NewSectionReader(r, 0, int64(size)), binary.LittleEndian, &length)
	if err != nil || length > uint64(min(size-lengthSize, maxHeaderSize)) {
		fault.Raise(fault.Format, "not a safetensors file, or a truncated one: it has %d bytes and claims a header of %d", size, length)
	}
	text := core.Make[byte](env, int(length))
	fault.Must(io.ReadFull(io.NewSectionReader(r, lengthSize, int64(length)), text))
	start := lengthSize + len(text)
	s := &Reader{header: parseHeader(text), data: io.NewSectionReader(r, int64(start), int64(size-start))}
	s.checkOffsets(size - start)
	return s
}

// Names returns the tensors' names, sorted.
func (s *Reader) Names() []string { return slices.Sorted(maps.Keys(s.tensors)) }

// Has reports whether there is a tensor of that name.
func (s *Reader) Has(name string) bool {
	_, ok := s.tensors[name]
	return ok
}

// Load reads a tensor that exists. By default, floats that NumPy has no dtype for become float32.
func (s *Reader) Load(env *core.Env, name string) *core.Array {
	t := s.tensors[name]
	switch e := elementNamed(t.DType); {
	case !e.dt.IsZero() && s.Mapped != nil:
		_, start, _ := s.data.Outer()
		return s.Mapped.CheckedView(e.dt, int(start)+t.Offsets[0], t.Shape, nil)
	case !e.dt.IsZero() && (s.KeepStored || e.widen == nil):
		return npy.Header{DType: e.dt, Shape: t.Shape}.ReadAt(env, s.data, t.Offsets[0])
	case e.widen != nil:
		return e.readWidened(env, io.NewSectionReader(s.data, int64(t.Offsets[0]), int64(t.bytes())), t.Shape)
	}
	panic(fault.New(fault.Unsupported, "no dtype stands for its element type %.20q", t.DType))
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
