package npio_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// A tableCase has the names and the rows that a text gives, and a part of each note in turn.
type tableCase struct {
	text, want string
	notes      []string
}

func table(text, want string, notes ...string) tableCase { return tableCase{text, want, notes} }

func checkTables(t *testing.T, read func(io.Reader, ...np.Option) (*np.Array, error), cases ...tableCase) {
	t.Helper()
	for _, c := range cases {
		var notes []string
		a, err := read(strings.NewReader(c.text), npio.WithNotes(func(n npio.Note) { notes = append(notes, n.String()) }))
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		got := strings.Join(strings.Fields(strings.Join(a.DType().Names(), "|")+" "+a.String()), " ")
		if got = strings.NewReplacer("( ", "(", " ,", ",", " )", ")", "[ ", "[", " ]", "]").Replace(got); got != c.want || !slices.EqualFunc(notes, c.notes, strings.Contains) {
			t.Errorf("%q:\n got %s with %q\nwant %s with %q", c.text, got, notes, c.want, c.notes)
		}
	}
}

func TestDelimiterRule(t *testing.T) {
	checkTables(t, npio.ReadCSV,
		table("Temperature in C\n1.5\n2.5\n", "Temperature in C [(1.5,) (2.5,)]"),
		table("1 234\n5 678\n", "[[1 234] [5 678]]"),
		table("1,5 2,5\n3,5 4,5\n", "[[1.5 2.5] [3.5 4.5]]", "decimal comma", "decimal comma"),
		table("1,\t2\n3,\t4\n", "[[1 2] [3 4]]"),
		table("a\t1,2,3\nb\t4,5,6\n", "a|1,2,3 [('b', '4,5,6')]", "for the header"),
		table("name\t\tn\nann\t\t1\nmargaret\t2\n", "name|n [('ann', 1) ('margaret', 2)]"),
		table("1\t\t3\n4\t5\t\n", "[[1. nan 3.] [4. 5. nan]]"),
		table("City      Max temp\nNew York  1.5\nRome      2.5\n", "City|Max temp [('New York', 1.5) ('Rome', 2.5)]"),
		table("| a | b |\n|---|---|\n| 1 | 2 |\n", "a|b [(1, 2)]", "line 2: skipped the comment"),
		table("1 2 # first\n#3 4\n5 6\n", "[[1 2] [5 6]]", "line 2: skipped the comment"),
		table("% by me\n% a b\n1 2 3\n", "[[1 2 3]]", "skipped the comment"),
		table("n\nLee, A\nBo\nCy\n", "n [('Lee, A',) ('Bo',) ('Cy',)]", "for the header", "as one cell"),
		table("Sales, 2024\nBy shop, day\na;b\n1,5;2\n", "a|b [(1.5, 2)]", "and 1 more line"),
		table("a\tb\n\"x\" y\t1\n\"say \\\"z\\\"\"\t2\n", `a|b [('"x" y', 1) ('say "z"', 2)]`),
		table("a,b\nx,\"\ny,\"\n", `a|b [('x', '\ny,')]`, "for the header", "read 2 lines as one row"),
	)
}

func TestHeaderRule(t *testing.T) {
	checkTables(t, npio.ReadCSV,
		table("name,kind,\nann,x,high\nbob,y,2\ncy,z,3\n", "name|kind|f2 [('ann', 'x', 'high') ('bob', 'y', '2') ('cy', 'z', '3')]", "for the header", `"high" is not a number`),
		table("country,2019,2020\nPeru,1.5,2.5\nChad,4.5,5.5\n", "country|2019|2020 [('Peru', 1.5, 2.5) ('Chad', 4.5, 5.5)]"),
		table("country,2020,2010\nPeru,1999,25\nChad,45,55\n", "country|2020|2010 [('Peru', 1999, 25) ('Chad', 45, 55)]"),
		table("region,2018\nNorth,R+4\nSouth,D+2\n", "region|2018 [('North', 'R+4') ('South', 'D+2')]", "for the header"),
		table("2020,2021\n1.5,2.5\n", "2020|2021 [(1.5, 2.5)]", "for the header"),
		table("place,1/22/20,1/23/20\nRome,1,2\n", "place|1/22/20|1/23/20 [('Rome', 1, 2)]"),
		table("ann,1990,1995\nbob,1985,1991\n", "f0|f1|f2 [('ann', 1990, 1995) ('bob', 1985, 1991)]", "for data"),
		table(",0\nann,1.5\nbob,2.5\n", "f0|0 [('ann', 1.5) ('bob', 2.5)]"),
		table(",0,1\n0,5,6\n1,7,8\n", "f0|0|1 [(0, 5, 6) (1, 7, 8)]"),
		table(",4,6\na,1,2\nb,3,4\n", "f0|4|6 [('a', 1, 2) ('b', 3, 4)]", "for the header"),
		table("0,1,2\n0.5,0.25,1.5\n", "0|1|2 [(0.5, 0.25, 1.5)]", "for the header"),
		table("0 1\n0.5 0.75\n", "[[0. 1.] [0.5 0.75]]", "for data"),
		table("\"7\",\"9\"\n1,2\n", "7|9 [(1, 2)]", "for the header"),
		table("nm,400,410\n1,0.5,2\n", "nm|400|410 [(1, 0.5, 2)]", "for the header"),
		table("gA\tgB\nr1\t1.5\t2\nr2\t2.5\t3\n", "f0|gA|gB [('r1', 1.5, 2) ('r2', 2.5, 3)]", "row labels"),
		table("\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" 2.5 3\n", "f0|a|b [(1, 1.5, 2) (2, 2.5, 3)]", "row labels"),
		table("\"x\"\n\"r1\" 1.5\n\"r2\" 2.5\n", "f0|x [('r1', 1.5) ('r2', 2.5)]", "row labels"),
		table("My title\n1.5 2.5 3.5\n4.5 5.5 6.5\n", "[[1.5 2.5 3.5] [4.5 5.5 6.5]]", `skipped the title "My title"`),
		table("Two words\nthen three more\nx y\n1 2\n3 4\n", "x|y [(1, 2) (3, 4)]", "skipped the title"),
		table("Author,me\nPlace,here\n\nname,n\nann,1\n", "name|n [('ann', 1)]", "skipped the title"),
		table("Details,Values,,,\na,b,c,d,e\nx,1,2,3,4\n", "a|b|c|d|e [('x', 1, 2, 3, 4)]", "skipped the title"),
		table("name,t,v\n,s,mV\nann,1,2\n", "name|t|v [('ann', 1, 2)]", `line 2: skipped ",s,mV" as units`),
		table("name,score\r\r\nann,absent\r\r\nbob,2\r\r\ncy,3\r\r\n", "name|score [('ann', 'absent') ('bob', '2') ('cy', '3')]", "is not a number", "an empty row and 1 more"),
		table("name,x\n,-\nann,1\n", "name|x [('ann', 1)]", "as units"),
		table("#DIV/0!,2,3\n4,5,6\n7,8,9\n", "f0|f1|f2 [('#DIV/0!', 2, 3) ('4', 5, 6) ('7', 8, 9)]", "for data", "is not a number"),
		table("#id,n\n1,2\n", "#id|n [(1, 2)]"),
		table("f1,,a,a\n1,2,3,4\n", "f1|f1_1|a|a_1 [(1, 2, 3, 4)]"),
	)
}

func TestRowRule(t *testing.T) {
	checkTables(t, npio.ReadCSV,
		table("a,b,c\n1,2\n3\n4,5,6\n", "a|b|c [(1, 2., nan) (3, nan, nan) (4, 5., 6.)]", `line 2: filled the short row "1,2" and 1 more row`),
		table("a,b\n1,2\n\n,\n3,4\n\n\n", "a|b [(1, 2) (3, 4)]", "skipped an empty row and 1 more row"),
		table("x\n\n1\n2\n\n", "x [(1,) (2,)]", "line 2: skipped an empty row"),
		table("a,b\n1,2\na,b\n3,4\n", "a|b [(1, 2) (3, 4)]", "line 3: skipped a copy of the header"),
		table("a,b\n1,2\n3,4\nSource: us\n", "a|b [(1, 2) (3, 4)]", `line 4: skipped "Source: us" below`),
		table("a,b\n1,2\n3,4\n\nSource: us,\nAll, rights, ours\n", "a|b [(1, 2) (3, 4)]", "empty row", "and 1 more line below"),
		table("a,b\nx,1\ny\nz,3\nw,4\n", "a|b [('x', 1.) ('y', nan) ('z', 3.) ('w', 4.)]", "short row"),
		table("a,b\nx,1\ny\n", "a|b [('x', 1.) ('y', nan)]", "short row"),
		table("n,v\na,1\nb,2\nTotal,3\n", "n|v [('a', 1) ('b', 2) ('Total', 3)]", "a row of totals"),
	)
}

func TestColumnRule(t *testing.T) {
	checkTables(t, npio.ReadCSV,
		table("district,votes\n1,10\n2,20\nAt-Large,30\n", "district|votes [('1', 10) ('2', 20) ('At-Large', 30)]", `line 4, column 1: read "district" as text, since "At-Large" is not a number`),
		table("d,n\n2024-01-31,1\nsoon,2\n", "d|n [('2024-01-31', 1) ('soon', 2)]", "is not a date"),
		table("d,n\n31/01/2024,1\n01/31/2024,2\n", "d|n [('31/01/2024', 1) ('01/31/2024', 2)]", "is no date with the day first"),
		table("host;n\n192.168.100.200;1\n192.168.100.201;2\n", "host|n [('192.168.100.200', 1) ('192.168.100.201', 2)]"),
		table("1.5D+02 2.0d-01\n3.0D0 4D+00\n", "[[150. 0.2] [3. 4.]]"),
		table("Order date,n\n45322,45322\n", "Order date|n [(45322, 45322)]", "1899-12-30"),
		table("die,n\n1d6,1\n2d8,2\n", "die|n [('1d6', 1) ('2d8', 2)]"),
		table("w,n\n1 kg,1\n2.5 kg,2\n", "w|n [('1 kg', 1) ('2.5 kg', 2)]", `end in "kg"`),
		table("p,n\n5%,1\n7,2\n", "p|n [('5%', 1) ('7', 2)]", "percent sign"),
		table("p,n\n5%,(1)\n0,-\n", "p|n [(0.05, -1.) (0., nan)]", `read "5%" as 0.05`, `read "(1)" as -1`, `read "-" as a missing value`),
		table("id,ok\n9007199254740993,true\n,NaN\n", "id|ok [('9007199254740993', 1.) ('', nan)]", "would be rounded", "as 1 and 0"),
		table("a,b\n\" 1 \",\" x \"\n", "a|b [(1, ' x ')]"),
		table("t,n\n2024-01-01T10:00+02:00,1\n", "t|n [('2024-01-01T08:00', 1)]", "as UTC"),
		table("t,n\n9999-12-31T00:00:00.1234567,1\n", "t|n [('9999-12-31T00:00:00.1234567', 1)]", "nanoseconds"),
		table("d,v\n6/17/47,1\n5/30/91,2\n", "d|v [('2047-06-17', 1) ('1991-05-30', 2)]", "1969-2068"),
		table("d,v\n13/01/24,1\n14/01/24,2\n", "d|v [('2024-01-13', 1) ('2024-01-14', 2)]", "1969-2068"),
		table("a,b\n31/01/2024,01/02/2024\n", "a|b [('2024-01-31', '2024-02-01')]", "as in another column"),
		table("d\n01.02.2024\n", "d [('2024-02-01',)]"),
		table("a,b\n01.13.2024,01.02.2024\n", "a|b [('2024-01-13', '2024-01-02')]", "as in another column"),
		table("01234,1\n00501,2\n", "[[1234 1] [501 2]]", "leading zeros"),
		table("100000000000000000000001\n", "[[1.e+23]]", "may round"),
	)
}

func TestDatesFollowTheOptions(t *testing.T) {
	with := func(option np.Option) func(io.Reader, ...np.Option) (*np.Array, error) {
		return func(r io.Reader, opts ...np.Option) (*np.Array, error) {
			return npio.ReadCSV(r, append(opts, option)...)
		}
	}
	checkTables(t, with(npio.WithDayFirst(false)), table("d\n01.02.2024\n", "d [('2024-01-02',)]"))
	checkTables(t, with(np.WithDType(dtype.Datetime64(dtype.Day))), table("d\n6/17/47\n", "d [('2047-06-17',)]", "1969-2068"))
}

func TestDecimalRule(t *testing.T) {
	checkTables(t, npio.ReadCSV,
		table("lat,lines\n59.913,\"1,2\"\n60.391,3\n63.430,4\n", "lat|lines [(59.913, '1,2') (60.391, '3') (63.43, '4')]", "only with a decimal comma"),
		table("lat,lines\n59.913,\"1,2\"\n60.391,\"3,4\"\n", "lat|lines [(59.913, '1,2') (60.391, '3,4')]", "only with a decimal comma"),
		table("lat\tlines\n59.913\t1,2\n60.391\t3\n63.430\t4\n", "lat|lines [(59.913, '1,2') (60.391, '3') (63.43, '4')]", "only with a decimal comma"),
		table("n,lines\n1,\"1,2\"\n2,3\n3,4\n", "n|lines [(1, '1,2') (2, '3') (3, '4')]", "only with a decimal comma"),
		table("n,x\n1,\"1,5\"\n2,\"2,25\"\n", "n|x [(1, 1.5) (2, 2.25)]", "with a decimal comma"),
		table("n,tel\n1,555.123.456\n", "n|tel [(1, '555.123.456')]", "as text"),
		table("a,b\n\"1,234\",5\n", "a|b [(1234, 5)]", `read "1,234" as 1234`),
		table("a,b\n\"1,234\",0.5\n", "a|b [(1234, 0.5)]"),
		table("a;b\n1,234;5\n", "a|b [(1.234, 5)]", `read "1,234" as 1.234`),
		table("a;b\n1,234;0,5\n", "a|b [(1.234, 0.5)]"),
		table("a;b\n1.234;0.5\n", "a|b [(1.234, 0.5)]"),
		table("a;b\n1.234;1\n0,5;2\n7;3\n", "a|b [(1.234e+03, 1) (5.000e-01, 2) (7.000e+00, 3)]", "as thousands"),
		table("a\tb\n1.234\t1\n1,5\t2\n2,5\t3\n", "a|b [(1234., 1) (1.5, 2) (2.5, 3)]", "as thousands", "if it is text"),
		table("a;b\n1,234;1\n1.5;2\n", "a|b [(1234., 1) (1.5, 2)]", "as thousands"),
		table("a;b\n1.5;1\n0,5;2\n", "a|b [('1.5', 1) ('0,5', 2)]", "as text"),
	)
}

func TestAWideTableGivesFewNotes(t *testing.T) {
	var notes []npio.Note
	text := strings.Repeat("a,", 99) + "a\n" + strings.Repeat("1,", 99) + "1\n" + strings.Repeat("x,", 99) + "x\n"
	must(npio.ReadCSV(strings.NewReader(text), npio.WithNotes(func(n npio.Note) { notes = append(notes, n) })))
	if len(notes) != 5 || !strings.HasSuffix(notes[4].Text, "(and 95 more like this)") {
		t.Errorf("got %q", notes)
	}
}

// Whatever the cells and however ragged the rows, each line is data, or the header, or in a note.
func TestNoRowIsLostWithoutAWord(t *testing.T) {
	cells := []string{"", "", "1", "2", "2020", "2021", "0", "1.5", "1.234", `"1,5"`, "a", "b c", "#", "#x", "# y", "-", "(m)", "1/2/24", "true", `"q"`, `"`, "Total", "---"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		delimiter, width := []string{",", ";", "\t", " ", "  "}[random.IntN(5)], 1+random.IntN(4)
		var text strings.Builder
		filled := 0
		for range 1 + random.IntN(6) {
			row := make([]string, max(width+random.IntN(9)/8-random.IntN(9)/8, 1))
			for i := range row {
				row[i] = cells[random.IntN(len(cells))]
			}
			if fmt.Fprintln(&text, strings.Join(row, delimiter)); strings.Join(row, "") != "" {
				filled++
			}
		}
		noted := false
		a, err := npio.ReadCSV(strings.NewReader(text.String()), npio.WithNotes(func(npio.Note) { noted = true }))
		if err == nil && !noted && !strings.Contains(text.String(), `"`) && a.Shape()[0] != filled && (a.Shape()[0] != filled-1 || !a.DType().IsRecord()) {
			t.Errorf("%q gave %v without a note", text.String(), a)
		}
	}
}

func TestJSONTables(t *testing.T) {
	checkTables(t, npio.ReadJSON,
		table(`[{"a": 1, "b": 2.5}, {"b": 3.5, "a": 2}]`, "a|b [(1, 2.5) (2, 3.5)]"),
		table("\ufeff{\"a\": 1, \"data\": \"x\"}\r\n\r\n{\"a\": 2, \"data\": \"\\u00e9\"}\r\n", "a|data [(1, 'x') (2, 'é')]"),
		table("[1, 2]\n[3, 4]\n", "[[1 2] [3 4]]"),
		table(`[1.5, NaN, Infinity, -Infinity, null]`, "[1.5 nan inf -inf nan]"),
		table(`[{"a": 1, "s": NaN}, {"s": "NaN!", "": true}, null]`, "a|s|f0 [(1., '', nan) (nan, 'NaN!', 1.) (nan, '', nan)]", "as 1 and 0"),
		table(`[{"p": {"x": 1}, "v": [1, 2]}, {"v": [3, 4]}, {"p": {"x": 2}}]`, "p|v [((1.,), [1., 2.]) ((nan,), [3., 4.]) ((2.,), [nan, nan])]"),
		table("[{\"a\": 1, \"n\": 1},\n{\"a\": \"n/a\", \"n\": 2}]", "a|n [('1', 1) ('n/a', 2)]", `line 2: read "a" as text`),
		table(`[{"tags": ["a", "b"]}, {"tags": []}]`, `tags [('["a","b"]',) ('[]',)]`, "differ in length"),
		table(`[{"a": "1.5"}]`, "a [('1.5',)]", "in quotes"),
		table(`[{"id": 9007199254740993}, {}]`, "id [('9007199254740993',) ('',)]", "would round"),
		table(`[10000000000000000001, null]`, "[1.e+19 nan]", "may round"),
		table(`[{"a": 1e19}, {"a": 10000000000000000001}]`, "a [(1.e+19,) (1.e+19,)]", "may round"),
		table(`{"x": [1, 2], "y": [0.5, 1.5]}`, "x|y ([1, 2], [0.5, 1.5])"),
		table(`{"schema": {}, "data": [{"a": 1}]}`, "a [(1,)]", `skipped "schema"`),
		table(`{"data": [[1, NaN]], "dtype": "float32"}`, "[[1. nan]]"),
	)
	for text, cause := range map[string]string{
		"[1,\n2,\n]": "line 3: a comma follows", "// by me\n[1]": "comments", "{'a': 1}": "double quotes", `[{"a": 1, "a": 2}]`: "twice",
		"[[1],\n[2, 3]]": "line 2: expected data of shape (1,)", "[1, 2": "ends", `["a`: "never closed", "[01]": "01", "[\"\xe9\"]": "UTF-8",
		strings.Repeat("[", 5000): "nesting", "null": "null", `[1, "a"]`: "all numbers",
	} {
		if _, err := npio.ReadJSON(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
	if a := must(npio.LoadJSON(tempFile(t, "one.jsonl", `{"data": 1}`))); shown(a) != "[('data', '<i8')] [(1,)]" {
		t.Errorf("a single line gave %s", shown(a))
	}
}
