package dtype

import (
	"slices"
	"strconv"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Field is one member of a record.
type Field struct {
	Name   string
	Type   DType
	Offset int    // in bytes from the start of the record
	Title  string // an optional second name
}

// Record returns the structured dtype of the given fields, packed with no padding.
// Offsets are computed, and a field with no name is called f0, f1 and so on.
// It panics if a name occurs twice.
func Record(fields ...Field) DType { return layOut(fields, false) }

// AlignedRecord is like [Record], but pads as a C compiler does: NumPy's align=True.
func AlignedRecord(fields ...Field) DType { return layOut(fields, true) }

// RecordAt returns the structured dtype of itemSize bytes whose fields lie at their
// given offsets; a negative size means the smallest that holds them. Fields may overlap.
// It panics if one lies outside the record.
func RecordAt(itemSize int, fields ...Field) DType {
	return newRecord(slices.Clone(fields), itemSize, false)
}

// AlignedRecordAt is like [RecordAt] with NumPy's align=True. It also panics if an offset
// or the size is not a multiple of the alignment.
func AlignedRecordAt(itemSize int, fields ...Field) DType {
	return newRecord(slices.Clone(fields), itemSize, true)
}

func layOut(fields []Field, aligned bool) DType {
	fields = slices.Clone(fields)
	for i := range fields {
		if fields[i].Name == "" {
			fields[i].Name = "f" + strconv.Itoa(i)
		}
	}
	placeFields(fields, aligned)
	return newRecord(fields, -1, aligned)
}

func placeFields(fields []Field, aligned bool) {
	end := 0
	for i, f := range fields {
		if aligned {
			end = arith.RoundUp(end, f.Type.Alignment())
		}
		fields[i].Offset = end
		end += f.Type.ItemSize()
	}
}

// extent is the smallest item size that holds the fields.
func extent(fields []Field, aligned bool) int {
	end, align := 0, 1
	for _, f := range fields {
		end, align = max(end, f.Offset+f.Type.ItemSize()), max(align, f.Type.Alignment())
	}
	if aligned {
		return arith.RoundUp(end, align)
	}
	return end
}

// newRecord checks a layout and interns it. It keeps fields.
func newRecord(fields []Field, size int, aligned bool) DType {
	if size < 0 {
		size = extent(fields, aligned)
	}
	d := descr{
		kind: KindVoid, num: NumVoid, size: size, align: 1, record: true, aligned: aligned,
		fields: fields, index: make(map[string]int, len(fields)),
	}
	for i, f := range fields {
		d.addField(i, f)
	}
	switch need := extent(fields, aligned); {
	case size > maxItemSize:
		fault.Raise(fault.Value, "a record of %d bytes is too large", size)
	case size < need:
		fault.Raise(fault.Value, "NumPy dtype descriptor requires %d bytes, cannot override to smaller itemsize of %d", need, size)
	case size%d.align != 0:
		fault.Raise(fault.Value, "NumPy dtype descriptor requires alignment of %d bytes, "+
			"which is not divisible into the specified itemsize %d", d.align, size)
	case d.depth > maxDepth || d.leaves > maxLeaves:
		fault.Raise(fault.Recursion, "a record may nest %d levels deep and hold %d fields in all", maxDepth, maxLeaves)
	}
	if d.objects {
		checkObjectFields(slices.SortedFunc(slices.Values(fields), func(f, g Field) int { return f.Offset - g.Offset }))
	}
	return intern(d)
}

func (d *descr) addField(i int, f Field) {
	switch {
	case f.Type.IsZero():
		fault.Raise(fault.Type, "field '%s' has no dtype", f.Name)
	case f.Offset < 0 || f.Offset > maxItemSize:
		fault.Raise(fault.Value, "offset %d of field '%s' is out of range", f.Offset, f.Name)
	case d.aligned && f.Offset%f.Type.Alignment() != 0:
		fault.Raise(fault.Value, "offset %d for NumPy dtype with fields is not divisible by the field alignment %d "+
			"with align=True", f.Offset, f.Type.Alignment())
	}
	checkNested(f.Type)
	d.addName(f.Name, i)
	if f.Title != "" {
		d.addName(f.Title, i)
	}
	p := f.Type.p
	d.foreign, d.objects = d.foreign || p.foreign, d.objects || p.objects
	d.depth, d.leaves = max(d.depth, p.depth+1), d.leaves+p.leaves+1
	if d.aligned {
		d.align = max(d.align, p.align)
	}
}

func (d *descr) addName(name string, i int) {
	if _, taken := d.index[name]; taken {
		fault.Raise(fault.Value, "field '%s' occurs more than once", name)
	}
	d.index[name] = i
}

// NumFields returns the number of fields of a record, and 0 for other types.
func (d DType) NumFields() int { return len(d.get().fields) }

// FieldAt returns field i of a record. It panics if there is none.
func (d DType) FieldAt(i int) Field {
	if uint(i) >= uint(d.NumFields()) {
		fault.Raise(fault.Index, "Field index %d out of range.", i)
	}
	return d.p.fields[i]
}

// Field returns the field with the given name or title.
func (d DType) Field(name string) (f Field, ok bool) {
	i, ok := d.get().index[name]
	if !ok {
		return Field{}, false
	}
	return d.p.fields[i], true
}

// Fields returns a copy of the fields of a record, in order, and nil for other types.
func (d DType) Fields() []Field { return slices.Clone(d.get().fields) }

// Names returns the names of the fields of a record, in order.
func (d DType) Names() []string {
	var names []string
	for _, f := range d.get().fields {
		names = append(names, f.Name)
	}
	return names
}

// Select returns the record of only the named fields, in that order, with their offsets
// and the item size of d: NumPy's dt[["a", "b"]]. It panics on an unknown or repeated name.
func (d DType) Select(names ...string) DType {
	fields := make([]Field, len(names))
	for i, name := range names {
		f, ok := d.Field(name)
		if !ok || f.Name != name {
			fault.Raise(fault.Key, "'%s'", name)
		}
		fields[i] = f
	}
	return newRecord(fields, d.ItemSize(), d.IsAlignedStruct())
}

// isPacked reports whether the layout of a record follows from the order of its fields.
func (d DType) isPacked() bool {
	fields := d.Fields()
	placeFields(fields, d.p.aligned)
	return slices.Equal(fields, d.p.fields) && extent(fields, d.p.aligned) == d.p.size
}
