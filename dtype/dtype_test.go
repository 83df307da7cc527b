package dtype_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/testing/typetest"
)

func TestSpellings(t *testing.T) {
	for _, row := range typetest.Rows(t, "testdata/spellings.tsv") {
		got := "error"
		if d, err := dtype.Parse(row[0]); err == nil {
			got = fmt.Sprintf("%s %v %s %s %c %d %d %c", d.Repr(), d, d.TypeStr(), d.Name(), d.Char(), d.ItemSize(), d.Alignment(), d.ByteOrder())
		}
		if want := strings.Join(row[1:], " "); got != want {
			t.Errorf("%q:\n got %s\nwant %s", row[0], got, want)
		}
	}
}

func TestBadSpellingNamesTheBadPart(t *testing.T) {
	for spelling, want := range map[string]string{
		"i4,f3,u1": "'f3' not understood",
		"M8[x]":    `"[x]"`,
		"g":        "long double is not supported",
	} {
		if _, err := dtype.Parse(spelling); !errors.Is(err, fault.Type) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", spelling, err, want)
		}
	}
}

func TestEqualTypesAreIdentical(t *testing.T) {
	const spelling = ">i4,(2,3)M8[s],U7"
	kept := dtype.MustParse(spelling)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for n := range 200 {
				if dtype.MustParse(spelling) != kept || dtype.Str(n) != dtype.Str(n).NewByteOrder('S').Native() {
					t.Error("two values describe one type")
				}
			}
			runtime.GC()
		})
	}
	group.Wait()
}

func TestAlignedRecord(t *testing.T) {
	aligned := dtype.AlignedRecord(dtype.MustParse("u1,f8,u2").Fields()...)
	const want = "{'names': ['f0', 'f1', 'f2'], 'formats': ['u1', '<f8', '<u2'], 'offsets': [0, 8, 16], 'itemsize': 24, 'aligned': True}"
	if aligned.String() != want || aligned.Alignment() != 8 {
		t.Errorf("got %v with alignment %d", aligned, aligned.Alignment())
	}
	if same := dtype.RecordAt(24, aligned.Fields()...); same == aligned || !same.Equal(aligned) {
		t.Errorf("%v should be Equal to %v, and not ==", same, aligned)
	}
}

func TestBadTypesAreRefused(t *testing.T) {
	x := dtype.Field{Name: "x", Type: dtype.Int32}
	for name, build := range map[string]func(){
		"repeated name":   func() { dtype.Record(x, x) },
		"no dtype":        func() { dtype.Record(dtype.Field{Name: "x"}) },
		"too small":       func() { dtype.RecordAt(3, x) },
		"negative offset": func() { dtype.RecordAt(8, dtype.Field{Type: dtype.Int8, Offset: -1}) },
		"misaligned":      func() { dtype.AlignedRecordAt(8, dtype.Field{Type: dtype.Int32, Offset: 1}) },
		"huge subarray":   func() { dtype.Subarray(dtype.Int8, 1<<40, 1<<40) },
		"negative length": func() { dtype.Str(-1) },
		"unknown field":   func() { dtype.Record(x).Select("y") },
		"finfo of an int": func() { dtype.FInfo(dtype.Int8) },
		"doubling forever": func() {
			for d := dtype.Void(0); ; {
				d = dtype.Record(dtype.Field{Type: d}, dtype.Field{Type: d})
			}
		},
	} {
		var err error
		func() {
			defer fault.Catch(&err)
			build()
		}()
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestGoTypes(t *testing.T) {
	type celsius float32
	type header struct{ ID uint16 }
	type packet struct {
		header
		Code   [3]byte `np:"code,S3"`
		At     int64   `np:"at,M8[ms]"`
		Cached float32 `np:"-"`
	}
	type event struct {
		Name string `np:"name,U8"`
		At   time.Time
	}
	for goType, want := range map[reflect.Type]string{
		reflect.TypeFor[celsius]():         "float32",
		reflect.TypeFor[float16.Float16](): "float16",
		reflect.TypeFor[time.Duration]():   "timedelta64[ns]",
		reflect.TypeFor[[2][3]uint]():      "('<u8', (2, 3))",
		reflect.TypeFor[event]():           "[('name', '<U8'), ('At', '<M8[ns]')]",
		reflect.TypeFor[packet]():          "{'names': ['ID', 'code', 'at'], 'formats': ['<u2', 'S3', '<M8[ms]'], 'offsets': [0, 2, 8], 'itemsize': 24}",
		reflect.TypeFor[*int]():            "None",
	} {
		if got, err := dtype.ForType(goType); got.String() != want || got.IsZero() != (err != nil) {
			t.Errorf("%v: got %v, %v; want %s", goType, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	if f := dtype.FInfo(dtype.Complex128); f.Max != math.MaxFloat64 || f.SmallestSubnormal != math.SmallestNonzeroFloat64 || f.MinExp != -1022 {
		t.Errorf("complex128: %+v", f)
	}
	if f := dtype.FInfo(dtype.Float16); f.Max != 65504 || float32(f.Resolution) != float16.Fromfloat32(1e-3).Float32() {
		t.Errorf("float16: %+v", f)
	}
	if i := dtype.IInfo(dtype.Int64); i.Min != math.MinInt64 || i.Max != math.MaxInt64 {
		t.Errorf("int64: %+v", i)
	}
}
