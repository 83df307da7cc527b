package npio_test

import (
	"bytes"
	"io"
	"math"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func TestSpreadsheetsSaveOneTableInManyWays(t *testing.T) {
	const clean = "name,price,day,ok\nAnn,1234.5,2024-01-31,true\nBo,-2.25,2024-02-03,false\n"
	want := must(npio.ReadCSV(strings.NewReader(clean)))
	if got := shown(want); got != "[('name', '<U3'), ('price', '<f8'), ('day', '<M8[D]'), ('ok', '?')] [('Ann', 1234.5 , '2024-01-31', True) ('Bo', -2.25, '2024-02-03', False)]" {
		t.Fatal(got)
	}
	for name, text := range map[string]string{
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":        "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(clean, ",", "\t"), ""), "\x00") + "\x00",
		"sep line":      "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"spaces":        strings.ReplaceAll(clean, ",", "   "),
		"title":         "Sales, by day\n\n" + clean,
		"wide title":    "Sales, by day, all shops, final\n\n" + clean,
		"padded notes":  "Sales,,,\nMade,2024-03-01,,\n,,,\n" + clean + ",,,\n\n",
		"comments":      "# made by, a tool\n" + clean + "# end\n",
		"trailing":      strings.ReplaceAll(clean, "\n", ",\n"),
		"offset":        ",,,,\n," + strings.ReplaceAll(clean, "\n", "\n,"),
		"German":        "name;price;day;ok\nAnn;1.234,50 €;31.01.2024;TRUE\nBo;-2,25 €;03.02.2024;FALSE\n",
		"French":        "name;price;day;ok\nAnn;1\u202f234,5;31/01/2024;TRUE\nBo;\u22122,25;03/02/2024;FALSE\n",
		"American":      "name,price,day,ok\nAnn,\"$1,234.50\",1/31/2024,TRUE\nBo,($2.25),2/3/2024,FALSE",
		"quoted":        `"name", "price", "day", "ok"` + "\n" + `"Ann", "1234,5", "Jan 31, 2024", "True"` + "\n" + `"Bo", "-2,25", "3-Feb-24", "False"`,
		"rows trailing": "name,price,day,ok\nAnn,1234.5,2024-01-31,true,\nBo,-2.25,2024-02-03,false,\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := npio.ReadCSV(strings.NewReader(text))
			check(t, err)
			checkSame(t, got, want)
		})
	}
}

func TestCSVTypesAndShapes(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n3,4\n":                      "int64 [[1 2] [3 4]]",
		"1,5;2\n3;\n":                     "float64 [[1.5 2. ] [3. nan]]",
		"1.5\n2\n":                        "float64 [[1.5] [2. ]]",
		"1,,3\n":                          "float64 [[ 1. nan 3.]]",
		"Title\n1,2,3\n4,5,6\n":           "int64 [[1 2 3] [4 5 6]]",
		"# a,b\n1,2\n":                    "[('a', '<i8'), ('b', '<i8')] [(1, 2)]",
		"ann,\nbo,3\n":                    "[('f0', '<U3'), ('f1', '<f8')] [('ann', nan) ('bo', 3.)]",
		",a,a\n0,1,2\n":                   "[('f0', '<i8'), ('a', '<i8'), ('a_1', '<i8')] [(0, 1, 2)]",
		"zip,p\n01234,5%\n12345,12.5%\n":  "[('zip', '<U5'), ('p', '<f8')] [('01234', 0.05 ) ('12345', 0.125)]",
		"id,2020,2021\n7,1.5,2\n":         "[('id', '<i8'), ('2020', '<f8'), ('2021', '<i8')] [(7, 1.5, 2)]",
		"#,c\n1,#ff0000\n":                "[('#', '<i8'), ('c', '<U7')] [(1, '#ff0000')]",
		"c,n\n#f00,1\n# 2,2\n":            "[('c', '<U4'), ('n', '<i8')] [('#f00', 1) ('# 2', 2)]",
		"c\n#f00\n#0f0\n":                 "[('c', '<U4')] [('#f00',) ('#0f0',)]",
		"city\nNew York\nLos Angeles\n":   "[('city', '<U11')] [('New York',) ('Los Angeles',)]",
		"room\nRoom 1\nRoom 2\n":          "[('room', '<U6')] [('Room 1',) ('Room 2',)]",
		"id,tags\n1,a;2;3\n2,b;4;5\n":     "[('id', '<i8'), ('tags', '<U5')] [(1, 'a;2;3') (2, 'b;4;5')]",
		"t\n2024-01-01 10:00\nNA\n":       "[('t', '<M8[m]')] [('2024-01-01T10:00',) ( 'NaT',)]",
		"t,n\n1/13/2024 1:05 PM,1\n":      "[('t', '<M8[m]'), ('n', '<i8')] [('2024-01-13T13:05', 1)]",
		"v,n\n1.2.3,1\n1.10.12,2\n":       "[('v', '<U7'), ('n', '<i8')] [('1.2.3', 1) ('1.10.12', 2)]",
		"9007199254740993,0.5\n":          "[('f0', '<i8'), ('f1', '<f8')] [(9007199254740993, 0.5)]",
		"n\n123456789012345678901234\n":   "[('n', '<U24')] [('123456789012345678901234',)]",
		"18446744073709551615,1\n":        "uint64 [[18446744073709551615 1]]",
		"p,n\n$1,1\n€2,2\n":               "[('p', '<U2'), ('n', '<i8')] [('$1', 1) ('€2', 2)]",
		"a,b\nx,y\n":                      "[('a', '<U1'), ('b', '<U1')] [('x', 'y')]",
		"a,b\n1,2\n\"\",\"\"\n":           "[('a', '<f8'), ('b', '<f8')] [( 1., 2.) (nan, nan)]",
		"name,age,note\nann,3,\nbo,4,x\n": "[('name', '<U3'), ('age', '<i8'), ('note', '<U1')] [('ann', 3, '') ('bo', 4, 'x')]",
	} {
		if a, err := npio.ReadCSV(strings.NewReader(text)); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if shown(a) != want {
			t.Errorf("%q: got %s, want %s", text, shown(a), want)
		}
	}
}

func TestAmbiguousCSVNamesTheOptionThatMendsIt(t *testing.T) {
	for _, c := range []struct {
		text         string
		line, column int
		option       string
		mend         np.Option
		want         string
	}{
		{"a;b\n1.234;5\n", 2, 1, "decimal", npio.WithDecimal(","), "[(1234, 5)]"},
		{"a;b\n1.234;0,5\n", 2, 1, "decimal", npio.WithDecimal(","), "[(1234, 0.5)]"},
		{"a\tb\n1.234\t0,5\n", 2, 1, "decimal", npio.WithDecimal("."), "[(1.234, '0,5')]"},
		{"a\tb\n1.200\t59,913\n5\t1.063,43\n", 2, 1, "decimal", npio.WithDecimal(","), "[(1200, 59.913) ( 5, 1063.43 )]"},
		{"a\tb\n1,234\t5\n", 2, 1, "decimal", npio.WithDecimal(","), "[(1.234, 5)]"},
		{"a;b\n1,234;0.5\n", 2, 1, "decimal", npio.WithDecimal("."), "[(1234, 0.5)]"},
		{"x\n1,5\n2,25\n", 2, 0, "decimal", npio.WithDecimal(","), "[(1.5 ,) (2.25,)]"},
		{"1\n2\n3,5\n4\n", 3, 0, "decimal", npio.WithDecimal(","), "[[1. ] [2. ] [3.5] [4. ]]"},
		{"1,05\n2,25\n", 1, 0, "decimal", npio.WithDecimal("."), "[[ 1 5] [ 2 25]]"},
		{"d,n\n01/02/2024,1\n", 2, 1, "dayfirst", npio.WithDayFirst(true), "[('2024-02-01', 1)]"},
		{"d\n01/02/2024\n", 2, 1, "dayfirst", npio.WithDayFirst(false), "[('2024-01-02',)]"},
		{"d\n24-01-15\n", 2, 1, "yearfirst", npio.WithYearFirst(true), "[('2024-01-15',)]"},
		{"d\n24-01-15\n", 2, 1, "yearfirst", npio.WithYearFirst(false), "[('2015-01-24',)]"},
		{"d\n24-01-15\n", 2, 1, "yearfirst", npio.WithDayFirst(false), "[('2024-01-15',)]"},
		{"d\n24-01-15\n", 2, 1, "yearfirst", npio.WithDayFirst(true), "[('2015-01-24',)]"},
		{"d\n24/01/15\n24/01/16\n", 2, 1, "yearfirst", npio.WithYearFirst(true), "[('2024-01-15',) ('2024-01-16',)]"},
		{"1,2\n3,4,5\n6,7,8\n", 1, 3, "skiprows", npio.WithSkipRows(1), "[[3 4 5] [6 7 8]]"},
		{"n,m\n1,x\n2,y,z\n3,x\n", 3, 3, "delimiter", npio.WithDelimiter(";"), "[('1,x',) ('2,y,z',) ('3,x',)]"},
		{"1 2 3\n4 5 6\n7 8\n", 3, 3, "skip_footer", npio.WithSkipFooter(1), "[[1 2 3] [4 5 6]]"},
		{"a,b\n1,2\n3,\"x\n4,y\n", 3, 0, "quotechar", npio.WithQuoteChar(""), `[(1, '2') (3, '"x') (4, 'y')]`},
		{"a\tb\n1\t\"x\n2\t\"y\" z\n", 2, 0, "quotechar", npio.WithQuoteChar(""), `[(1, '"x') (2, '"y" z')]`},
		{"n\ncaf\xe9\n", 2, 0, "encoding", npio.WithEncoding("cp1252"), "[('café',)]"},
		{"1\x00,\x002\x00", 1, 0, "encoding", npio.WithEncoding("utf-16le"), "[[1 2]]"},
	} {
		_, err := npio.ReadCSV(strings.NewReader(c.text))
		checkPlace(t, c.text, err, c.line, c.column, c.option)
		if a, err := npio.ReadCSV(strings.NewReader(c.text), c.mend); err != nil || !strings.HasSuffix(shown(a), c.want) {
			t.Errorf("%q, mended: got %v, %v, want %s", c.text, a, err, c.want)
		}
	}
}

func TestCSVRoundTrips(t *testing.T) {
	records := np.NewArray([]any{
		np.Tuple{1, 0.1, `say "a, b"`, "2024-01-31T10:00:01", true, 1 - 2i},
		np.Tuple{-2, 1e300, "=1+1", "NaT", false, 3i},
		np.Tuple{3, math.Inf(-1), "two\nlines", "1900-01-01T00:00:00", false, 0.5 + 1i},
	}, np.WithDType(dtype.MustParse("i8,f8,U10,M8[s],?,c16")))
	for _, want := range []*np.Array{
		records, np.Sin(np.Arange(12)).Reshape(3, 4).T(), np.Arange(6).Reshape(2, 3), np.Arange(6.0).Reshape(3, 2),
		np.NewArray([][]float64{{1.234, 5.678}}), np.NewArray([][]int{{1, 5}, {2, 25}}), np.NewArray([][]bool{{true}, {false}}),
	} {
		for _, delimiter := range []string{",", "\t"} {
			var text strings.Builder
			check(t, npio.WriteCSV(&text, want, npio.WithDelimiter(delimiter)))
			if strings.Contains(text.String(), delimiter+"=") {
				t.Errorf("a formula is not guarded in %q", text.String())
			}
			checkSame(t, must(npio.ReadCSV(strings.NewReader(text.String()))), want)
		}
	}
}

func TestTextKeepsItsSpacesAndLineEndsAndNeverRuns(t *testing.T) {
	texts := []string{" a ", "a\r\nb\rc\n", "\n", "a\n=1+1", "a\r@b\r\n -c\n-5", "'=1", "a\n'=1", " =1", "\t=1", "\u00a0", "# a", "---", strings.Repeat("long\r\n", 300_000)}
	for _, text := range texts {
		want := np.NewArray([]any{np.Tuple{1, text}, np.Tuple{2, "b"}}, np.WithDType(dtype.Record(
			dtype.Field{Name: "n", Type: dtype.Int64}, dtype.Field{Name: "2024", Type: dtype.Str(utf8.RuneCountInString(text))})))
		var file strings.Builder
		check(t, npio.WriteCSV(&file, want))
		if regexp.MustCompile(`[\r\n,]"?[ \t]*(=|@|-c)`).MatchString(file.String()) {
			t.Errorf("a formula is not guarded in %q", file.String())
		}
		if got := must(npio.ReadCSV(strings.NewReader(file.String()))); got.DType() != want.DType() || !bytes.Equal(got.ToBytes(), want.ToBytes()) {
			t.Errorf("%.40q came back as %.80s", text, got.Repr())
		}
	}
}

func TestLargeTablesNeedLittleMoreThanTheirResult(t *testing.T) {
	const rows = 300_000
	for line, read := range map[string]func(io.Reader, ...np.Option) (*np.Array, error){
		"1.234567890123456789e+00,-2.345678901234567890e-01,3.456789012345678901e+02,7\r\n":       npio.ReadCSV,
		`{"latitude": 1.234567890123456789, "longitude": -2.5, "height": 3.5, "count": 7}` + "\n": npio.ReadJSON,
	} {
		text := strings.Repeat(line, rows)
		for source, most := range map[io.Reader]uint64{strings.NewReader(text): 12 << 20, struct{ io.Reader }{strings.NewReader(text)}: 32 << 20} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			a := must(read(source))
			runtime.ReadMemStats(&after)
			if extra := after.TotalAlloc - before.TotalAlloc - uint64(a.NBytes()); a.NBytes() != rows*32 || extra > most {
				t.Errorf("%.10q from a %T: a result of %d bytes took %d more", line, source, a.NBytes(), extra)
			}
		}
	}
}
