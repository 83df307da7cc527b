package nptable_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/interop/nparrow"
	"github.com/numjit/numjit/interop/npparquet"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

var (
	python    = flag.String("python", "", "a Python that has pyarrow, to check the files that we write")
	mutations = flag.Int("mutations", 150, "damaged copies tried of each file")
)

func decode(name string, data []byte, opts ...np.Option) ([]nptable.Column, error) {
	if filepath.Ext(name) != ".parquet" {
		return nparrow.Read(bytes.NewReader(data), int64(len(data)), opts...)
	}
	r, err := npparquet.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return r.Read(opts...)
}

func load(t *testing.T, name string, opts ...np.Option) []nptable.Column {
	t.Helper()
	columns, err := decode(name, fault.Must(os.ReadFile(filepath.Join("testdata", name))), opts...)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return columns
}

func describe(columns []nptable.Column) string {
	var text strings.Builder
	for _, c := range columns {
		line := fmt.Sprint(c.Name, " ", c.Values.DType(), " ", c.Values)
		if c.Null != nil {
			line += fmt.Sprint(" null ", np.Values[int](np.FlatNonzero(c.Null)))
		}
		text.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return text.String()
}

const kinds = `bool float64 [ 1. 0. nan 1.] null [2]
int8 int8 [-128 0 5 127]
uint32 float64 [0.0000000e+00 1.0000000e+00 nan 4.2949673e+09] null [2]
uint64 uint64 [ 0 1 2 18446744073709551615]
half float16 [ 5.00e-01 -2.00e+00 nan 6.55e+04] null [2]
double float64 [ 1.5 nan nan -0. ] null [2]
text <U8 ['' 'naïve 日本' '' 'a,b'] null [2]
category <U2 ['x' 'yy' '' 'x'] null [2]
bytes |S3 [b'\xff' b'' b'a\x00b' b'z']
fixed |V2 [b'\x61\x00' b'\x62\x63' b'\x64\x65' b'\x00\x00']
date datetime64[D] ['2020-02-29' '0001-01-01' 'NaT' '9999-12-31'] null [2]
stamp datetime64[us] ['2020-02-29T12:00:01.500000' '2020-02-29T12:00:01.500000' 'NaT' '1969-12-31T00:00:00.000000'] null [2]
took timedelta64[s] [ 1 -2 'NaT' 4] null [2]
clock timedelta64[ms] [ 0 1500 'NaT' 86399999] null [2]
money float64 [-1.00e-01 1.25e+00 nan 1.00e+20] null [2]
nothing float64 [nan nan nan nan] null [0 1 2 3]
vector float32 [[ 1. 2.] [ 3. nan] [nan nan] [ 7. 8.]] null [3 4 5]
tensor int16 [[[ 0 1 2] [ 3 4 5]] [[ 6 7 8] [ 9 10 11]] [[12 13 14] [15 16 17]] [[18 19 20] [21 22 23]]]
point.x float64 [ 1. 2. nan 4.] null [2]
point.y float64 [0.5 nan nan 2. ] null [1 2]
`

func TestEveryKindOfColumn(t *testing.T) {
	for _, name := range []string{"kinds.feather", "kinds.arrows", "kinds.parquet"} {
		if got := describe(load(t, name)); got != kinds {
			t.Errorf("%s reads as\n%s", name, got)
		}
		const want = "uint32 uint32 [ 0 1 0 4294967295] null [2]\nbool bool [ True False False True] null [2]\n"
		if got := describe(load(t, name, nptable.WithColumns("uint32", "bool"), nptable.WithMasks())); got != want {
			t.Errorf("%s reads with masks as\n%s", name, got)
		}
	}
}

func TestEncodingsAndCodecs(t *testing.T) {
	i := np.Arange(0, 700, 1)
	gaps, run := np.Mod(i, 7).Equal(3), np.FloorDivide(i, 100).Equal(2)
	want := []nptable.Column{
		{Values: np.Where(gaps, 0, np.Mod(i.Mul(i), 1000).Sub(500)), Null: gaps},
		{Values: i.Pow(6).Mul(np.Power(-1, i))},
		{Values: i.Div(8)},
		{Values: np.Mod(np.FloorDivide(i, 50), 3).Equal(0)},
		{Values: np.Where(run, "", np.Map(func(k int) string { return fmt.Sprint("key", k/3) }, i)), Null: run},
		{Values: np.Mod(i, 5).AsType(dtype.Str(1))},
	}
	for _, name := range []string{"series.arrow", "dictionary.parquet", "delta.parquet"} {
		if !slices.EqualFunc(load(t, name, nptable.WithMasks()), want, func(got, want nptable.Column) bool {
			return np.ArrayEqual(got.Values, want.Values) && (got.Null == nil && want.Null == nil || np.ArrayEqual(got.Null, want.Null))
		}) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestFilesOfSpark(t *testing.T) {
	const want = "when datetime64[us] ['9999-12-31T00:00:00.000000' 'NaT'] null [1]\nprice float64 [-1.5 nan] null [1]\n"
	if got := describe(load(t, "spark.parquet", nptable.WithColumns("when", "price"))); got != want {
		t.Errorf("got\n%s", got)
	}
	if _, err := npparquet.Load("testdata/spark.parquet"); err == nil || !strings.Contains(err.Error(), `spark.parquet: column "ragged": its lists have 1 and 2`) {
		t.Errorf("got %v", err)
	}
}

func TestDurationsKeepTheirUnitInsideOtherTypes(t *testing.T) {
	const want = "coded timedelta64[ms] [ 5 'NaT'] null [1]\nsteps.took timedelta64[ms] [[ 5] ['NaT']] null [1]\n"
	if got := describe(load(t, "durations.parquet")); got != want {
		t.Errorf("got\n%s", got)
	}
}

type saver func(string, []nptable.Column, ...np.Option) error

func TestWriteForPyArrow(t *testing.T) {
	columns, paths := load(t, "kinds.arrows", nptable.WithMasks()), []string{"testdata/write.py"}
	for name, save := range map[string]saver{
		"none.arrow": nparrow.Save, "lz4.arrow": nparrow.Save, "zstd.arrow": nparrow.Save, "none.parquet": npparquet.Save,
		"snappy.parquet": npparquet.Save, "gzip.parquet": npparquet.Save, "lz4.parquet": npparquet.Save, "zstd.parquet": npparquet.Save,
	} {
		path, empty := filepath.Join(t.TempDir(), name), slices.Clone(columns)
		for i, c := range columns {
			empty[i] = nptable.Column{Name: c.Name, Values: c.Values.Index(np.To(0))}
		}
		fault.Check(save(path, empty))
		if back, err := decode(name, fault.Must(os.ReadFile(path))); err != nil || fmt.Sprint(back[17].Values.Shape()) != "[0 2 3]" {
			t.Errorf("%s with no rows: %v", name, err)
		}
		fault.Check(save(path, columns, nptable.WithCompression(strings.Split(name, ".")[0])))
		if back, err := decode(name, fault.Must(os.ReadFile(path))); describe(back) != kinds {
			t.Errorf("%s comes back as %v\n%s", name, err, describe(back))
		}
		paths = append(paths, path)
	}
	if *python != "" {
		if out, err := exec.Command(*python, paths...).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
}

func TestWhatCannotBeWrittenLeavesNoFile(t *testing.T) {
	ones := np.Ones(dtype.Float64, 2)
	for want, columns := range map[string][]nptable.Column{
		"no type for complex128":       {{Name: "z", Values: ones.Mul(1i)}},
		"no type for timedelta64[M]":   {{Name: "t", Values: np.Ones(dtype.Timedelta64(dtype.Month), 2)}},
		`"b": it has 3 rows`:           {{Name: "a", Values: ones}, {Name: "b", Values: np.Ones(dtype.Bool, 3)}},
		"must be bools of shape [2]":   {{Name: "a", Values: ones, Null: ones}},
		"more than 2^31 days":          {{Name: "d", Values: np.FromSlice([]int{1 << 40}).View(dtype.Datetime64(dtype.Day))}},
		"0xd800, which UTF-8 cannot":   {{Name: "s", Values: np.FromSlice([]int32{0xd800}).View(dtype.Str(1))}},
		"no type for objects":          {{Name: "o", Values: np.Wrap([]any{"a"})}},
		`"\xff", is not UTF-8`:         {{Name: "s", Values: np.Wrap([]string{"a", "\xff"})}},
		"a column needs an axis of ro": {{Name: "s", Values: np.Scalar(1)}},
	} {
		for _, save := range []saver{nparrow.Save, npparquet.Save} {
			folder := t.TempDir()
			if err := save(filepath.Join(folder, "t"), columns); err == nil || !strings.Contains(err.Error(), want) || len(fault.Must(os.ReadDir(folder))) > 0 {
				t.Errorf("got %v, want %s and no file", err, want)
			}
		}
	}
}

func TestStringsOfAnyLength(t *testing.T) {
	grid := np.NewArray([]any{[]any{"é", nil}, []any{"a\x00b", ""}}, np.WithDType(dtype.String.WithNA(nil)))
	const want = "grid <U3 [['é' 'a\\x00b'] ['' '']] null [2]\nmarked <U1 ['' 'x'] null [0]\n"
	columns := []nptable.Column{
		{Name: "grid", Values: grid.T()},
		{Name: "marked", Values: np.NewArray([]string{"?", "x"}, np.WithDType(dtype.String.WithNA("?")))},
	}
	// Padded to the longest, these would take 800 GB.
	uneven := slices.Repeat([]string{"a"}, 100_000)
	uneven[7] = strings.Repeat("long", 500_000)
	for name, save := range map[string]saver{"t.arrow": nparrow.Save, "t.parquet": npparquet.Save} {
		path := filepath.Join(t.TempDir(), name)
		fault.Check(save(path, columns))
		if back, err := decode(name, fault.Must(os.ReadFile(path))); describe(back) != want {
			t.Errorf("%s comes back as %v\n%s", name, err, describe(back))
		}
		if err := save(path, []nptable.Column{{Name: "s", Values: np.Wrap(uneven)}}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		pages := np.Wrap([]string{uneven[7], "a", "b", "c", uneven[7], "d"}, 3, 2)
		fault.Check(save(path, []nptable.Column{{Name: "s", Values: pages}}))
		if back := fault.Must(decode(name, fault.Must(os.ReadFile(path)))); !np.ArrayEqual(back[0].Values, pages) {
			t.Errorf("%s changes rows that are longer than a page", name)
		}
	}
}

// countingReader counts the bytes that are read from it.
type countingReader struct {
	io.ReaderAt
	bytes int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.bytes += len(p)
	return r.ReaderAt.ReadAt(p, offset)
}

func TestParquetByColumnAndRowGroup(t *testing.T) {
	const rows = 150_000 // more than a page
	var file bytes.Buffer
	w := fault.Must(npparquet.NewWriter(&file, nptable.WithCompression("none")))
	for group := range 3 {
		x := np.Arange(group*rows, (group+1)*rows, 1)
		fault.Check(w.Write([]nptable.Column{{Name: "a", Values: x}, {Name: "b", Values: x.Neg()}}))
		if err := w.Write([]nptable.Column{{Name: "a", Values: x.Div(2)}}); !errors.Is(err, np.ErrType) {
			t.Errorf("other columns: %v", err)
		}
	}
	fault.Check(w.Close())
	counter := &countingReader{ReaderAt: bytes.NewReader(file.Bytes())}
	r := fault.Must(npparquet.NewReader(counter, int64(file.Len())))
	got := fault.Must(r.Read(nptable.WithColumns("b"), npparquet.WithRowGroups(1)))
	if !np.ArrayEqual(got[0].Values, np.Arange(-rows, -2*rows, -1)) || counter.bytes > file.Len()/5 {
		t.Errorf("read %d of %d bytes, and got %v", counter.bytes, file.Len(), got)
	}
	if all := fault.Must(r.Read()); !np.ArrayEqual(all[0].Values, np.Arange(0, 3*rows, 1)) || fmt.Sprint(r.Names(), r.RowGroups()) != "[a b] [150000 150000 150000]" {
		t.Errorf("got %v", all)
	}
	for _, option := range []np.Option{npparquet.WithRowGroups(3), nptable.WithColumns("c")} {
		if _, err := r.Read(option); err == nil || !strings.Contains(err.Error(), "there is no") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDamagedFilesFailCleanly(t *testing.T) {
	defer np.SetMemoryLimit(np.SetMemoryLimit(256 << 20))
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"kinds.feather", "kinds.arrows", "series.arrow", "kinds.parquet", "delta.parquet", "dictionary.parquet"} {
		whole := fault.Must(os.ReadFile(filepath.Join("testdata", name)))
		for i := range *mutations {
			data, at := slices.Clone(whole), r.IntN(len(whole))
			switch i % 4 {
			case 0:
				data = data[:at|1]
			case 1:
				data[at] ^= 1 << r.IntN(8)
			case 2:
				copy(data[at:], "\xff\xff\xff\xff\x07") // a large varint
			default:
				copy(data[at&^3:], []string{"\xf0\xff\xff\x7f", "\x00\x00\x00\x10", "\xfc\xff\xff\xff"}[r.IntN(3)])
			}
			_, err := decode(name, data)
			if _, ours := errors.AsType[*np.Error](err); err != nil && !ours || len(data) < len(whole) && !errors.Is(err, npio.ErrFormat) {
				t.Errorf("%s, damaged at %d in way %d: %v", name, at, i%4, err)
			}
		}
	}
}

func TestDeeplyNestedParquetMetadata(t *testing.T) {
	const depth = 1 << 24
	footer := append([]byte("PAR1\xfc"), bytes.Repeat([]byte{0x1c}, depth-1)...) // an unknown struct, in which each holds another
	if _, err := decode("x.parquet", append(footer, "\x00\x00\x00\x01PAR1"...)); !errors.Is(err, npio.ErrFormat) || !strings.Contains(err.Error(), "too deeply") {
		t.Errorf("got %v", err)
	}
}

func TestRecords(t *testing.T) {
	columns := load(t, "kinds.parquet", nptable.WithColumns("int8", "date", "vector", "text"))
	if _, err := nptable.Records(columns); err == nil || !strings.Contains(err.Error(), `"text" has nulls`) {
		t.Errorf("got %v", err)
	}
	for i := range columns {
		columns[i].Null = nil
	}
	if back := fault.Must(nptable.Columns(fault.Must(nptable.Records(columns)))); describe(back) != describe(columns) {
		t.Errorf("came back as\n%s", describe(back))
	}
}
