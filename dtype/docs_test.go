package dtype_test

import (
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
)

func markdownTable(cell func(row, column dtype.DType) string) string {
	codes := strings.Fields("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16")
	table := "| | " + strings.Join(codes, " | ") + " |\n|" + strings.Repeat("---|", len(codes)+1) + "\n"
	for _, row := range codes {
		table += "| **" + row + "** |"
		for _, column := range codes {
			table += " " + cell(dtype.MustParse(row), dtype.MustParse(column)) + " |"
		}
		table += "\n"
	}
	return table
}

func TestTablesInTheManual(t *testing.T) {
	page, err := os.ReadFile("../docs/reference/dtypes.md")
	if err != nil {
		t.Fatal(err)
	}
	letters := map[string]string{"no": "=", "safe": "s", "same_kind": "k", "unsafe": "u"}
	for _, table := range []string{
		markdownTable(func(from, to dtype.DType) string { return letters[strictest(from, to)] }),
		markdownTable(func(a, b dtype.DType) string {
			common, _ := dtype.Promote(a, b)
			return common.TypeStr()[1:]
		}),
	} {
		if !strings.Contains(string(page), table) {
			t.Errorf("docs/reference/dtypes.md lacks this table:\n%s", table)
		}
	}
}
