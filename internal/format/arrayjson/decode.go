package arrayjson

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/note"
)

// A decoder reads a text twice, first for its shape and its dtype, and so holds none of it.
type decoder struct {
	env   *core.Env
	open  func() io.Reader
	notes note.List
	top   column // of the values that the text holds one after another
}

// Decode returns the array in text: an object as Encode writes it, of which only the data
// is required, or the data alone.
func Decode(env *core.Env, text []byte) *core.Array {
	d := decoder{env: env, open: func() io.Reader { return bytes.NewReader(text) }}
	d.survey()
	switch {
	case d.top.total() > 1:
		fail("text follows the array")
	case d.isEnvelope():
		return d.readEnvelope()
	case d.top.only(object):
		fail(`an array is a list, or an object with "data"`)
	}
	return d.read(&d.top, dtype.DType{}, nil, whole)
}

// Read is Decode for a file, which may also hold any other object, as one record, or several
// values, as JSON Lines does. With lines, even a single value is a row. Each call of open must
// give the text from its start.
func Read(c *core.Call, open func() io.Reader, lines bool) (a *core.Array) {
	d := decoder{env: c.Env, open: open}
	d.survey()
	switch n := d.top.total(); {
	case n > 1 || lines && (d.top.item == nil || !d.top.item.only(object)): // a list of records is whole, whatever its name
		rows := column{item: &d.top, length: n}
		rows.counts[list] = 1
		a = d.read(&rows, dtype.DType{}, nil, eachLine)
	case d.top.counts[null] > 0:
		fail("the file holds null, not an array")
	case d.isEnvelope():
		a = d.readEnvelope()
	default:
		a = d.read(&d.top, dtype.DType{}, nil, whole)
	}
	d.notes.Deliver(c)
	return a
}

func fail(format string, args ...any) { fault.Raise(fault.Format, "JSON: "+format, args...) }

func (d *decoder) survey() {
	s := newScanner(d.env, d.open())
	for more := true; more; _, more = s.peek() {
		d.top.survey(s)
	}
}

// A locator finds the data in a text, and has it stored as a block of dt at p.
type locator func(f *filler, dt dtype.DType, shape []int, p unsafe.Pointer)

var whole locator = (*filler).block

func eachLine(f *filler, dt dtype.DType, shape []int, p unsafe.Pointer) {
	for i := range shape[0] {
		f.block(dt, shape[1:], unsafe.Add(p, i*layout.Bytes(shape[1:], dt.ItemSize())))
	}
}

func underData(f *filler, dt dtype.DType, shape []int, p unsafe.Pointer) {
	f.members(func(key string) {
		if key == "data" {
			f.block(dt, shape, p)
		} else {
			f.skip()
		}
	})
}

// isEnvelope reports whether the text is an object around its data, as Encode writes.
func (d *decoder) isEnvelope() bool { return d.top.members["data"] != nil }

func (d *decoder) readEnvelope() *core.Array {
	var dt dtype.DType
	var shape []int
	for _, key := range d.top.keys {
		if key != "dtype" && key != "shape" && key != "data" {
			d.notes.Add(note.Note{Line: slices.Max(d.top.members[key].lines[:])}, `read "data" alone, and skipped %.40q`, key)
		}
	}
	switch spelled := d.member("dtype"); spelled {
	case nil:
	case plainStrings:
		dt = dtype.String
	case nullableStrings:
		dt = dtype.String.WithNA(nil)
	default:
		dt = dtypespec.FromFormat(format(spelled))
	}
	if lengths := d.member("shape"); lengths != nil {
		shape = shapeFrom(lengths)
	}
	return d.read(d.top.members["data"], dt, shape, underData)
}

// member returns a small member of the envelope as package json gives it, or nil.
func (d *decoder) member(wanted string) (v any) {
	if d.top.members[wanted] == nil {
		return nil
	}
	s := newScanner(d.env, d.open())
	for s.accept('{'); ; s.accept(',') {
		_, key := s.next()
		isWanted := key == wanted
		if s.accept(':'); !isWanted {
			s.skip()
			continue
		}
		var tokens []byte
		s.copy = &tokens
		s.skip()
		parser := json.NewDecoder(bytes.NewReader(tokens))
		parser.UseNumber()
		if err := parser.Decode(&v); err != nil {
			s.fail("%v", err)
		}
		return v
	}
}

// read returns the array of the data. Its dtype and shape are inferred unless they are given.
func (d *decoder) read(data *column, dt dtype.DType, shape []int, locate locator) *core.Array {
	found, leaf := data.axes(false)
	if !dt.IsZero() && dt.Kind() == dtype.KindComplex && len(found) > 0 && found[len(found)-1] > 0 {
		found = found[:len(found)-1]
	}
	if leaf.counts[list] > 0 && (dt.IsZero() || shape == nil) {
		failAt(max(leaf.raggedLine, slices.Max(leaf.lines[:])), "expected data of shape %s, as in the first list", layout.Format([]int{leaf.length}))
	}
	if shape == nil {
		shape = found
	} else if !slices.Contains(shape, 0) && (len(found) < len(shape) || !slices.Equal(found[:len(shape)], shape)) { // before a shape that lies costs memory
		fail("expected data of shape %s, found %s", layout.Format(shape), layout.Format(found))
	}
	layout.CheckAxes(len(shape))
	f := filler{inferred: dt.IsZero(), records: map[dtype.DType]*recordFields{}}
	if f.inferred {
		dt = leaf.elementType(&d.notes)
	} else if dt.Kind() == dtype.KindStr && dt.IsUnsized() {
		dt = dt.WithLength(max(leaf.chars, 1))
	}
	a := core.Zeros(d.env, dt, shape, nil)
	f.array, f.scanner = a, newScanner(d.env, d.open())
	locate(&f, dt, shape, a.Data())
	return a
}

// format restores the tuples of a descr, which JSON holds as lists.
func format(spelled any) any {
	fields, ok := spelled.([]any)
	if !ok {
		return spelled
	}
	if isSubarray(fields) {
		return core.Tuple{format(fields[0]), shapeTuple(fields[1])}
	}
	for i, field := range fields {
		parts, _ := field.([]any)
		if len(parts) != 2 && len(parts) != 3 {
			fail("a field of a dtype is [name, type] or [name, type, shape]")
		}
		if titled, ok := parts[0].([]any); ok {
			parts[0] = core.Tuple(titled)
		}
		parts[1] = format(parts[1])
		if len(parts) == 3 {
			parts[2] = shapeTuple(parts[2])
		}
		fields[i] = core.Tuple(parts)
	}
	return fields
}

// isSubarray reports whether a list is [type, shape], as the base of a nested subarray is written.
func isSubarray(list []any) bool {
	if len(list) != 2 {
		return false
	}
	shape, _ := list[1].([]any)
	if len(shape) == 0 {
		return false
	}
	_, isLength := shape[0].(json.Number)
	return isLength
}

func shapeTuple(v any) (shape core.Tuple) {
	for _, n := range shapeFrom(v) {
		shape = append(shape, n)
	}
	return shape
}

func shapeFrom(v any) []int {
	lengths, ok := v.([]any)
	shape := make([]int, len(lengths))
	for i, length := range lengths {
		number, _ := length.(json.Number)
		n, err := strconv.Atoi(string(number))
		shape[i], ok = n, ok && err == nil && n >= 0
	}
	if !ok {
		fail("a shape is a list of lengths, not %.40s", fault.Must(json.Marshal(v)))
	}
	layout.CheckAxes(len(shape))
	return shape
}
