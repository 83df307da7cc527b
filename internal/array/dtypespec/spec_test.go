package dtypespec

import (
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/testing/testkit"
)

type (
	list  = []any
	tuple = core.Tuple
	dict  = map[string]any
)

func describe(spec any, align bool) string {
	return testkit.Outcome(func() string { return Parse(spec, align).Repr() })
}

func TestParse(t *testing.T) {
	cyclic := list{nil}
	cyclic[0] = tuple{"a", cyclic}
	for i, c := range []struct {
		spec  any
		align bool
		want  string
	}{
		{tuple{"U", 3}, false, "dtype('<U3')"},
		{tuple{"i4", tuple{2, 3}}, false, "dtype(('<i4', (2, 3)))"},
		{list{tuple{tuple{"T", "a"}, "i4"}, tuple{"", "?", 2}}, false, "dtype([(('T', 'a'), '<i4'), ('f1', '?', (2,))])"},
		{list{tuple{"a", "i1,i4"}}, true, "dtype([('a', [('f0', 'i1'), ('f1', '<i4')])], align=True)"},
		{dict{"a": tuple{"i4", 1}, "b": tuple{"u1", 0}}, false, "dtype([('b', 'u1'), ('a', '<i4')])"},
		{
			dict{"names": list{"a"}, "formats": list{"u1"}, "itemsize": 4}, false,
			"dtype({'names': ['a'], 'formats': ['u1'], 'offsets': [0], 'itemsize': 4})",
		},
		{dict{"names": list{"a", "b"}, "formats": list{"u1"}}, false, "ValueError"},
		{dict{"names": list{"a"}, "formats": list{"i4"}, "offsets": list{1}}, true, "ValueError"},
		{tuple{"i4", -1}, false, "ValueError"},
		{list{1, 2}, false, "TypeError"},
		{3, false, "TypeError"},
		{cyclic, false, "RecursionError"},
	} {
		if got := describe(c.spec, c.align); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestFormatKeepsLayout(t *testing.T) {
	padded := dtype.RecordAt(40,
		dtype.Field{Name: "a", Title: "first", Type: dtype.MustParse("(2,)>i2"), Offset: 3},
		dtype.Field{Name: "b", Type: dtype.MustParse("V2,M8[s]"), Offset: 16})
	for _, dt := range []dtype.DType{dtype.Bool, dtype.Str(3), dtype.Record(), padded, dtype.Subarray(padded, 2)} {
		if got := FromFormat(Format(dt)); got != dt {
			t.Errorf("got %v, want %v", got, dt)
		}
	}
}
