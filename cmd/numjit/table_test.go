package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTablesGoWhereCSVDoes(t *testing.T) {
	const samples = "../../interop/nptable/testdata/"
	expect := func(stdin, want string, args ...string) {
		t.Helper()
		if stdout, stderr, _ := numjit(t.Context(), stdin, args...); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%q printed %q and %q, want %q", args, stdout, stderr, want)
		}
	}
	for _, extension := range []string{".parquet", ".arrow", ".feather"} {
		path := filepath.Join(t.TempDir(), "t"+extension)
		expect("day,city,rain\n2024-01-02,Oslo,1.5\n2024-01-03,Lima,\n", "", "eval", "t", "t=-", "-o", path)
		expect("", "[('2024-01-02', 'Oslo', 1.5) ('2024-01-03', 'Lima', nan)]", "eval", "print(t)", "t="+path)
		expect("", "['Oslo' 'Lima']", "eval", "print(x)", "x="+path+":city")
		expect("", `Did you mean`, "info", path+":citi")
		whole, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		expect(string(whole), "rain", "info", "-")
		expect(string(whole[:len(whole)-9]), "malformed or truncated", "info", "-")
		expect("", "", "eval", "np.eye(2)", "-o", path)
		expect("", "[0. 1.]", "eval", "print(x)", "x="+path+":f1")
	}
	expect("", `column "text" has nulls`, "info", samples+"kinds.feather")
	expect("", `skipped the column "ragged"`, "info", samples+"spark.parquet")
}
