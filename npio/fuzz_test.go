package npio_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// checkReloads fails unless an array that was read can be saved and read again.
func checkReloads(t *testing.T, a *np.Array) {
	var first, second bytes.Buffer
	check(t, npio.Write(&first, a))
	again, err := npio.Read(bytes.NewReader(first.Bytes()))
	check(t, err)
	check(t, npio.Write(&second, again))
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Errorf("%q became %q", first.Bytes(), second.Bytes())
	}
}

func FuzzNPYHeader(f *testing.F) {
	for _, descr := range []string{
		"'<f8'", "'>U2'", "'<M8[3s]'", "'|V0'", "[('a', '<i2', (2, 1)), ('', '|V2'), ((u't', 'b\\n'), [('c', '?')])]",
	} {
		f.Add("{'descr': " + descr + ", 'fortran_order': True, 'shape': (2L, 1), }")
	}
	f.Fuzz(func(t *testing.T, header string) {
		if a, err := npio.Read(strings.NewReader(npyFile(header, strings.Repeat("a", 200)))); err == nil {
			checkReloads(t, a)
		}
	})
}

func fuzzArchive(f *testing.F, read func(io.ReaderAt, int64, ...np.Option) (*npio.Archive, error), file func(string) string) {
	f.Fuzz(func(t *testing.T, content string) {
		content = file(content)
		archive, err := read(strings.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		for _, name := range archive.Names() {
			if a, err := archive.Load(name); err == nil {
				checkReloads(t, a)
			}
		}
	})
}

func FuzzNPZ(f *testing.F) {
	for _, opt := range []np.Option{{}, npio.WithCompressed()} {
		var file strings.Builder
		check(f, npio.WriteNPZ(&file, map[string]*np.Array{"a": np.Arange(2)}, opt))
		f.Add(file.String())
	}
	fuzzArchive(f, npio.ReadNPZ, func(content string) string { return content })
}

func FuzzSafetensors(f *testing.F) {
	f.Add(`{"__metadata__":{"a":"b"},"x":{"dtype":"BF16","shape":[2,1],"data_offsets":[0,4]}}`)
	f.Add(`{"x":{"dtype":"F64","shape":[0,-9223372036854775807],"data_offsets":[9223372036854775807,9223372036854775807]}}`)
	fuzzArchive(f, npio.ReadSafetensors, func(header string) string { return safetensorsFile(header, strings.Repeat("a", 64)) })
}

func addTexts(f *testing.F) {
	for _, text := range []string{
		"1,2\n3.5e1,-4\n", "1 2 # c\r\n\r\nnan 4\n", "sep=;\nT\na;b;\n1,5;\"x\"\"\ny\";\n", "# a,b\n$1,1/13/2024 1:05 PM\n", "\xff\xfe1\x00", "true,1+2j\n,\nTotal,2\n",
	} {
		f.Add(text)
	}
}

// Naming a number of rows turns off the short cut for plain lines, which must change nothing.
func FuzzText(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []func(io.Reader, ...np.Option) (*np.Array, error){npio.ReadTxt, npio.GenFromReader} {
			for _, delimiter := range []np.Option{{}, npio.WithDelimiter(","), npio.WithDelimiter(" "), npio.WithDelimiter("\t")} {
				for _, dt := range []np.Option{{}, np.WithDType(dtype.Int64), np.WithDType(dtype.Str(0)), npio.WithInferredTypes()} {
					quick, err := read(strings.NewReader(text), delimiter, dt)
					general, want := read(strings.NewReader(text), delimiter, dt, npio.WithMaxRows(1<<30))
					if (err == nil) != (want == nil) {
						t.Fatalf("got %v, want %v", err, want)
					} else if err == nil && !bytes.Equal(quick.ToBytes(), general.ToBytes()) {
						t.Fatalf("got %v, want %v", quick, general)
					}
				}
			}
		}
		_, _ = npio.ReadTxt(strings.NewReader(text), npio.WithQuoteChar(`"`), np.WithDType(dtype.Str(3)))
		_, _ = npio.GenFromReader(strings.NewReader(text), npio.WithNames(true), npio.WithInferredTypes(), npio.WithSkipFooter(1), npio.WithWidths(2))
		_, _ = npio.FromString(text, npio.WithSep(","))
		_ = npio.WriteTxt(io.Discard, [][]float64{{1.5, -1e300}}, npio.WithFmt(text))
	})
}

func FuzzCSV(f *testing.F) {
	addTexts(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, opt := range []np.Option{{}, npio.WithNames(true), npio.WithNames(false), npio.WithDecimal(","), npio.WithSkipFooter(1), np.WithDType(dtype.Float32)} {
			if a, err := npio.ReadCSV(strings.NewReader(text), opt); err == nil {
				check(t, npio.WriteCSV(io.Discard, a))
			}
		}
	})
}

// Cells of every sort in random tables reach what mutated bytes rarely do.
func TestRandomTablesLoadOrFail(t *testing.T) {
	cells := []string{
		"", "", "1", "-2", "0.5", "1,5", "1.234", "007", "2020", "2021", "a", "b c", "#", "# x", "NA", "true", "1+2j", "5%", "$1", `""`, `"x,y"`, `"`,
		"2024-01-31", "1/2/2024", "13/1/24 1:00", "Total", "18446744073709551615", "99999999999999999999", " ", "'=1", "nan",
	}
	opts := []np.Option{
		{}, {}, npio.WithNames(true), npio.WithNames(false), npio.WithDecimal(","), npio.WithSkipFooter(2), npio.WithSkipRows(1), npio.WithDelimiter(" "),
		np.WithDType(dtype.Str(0)), np.WithDType(dtype.MustParse("M8")), np.WithDType(dtype.MustParse("i1,f4")), np.WithDType(dtype.Bool),
	}
	random, loaded := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		var text strings.Builder
		delimiter, width := []string{",", ";", "\t", " "}[random.IntN(4)], 1+random.IntN(3)
		for range 1 + random.IntN(4) {
			row := make([]string, width+random.IntN(8)/7-random.IntN(8)/7)
			for i := range row {
				row[i] = cells[random.IntN(len(cells))]
			}
			text.WriteString(strings.Join(row, delimiter) + "\n")
		}
		if a, err := npio.ReadCSV(strings.NewReader(text.String()), opts[random.IntN(len(opts))], opts[random.IntN(len(opts))]); err == nil {
			check(t, npio.WriteCSV(io.Discard, a))
			loaded++
		}
	}
	if loaded < 500 {
		t.Errorf("only %d tables loaded", loaded)
	}
}
