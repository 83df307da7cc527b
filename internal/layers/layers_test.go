package layers

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/numjit/numjit/"

// Each rule names folders, and those that they must not depend on, however indirectly.
// A folder includes all below it, unless it ends in a dot.
var rules = []struct{ folders, unknown string }{
	{"internal/fault internal/layout internal/jit", "dtype"},
	{"dtype", "internal/jit"},
	{"dtype internal/ops", "internal/core"},
	{"internal/core internal/element internal/parallel", "internal/jit"},
	{"internal/kernel internal/gemm internal/factor internal/fourier internal/sorting internal/random internal/npy", "np"},
	{"np linalg fft random polynomial emath npstrings npio interop", "internal/jitcode internal/lang"},
	{"internal/jitcode. internal/jitcode/listing internal/jitcode/tracer", "dtype internal/lang"},
	{"internal/lang/syntax", "internal/lang/value"},
	{"internal/lang/value internal/lang/builtin internal/lang/bind", "internal/jitcode internal/lang/syntax"},
	{"internal/lang/compile internal/lang/host", "internal/lang/bind internal/jitcode/tracer"},
	{"internal/lang", "script"},
	{"internal/lang script", "internal/cli"},
}

func within(path, folder string) bool {
	if exact, ok := strings.CutSuffix(folder, "."); ok {
		return path == exact
	}
	return strings.HasPrefix(path+"/", folder+"/")
}

// dependencies returns all that each package of the module depends on.
func dependencies(t *testing.T) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../../...")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		var own []string
		for path := range strings.FieldsSeq(line) {
			if folder, ok := strings.CutPrefix(path, module); ok {
				own = append(own, folder)
			}
		}
		all[own[0]] = own[1:]
		if _, err := os.ReadDir("../../" + own[0]); err != nil { // so that an edit there drops the cached result
			t.Fatal(err)
		}
	}
	return all
}

func TestImportsPointOneWay(t *testing.T) {
	all := dependencies(t)
	for _, rule := range rules {
		folders, unknown := strings.Fields(rule.folders), strings.Fields(rule.unknown)
		for _, folder := range slices.Concat(folders, unknown) {
			if _, err := os.Stat("../../" + strings.TrimSuffix(folder, ".")); err != nil {
				t.Errorf("a rule is out of date: %v", err)
			}
		}
		for pkg, used := range all {
			if i := slices.IndexFunc(used, inAny(unknown)); i >= 0 && inAny(folders)(pkg) {
				t.Errorf("%s depends on %s", pkg, used[i])
			}
		}
	}
}

func inAny(folders []string) func(path string) bool {
	return func(path string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
	}
}
