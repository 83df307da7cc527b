// Package summary describes the arrays in a file, for people and as JSON.
package summary

import (
	"encoding/json"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/internal/format/arrayjson"
	"github.com/numjit/numjit/np"
)

const bins = 20

// An Entry is a file, or one member of an archive.
type Entry struct {
	File      string            `json:"file"`
	Key       *string           `json:"key,omitempty"`
	Format    string            `json:"format,omitempty"`
	Metadata  map[string]string `json:"metadata,omitempty"` // with an archive's first member
	Error     string            `json:"error,omitempty"`
	OtherFile bool              `json:"other_file,omitempty"` // the member is no array, and this describes its bytes
	*Array
}

// An Array is the summary of an array, or of a field of records.
type Array struct {
	Name    string `json:"name,omitempty"` // of a field
	Shape   []int  `json:"shape"`
	DType   any    `json:"dtype"`
	Size    int    `json:"size"`
	Bytes   int    `json:"bytes"`
	Fortran bool   `json:"fortran_order,omitempty"`
	Chunks  []int  `json:"chunks,omitempty"` // of Zarr
	Shards  []int  `json:"shards,omitempty"`
	*Values
	Fields []*Array `json:"fields,omitempty"`

	dtype dtype.DType
}

// Values describes numbers, and the magnitudes of complex ones. All but the counts leave
// out what is not finite, and are nil if nothing is left.
type Values struct {
	Min       *Extreme           `json:"min"`
	Max       *Extreme           `json:"max"`
	Mean      *float64           `json:"mean"` // nil for times too
	Std       *float64           `json:"std"`
	NaN       int                `json:"nan"` // or NaT
	Inf       int                `json:"inf"`
	Histogram *numbers.Histogram `json:"histogram"`
}

// An Extreme is an element in its own dtype, so that it keeps every digit.
type Extreme struct{ value *np.Array }

// MarshalJSON writes the element as np.Array.MarshalJSON would.
func (e *Extreme) MarshalJSON() ([]byte, error) {
	return json.Marshal(arrayjson.Element((*core.Array)(e.value)))
}

// Describe calls found with each array in the file that spec names. One that cannot be
// read has an Error, and does not stop the rest.
func Describe(l *datafile.Loader, spec string, found func(Entry)) {
	var f *datafile.File
	entry := Entry{File: spec}
	entry.try(l.Env, func() { f = l.Open(spec) })
	if f == nil {
		found(entry)
		return
	}
	defer f.Close()
	entry.Format, entry.Metadata = f.Format, f.Metadata()
	if !f.IsArchive() || len(f.Keys()) == 0 {
		entry.try(l.Env, func() { entry.describe(l.Env, f, "") })
		found(entry)
		return
	}
	for _, key := range f.Keys() {
		entry.Key, entry.OtherFile = &key, !f.IsArray(key)
		entry.try(l.Env, func() { entry.describe(l.Env, f, key) })
		found(entry)
		entry = Entry{File: spec, Format: f.Format}
	}
}

func (e *Entry) try(env *core.Env, f func()) {
	if err := np.Try(f); err != nil {
		env.Poll() // Ctrl-C is no fault of the file
		e.Error = err.Error()
	}
}

func (e *Entry) describe(env *core.Env, f *datafile.File, key string) {
	e.Array = of(env, f.Values(key))
	if stored := f.Stored(key); stored != nil {
		if e.Chunks = stored.Chunks; stored.IsSharded() {
			e.Shards = stored.Shards
		}
	}
}

func of(env *core.Env, a numbers.Array) *Array {
	dt, flags := a.DType(), a.Flags()
	s := &Array{
		Shape: a.Shape(), DType: arrayjson.Spelling(dt), Size: a.Size(), Bytes: a.NBytes(),
		Fortran: flags.FContiguous && !flags.CContiguous, dtype: dt,
	}
	if s.Fortran {
		a.Array = a.T() // so that it flattens without a copy
	}
	for _, name := range dt.Names() {
		field := of(env, numbers.Array{Array: a.Field(name)})
		field.Name, field.Shape = name, append(append([]int{}, s.Shape...), field.Shape[len(s.Shape):]...)
		s.Fields = append(s.Fields, field)
	}
	if numbers.Has(dt) {
		s.Values = valuesOf(env, a)
	}
	return s
}

func valuesOf(env *core.Env, a numbers.Array) *Values {
	sample := numbers.Survey(env, a)
	v := &Values{NaN: sample.NaN, Inf: a.Size() - sample.Finite - sample.NaN}
	if sample.Finite == 0 {
		return v
	}
	var low, high *np.Array
	switch dt := a.DType().Native(); {
	case dt.Kind() == dtype.KindFloat:
		low, high = np.AsType(sample.Low, dt), np.AsType(sample.High, dt)
	case dt.Kind() == dtype.KindComplex:
		low, high = np.Scalar(sample.Low), np.Scalar(sample.High)
	default:
		low, high = extremes(env, a)
	}
	v.Min, v.Max, v.Histogram = &Extreme{low}, &Extreme{high}, new(sample.Histogram(bins))
	if !a.DType().IsTime() {
		mean, std := sample.Moments()
		v.Mean, v.Std = &mean, &std
	}
	return v
}

// extremes returns the range of integers or times with all its digits. It leaves NaT out.
func extremes(env *core.Env, a numbers.Array) (low, high *np.Array) {
	var lows, highs []*np.Array
	for _, piece := range a.Pieces(env) {
		lows, highs = append(lows, np.NanMin(piece)), append(highs, np.NanMax(piece))
	}
	return np.NanMin(np.Stack(lows)), np.NanMax(np.Stack(highs))
}
