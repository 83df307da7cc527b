package opt

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/jit/ir"
)

var update = flag.Bool("update", false, "rewrite the expected listings")

// Each file holds a body and then its listing once folded, with the scope of each
// instruction. Operand 0 is broadcast.
func TestGolden(t *testing.T) {
	const divider = "---\n"
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		src, want, _ := strings.Cut(string(data), divider)
		body, err := ir.Parse(src)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		k := FoldKernel(&ir.Kernel{Operands: []ir.Operand{{Size: 8}, {Size: 8, Step: 8}}, Body: body})
		if err := k.Verify(); err != nil {
			t.Errorf("%s: %v", file, err)
		}
		got, lines := "", slices.Collect(strings.Lines(k.Body.String()))[len(body.Tables):]
		for i, scope := range Scopes(k, k.Body)[1:] {
			got += fmt.Sprintf("%-4s%s", [...]string{"dead", "once", "row", ""}[scope], lines[i])
		}
		if *update {
			err = os.WriteFile(file, []byte(src+divider+got), 0o600)
		} else if got != want {
			t.Errorf("%s: got\n%swant\n%s", file, got, want)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
