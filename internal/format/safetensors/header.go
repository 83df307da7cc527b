package safetensors

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

const (
	maxHeaderSize = 100_000_000 // the format's own limit
	metadataKey   = "__metadata__"
)

// A header is the JSON at the start of a file.
type header struct {
	Metadata map[string]string
	tensors  map[string]tensor
}

type tensor struct {
	DType   string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func (t tensor) bytes() int { return t.Offsets[1] - t.Offsets[0] }

func malformed(format string, args ...any) {
	fault.Raise(fault.Format, "the safetensors header is malformed: "+format, args...)
}

// parseHeader is stricter than package json, which ignores the case of keys, takes null
// for anything, and pads or cuts a list to the length of a Go array.
func parseHeader(text []byte) header {
	if !utf8.Valid(text) {
		malformed("it is not UTF-8")
	}
	if !json.Valid(text) {
		malformed("%w", json.Unmarshal(text, new(any)))
	}
	h := header{tensors: map[string]tensor{}}
	for name, entry := range members(text, "it") {
		if name != metadataKey {
			h.tensors[name] = parseTensor(name, entry)
		} else if string(entry) != "null" {
			h.Metadata = parseMetadata(entry)
		}
	}
	return h
}

// members returns those of a valid JSON text that must be an object with distinct keys.
func members(text []byte, what string) map[string]json.RawMessage {
	d := json.NewDecoder(bytes.NewReader(text))
	if first, _ := d.Token(); first != json.Delim('{') { // a number that is out of range is no object either
		malformed("%s is not a JSON object", what)
	}
	found := map[string]json.RawMessage{}
	for d.More() {
		key, _ := fault.Must(d.Token()).(string)
		if found[key] != nil {
			malformed("%s has the key %.60q twice", what, key)
		}
		var value json.RawMessage
		fault.Check(d.Decode(&value))
		found[key] = value
	}
	return found
}

func parseMetadata(entry []byte) map[string]string {
	metadata := map[string]string{}
	for key, value := range members(entry, metadataKey) {
		var ok bool
		if metadata[key], ok = text(value); !ok {
			malformed("the metadata %.60q is not text", key)
		}
	}
	return metadata
}

func parseTensor(name string, entry []byte) (t tensor) {
	fields := members(entry, "the entry of a tensor")
	var ok bool
	if t.DType, ok = text(fields["dtype"]); !ok {
		malformed(`%.60q needs a "dtype" that is text`, name)
	}
	if t.Shape, ok = counts(fields["shape"]); !ok {
		malformed(`%.60q needs a "shape" that is a list of counts`, name)
	}
	offsets, ok := counts(fields["data_offsets"])
	if !ok || len(offsets) != 2 || offsets[1] < offsets[0] {
		malformed(`%.60q needs "data_offsets" that are a start and an end`, name)
	}
	t.Offsets = [2]int(offsets)
	// An element type from a later version of the format fails only its own tensor, when that is loaded.
	if e := elementNamed(t.DType); e.bits > 0 && !t.spans(e.bits) {
		malformed("the offsets %v of %.60q do not span its %s elements of shape %s", t.Offsets, name, t.DType, layout.Format(t.Shape))
	}
	return t
}

// spans reports whether the offsets hold exactly the shape's elements of so many bits.
func (t tensor) spans(elementBits int) bool {
	total := uint64(elementBits)
	for _, n := range t.Shape {
		var overflow uint64
		if overflow, total = bits.Mul64(total, uint64(n)); overflow != 0 {
			return false
		}
	}
	return total%8 == 0 && total/8 == uint64(t.bytes())
}

func text(value []byte) (s string, ok bool) {
	ok = bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &s) == nil
	return s, ok
}

func counts(value []byte) (list []int, ok bool) {
	ok = json.Unmarshal(value, &list) == nil && !bytes.ContainsAny(value, "n-") // neither null nor negative
	return list, ok
}

// checkOffsets fails unless the tensors cover the data exactly once. The format demands
// this, so that a file can neither hide other content nor cost more memory than its size.
func (h header) checkOffsets(size int) {
	end, previous := 0, ""
	for _, name := range slices.SortedFunc(maps.Keys(h.tensors), func(a, b string) int {
		s, t := h.tensors[a].Offsets, h.tensors[b].Offsets
		return cmp.Or(slices.Compare(s[:], t[:]), cmp.Compare(a, b))
	}) {
		offsets := h.tensors[name].Offsets
		if offsets[0] < end {
			malformed("%.60q overlaps %.60q", name, previous)
		} else if offsets[0] > end {
			malformed("there is a hole of %d bytes before %.60q", offsets[0]-end, name)
		}
		end, previous = offsets[1], name
	}
	if end > size {
		fault.Raise(fault.Format, "the file is truncated: its header promises %d bytes of data, but only %d follow", end, size)
	} else if end < size {
		fault.Raise(fault.Format, "the safetensors file has %d trailing bytes that belong to no tensor", size-end)
	}
}
