// Package typetest reads the tables of expected results that tests of the type system share.
package typetest

import (
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
)

// Rows returns the cells of a tab-separated file, without its header row.
func Rows(t testing.TB, path string) (rows [][]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	if len(rows) < 2 {
		t.Fatalf("%s has no rows", path)
	}
	return rows[1:]
}

// DType reads a table's spelling of a dtype, in which {a:i4,b:f8} is a record and
// i2[2x3] a subarray.
func DType(s string) dtype.DType {
	if list, ok := strings.CutPrefix(s, "{"); ok {
		var fields []dtype.Field
		for entry := range strings.SplitSeq(strings.TrimSuffix(list, "}"), ",") {
			name, format, _ := strings.Cut(entry, ":")
			fields = append(fields, dtype.Field{Name: name, Type: DType(format)})
		}
		return dtype.Record(fields...)
	}
	if base, shape, ok := strings.Cut(s, "["); ok {
		s = "(" + strings.NewReplacer("x", ",", "]", ",)").Replace(shape) + base
	}
	return dtype.MustParse(s)
}
