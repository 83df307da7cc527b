package dtype_test

import (
	"errors"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/testing/typetest"
)

// The tables in testdata hold the answers of NumPy 2.5.

func TestCanCast(t *testing.T) {
	for _, row := range typetest.Rows(t, "testdata/can_cast.tsv") {
		mode := fault.Must(dtype.ParseCasting(row[2]))
		if got := dtype.CanCast(typetest.DType(row[0]), typetest.DType(row[1]), mode); got != (row[3] == "1") {
			t.Errorf("%v: got %v", row, got)
		}
	}
}

func promoted(a, b dtype.DType) string {
	d, err := dtype.Promote(a, b)
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return fault.Exception(e)
	}
	return d.String()
}

func TestPromote(t *testing.T) {
	for _, row := range typetest.Rows(t, "testdata/promote_types.tsv") {
		want := "TypeError"
		if row[2] != "DTypePromotionError" && row[2] != want {
			want = typetest.DType(row[2]).String()
		}
		if got := promoted(typetest.DType(row[0]), typetest.DType(row[1])); got != want {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func strictest(from, to dtype.DType) string {
	for mode := dtype.No; mode <= dtype.Unsafe; mode++ {
		if dtype.CanCast(from, to, mode) {
			return mode.String()
		}
	}
	return "-"
}

func TestPairsOfAllKinds(t *testing.T) {
	for _, row := range typetest.Rows(t, "testdata/pairs.tsv") {
		a, b := dtype.MustParse(row[0]), dtype.MustParse(row[1])
		if mode, common := strictest(a, b), promoted(a, b); mode != row[2] || common != row[3] {
			t.Errorf("%v: got %s and %s", row, mode, common)
		}
	}
}

func TestRecordsCastByPosition(t *testing.T) {
	a, b := dtype.Field{Name: "a", Type: dtype.Int8}, dtype.Field{Name: "b", Type: dtype.Int32}
	packed := dtype.Record(a, b)
	for want, to := range map[string]dtype.DType{
		"no":        dtype.RecordAt(5, packed.Fields()...),
		"equiv":     dtype.AlignedRecord(a, b),
		"safe":      dtype.MustParse("i1,i4"),
		"same_kind": dtype.Record(b, a),
		"-":         dtype.Record(a),
	} {
		if got := strictest(packed, to); got != want {
			t.Errorf("to %v: got %s, want %s", to, got, want)
		}
	}
}

func BenchmarkNumericRules(b *testing.B) {
	for b.Loop() {
		d, _ := dtype.Promote(dtype.Int32, dtype.Float32)
		dtype.CanCast(d, dtype.Float32, dtype.SameKind)
	}
}
