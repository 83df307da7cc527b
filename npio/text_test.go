package npio_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

type options = []np.Option

func TestReadTxt(t *testing.T) {
	comma, ints := npio.WithDelimiter(","), np.WithDType(dtype.Int64)
	length := map[int]func(string) (any, error){1: func(cell string) (any, error) { return len(cell), nil }}
	for _, c := range []struct {
		text string
		opts options
		want string
	}{
		{"1 2\r\n3\t4 # note\r\n\r\n5 6", nil, "float64 [[1. 2.] [3. 4.] [5. 6.]]"},
		{"1,2\r3,4\r", options{comma, ints}, "int64 [[1 2] [3 4]]"},
		{"\ufeff1,2\n", options{comma, ints}, "int64 [1 2]"},
		{"\xff\xfe1\x00,\x002\x00\n\x00", options{comma, ints, np.WithNDMin(2)}, "int64 [[1 2]]"},
		{"caf\xe9\n", options{np.WithDType(dtype.Str(0)), npio.WithEncoding("cp1252")}, "<U4 café"},
		{"\"a,\nb\",\"c\"\"\"\n", options{comma, npio.WithQuoteChar(`"`), np.WithDType(dtype.Str(0))}, `<U4 ['a,\nb' 'c"']`},
		{"x\n1 a 3\n4 b 6\nbad", options{npio.WithSkipRows(1), npio.WithUseCols(-1, 0), npio.WithMaxRows(2), ints}, "int64 [[3 1] [6 4]]"},
		{"1 abc\n", options{npio.WithConverters(length), ints}, "int64 [1 3]"},
		{"1 2.5\n3 4.5\n5 6.5\n", options{np.WithDType(dtype.MustParse("i8,f4"))}, "[('f0', '<i8'), ('f1', '<f4')] [(1, 2.5) (3, 4.5) (5, 6.5)]"},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.text), iotest.OneByteReader(strings.NewReader(c.text))} {
			if a, err := npio.ReadTxt(r, c.opts...); err != nil || shown(a) != c.want {
				t.Errorf("%q: got %v, %v, want %s", c.text, a, err, c.want)
			}
		}
	}
}

func TestGenFromReader(t *testing.T) {
	comma := npio.WithDelimiter(",")
	for _, c := range []struct {
		text string
		opts options
		want string
	}{
		{"1,,3\n4,x,6\n", options{comma}, "float64 [[ 1. nan 3.] [ 4. nan 6.]]"},
		{"n,a b\n1,x\n,yz\n", options{comma, npio.WithNames(true), npio.WithInferredTypes()}, "[('n', '<i8'), ('a_b', '<U2')] [( 1, 'x') (-1, 'yz')]"},
		{"1,NA\n2,3\nend\n", options{comma, npio.WithLoose(false), npio.WithSkipFooter(1), npio.WithMissingValues("NA"), npio.WithFillingValues(map[int]int{1: 9})}, "float64 [[1. 9.] [2. 3.]]"},
		{"123\n456\n", options{npio.WithWidths(1, 2), npio.WithFieldNames("a", "b")}, "[('a', '<f8'), ('b', '<f8')] [(1., 23.) (4., 56.)]"},
	} {
		if a, err := npio.GenFromReader(strings.NewReader(c.text), c.opts...); err != nil || shown(a) != c.want {
			t.Errorf("%q: got %v, %v, want %s", c.text, a, err, c.want)
		}
	}
}

func TestTextErrorsGiveLineAndColumn(t *testing.T) {
	for _, c := range []struct {
		read         func(io.Reader, ...np.Option) (*np.Array, error)
		text         string
		opt          np.Option
		line, column int
		option       string
	}{
		{npio.ReadTxt, "1 2\n\n# c\n3 x\n", np.Option{}, 4, 2, ""},
		{npio.ReadTxt, "a b\n1 2\n", np.Option{}, 1, 1, "skiprows"},
		{npio.ReadTxt, "1;2\n", np.Option{}, 1, 1, "delimiter"},
		{npio.ReadTxt, "1 2\n3 4\n5\n", np.Option{}, 3, 2, "usecols"},
		{npio.ReadTxt, "1\n2\n\xe9\n", np.Option{}, 3, 0, "encoding"},
		{npio.ReadTxt, "1 2\n3 256\n", np.WithDType(dtype.Uint8), 2, 2, ""},
		{npio.ReadTxt, strings.Repeat("1.5 2.5\n", 500_000) + "1 ?\n", np.Option{}, 500_001, 2, ""},
		{npio.GenFromReader, "1 2\n3 4 5\n", np.Option{}, 2, 3, "invalid_raise"},
		{npio.GenFromReader, "1 2\n3 x\n", npio.WithLoose(false), 2, 2, ""},
		{npio.FromReader, "1, 2,\n3, x, 5", npio.WithSep(","), 2, 2, "sep"},
	} {
		_, err := c.read(strings.NewReader(c.text), c.opt)
		checkPlace(t, c.text, err, c.line, c.column, c.option)
	}
}

// The file is long enough for threads and for a guess of its rows, and odd lines interrupt both.
func TestLongTextRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 300_000)
	for i := range values {
		values[i] = random.NormFloat64() * math.Pow10(random.IntN(30)-15)
	}
	values[100_000], values[250_001] = math.Inf(1), math.Inf(-1)
	want := np.Wrap(values, len(values)/3, 3)
	for _, name := range []string{"a.txt", "a.txt.gz"} {
		path := filepath.Join(t.TempDir(), name)
		check(t, npio.SaveTxt(path, want, npio.WithHeader("a\nb"), npio.WithFooter("end")))
		checkSame(t, must(npio.LoadTxt(path)), want)
		checkSame(t, must(npio.GenFromTxt(path)), want)
	}
	var flat bytes.Buffer
	check(t, npio.ToWriter(&flat, want, npio.WithSep(", ")))
	checkSame(t, must(npio.FromString(flat.String(), npio.WithSep(","))), want.Ravel())
}

func TestWriteTxt(t *testing.T) {
	for _, c := range []struct {
		x    any
		opts options
		want string
	}{
		{[]float64{0.1, math.NaN()}, nil, "1.000000000000000056e-01\nnan\n"},
		{[][]float64{{-1.5, 255}}, options{npio.WithFmt("%+08.2f", "%-5d|"), npio.WithDelimiter(";"), npio.WithNewline("\r\n")}, "-0001.50;255  |\r\n"},
		{[]complex128{1 - 2i}, options{npio.WithFmt("%g")}, " (1-2j)\n"},
		{[]string{"é"}, options{npio.WithFmt("%3s"), npio.WithEncoding("latin-1"), npio.WithHeader("h"), npio.WithComments()}, "h\n  \xe9\n"},
	} {
		var text strings.Builder
		if err := npio.WriteTxt(&text, c.x, c.opts...); err != nil || text.String() != c.want {
			t.Errorf("%v: got %q, %v, want %q", c.x, text.String(), err, c.want)
		}
	}
}

func TestFailedSaveLeavesTheOldFile(t *testing.T) {
	path := tempFile(t, "a.txt", "old")
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	late := np.Zeros(dtype.Float64, 100_000)
	late.Set(math.NaN(), -1)
	for i, err := range []error{
		npio.SaveTxt(path, late, npio.WithFmt("%d")),
		npio.SaveTxt(path, []string{"温"}, npio.WithFmt("%s"), npio.WithEncoding("latin1")),
		npio.Save(path, late, np.WithContext(canceled)),
		npio.SaveCSV(path, np.Zeros(dtype.Int8, 2, 2, 2)),
		npio.SaveNPZ(path, map[string]*np.Array{"../x": late}),
		npio.SaveSafetensors(path, map[string]*np.Array{"x": np.NewArray("text")}),
	} {
		if err == nil {
			t.Errorf("save %d did not fail", i)
		}
	}
	if got, left := must(os.ReadFile(path)), must(os.ReadDir(filepath.Dir(path))); string(got) != "old" || len(left) != 1 {
		t.Errorf("the file holds %.20q, and the folder %v", got, left)
	}
}

func TestRawElements(t *testing.T) {
	path, shorts := filepath.Join(t.TempDir(), "a.bin"), np.WithDType(dtype.Int16)
	check(t, npio.ToFile(path, np.NewArray([][]int16{{1, 2}, {3, 4}}).T()))
	checkSame(t, must(npio.FromFile(path, shorts, np.WithOffset(2), np.WithCount(9))), np.NewArray([]int16{3, 2, 4}))
	stream := bytes.NewReader(must(os.ReadFile(path)))
	checkSame(t, must(npio.FromReader(stream, shorts, np.WithCount(1))), np.NewArray([]int16{1}))
	checkSame(t, must(npio.FromReader(stream, shorts)), np.NewArray([]int16{3, 2, 4}))
}

func TestFromRegex(t *testing.T) {
	pattern, dt := regexp.MustCompile(`(\w+)=(\S+)`), dtype.MustParse("U2,f4")
	got := must(npio.FromRegex(tempFile(t, "log", "x a=1.5\nbc=2 y\n"), pattern, dt))
	checkSame(t, got, np.NewArray([]any{np.Tuple{"a", 1.5}, np.Tuple{"bc", 2}}, np.WithDType(dt)))
	_, err := npio.FromRegex(tempFile(t, "log", "a=1\n\nb=x\n"), pattern, dt)
	checkPlace(t, "b=x", err, 3, 2, "")
}

func TestReadErrorsAreKept(t *testing.T) {
	broken := errors.New("broken")
	for _, read := range []func(io.Reader, ...np.Option) (*np.Array, error){npio.ReadTxt, npio.GenFromReader, npio.ReadCSV, npio.FromReader} {
		for _, start := range []string{"", "1\n2\n"} {
			if _, err := read(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken))); !errors.Is(err, broken) {
				t.Errorf("got %v", err)
			}
		}
	}
}

func BenchmarkText(b *testing.B) {
	a := np.Sin(np.Arange(1e6)).Reshape(-1, 10)
	for _, format := range []string{"%.18e", "%.4f"} {
		var text bytes.Buffer
		opts := options{npio.WithFmt(format), npio.WithDelimiter(",")}
		check(b, npio.WriteTxt(&text, a, opts...))
		for name, run := range map[string]func(){
			"savetxt": func() { check(b, npio.WriteTxt(io.Discard, a, opts...)) },
			"loadtxt": func() { must(npio.ReadTxt(bytes.NewReader(text.Bytes()), opts[1])) },
			"csv":     func() { must(npio.ReadCSV(bytes.NewReader(text.Bytes()))) },
		} {
			b.Run(fmt.Sprint(name, format), func(b *testing.B) {
				for b.SetBytes(int64(text.Len())); b.Loop(); {
					run()
				}
			})
		}
	}
}
