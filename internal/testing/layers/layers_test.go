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
// A folder includes all below it.
var rules = []struct{ folders, unknown string }{
	{"internal/base internal/array/layout internal/jit", "dtype"},
	{"internal/base internal/array dtype", "internal/jit internal/engine"},
	{"dtype internal/engine/ops", "internal/array/core"},
	{"internal/engine/parallel", "internal/jit"},
	{"internal/base internal/jit internal/array internal/engine/kernel internal/engine/ops", "internal/algo"},
	{"internal/array internal/engine/kernel internal/algo internal/format/npy", "np"},
	{"np ma linalg fft random polynomial special emath npstrings npio interop internal/format", "internal/vm internal/lang"},
	{"internal/vm/jitcode internal/vm/listing internal/vm/tracer", "dtype internal/lang"},
	{"internal/lang/syntax", "internal/lang/value"},
	{"internal/lang/value internal/lang/builtin internal/lang/bind internal/lang/numpy", "internal/vm/tracer internal/vm/listing internal/lang/syntax"},
	{"internal/lang/builtin internal/lang/bind", "internal/lang/numpy internal/lang/stdlib"},
	{"internal/lang/compile internal/lang/host", "internal/lang/numpy internal/vm/tracer"},
	{"internal/lang", "script"},
	{"internal/lang script", "internal/cli"},
	{"zarr internal/format", "chunked internal/chunks"},
	{"zarr chunked internal/chunks", "internal/lang internal/cli"},
	{"script internal/lang internal/cli", "chunked/nptemporal"},
}

func within(path, folder string) bool {
	return strings.HasPrefix(path+"/", folder+"/")
}

// dependencies returns all that each package of the module depends on.
func dependencies(t *testing.T) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../../../...")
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
		if _, err := os.ReadDir("../../../" + own[0]); err != nil { // so that an edit there drops the cached result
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
			if _, err := os.Stat("../../../" + folder); err != nil {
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

func TestHeavyModulesStayInTheirPackages(t *testing.T) {
	const tables, temporal = "/arrow-go/ /parquet-go/ /flatbuffers/ /brotli", "go.temporal.io/ google.golang.org/grpc"
	for folders, heavy := range map[string]string{
		"np npio special interop/nptable": tables + " /lz4 /minio-go/ net/http " + temporal,
		"cmd/numjit":                      "/minio-go/ net/http " + temporal, // which would slow its start
		"script zarr chunked":             tables + " /minio-go/ net/http " + temporal,
		"zarr/web":                        "/minio-go/ " + temporal,
		"zarr/s3":                         temporal,
	} {
		cmd := exec.Command("go", "list", "-deps")
		for folder := range strings.FieldsSeq(folders) {
			cmd.Args = append(cmd.Args, module+folder)
		}
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq(heavy) {
			if strings.Contains(string(out), name) {
				t.Errorf("one of %s links %s", folders, name)
			}
		}
	}
}
