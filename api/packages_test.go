package api_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module = "github.com/numjit/numjit/"

// notLibraries are the folders whose packages users do not import.
var notLibraries = []string{".git", "api", "bench", "cmd", "conformance", "examples", "internal", "testdata"}

// publicSources returns the source files of each public package, by its import path.
func publicSources() (map[string][]string, error) {
	sources := map[string][]string{}
	err := filepath.WalkDir("..", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && slices.Contains(notLibraries, d.Name()):
			return fs.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			pkg := module + strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../")
			sources[pkg] = append(sources[pkg], path)
		}
		return nil
	})
	return sources, err
}

// goList returns the lines of go list, for the packages and all that they import.
func goList(args ...string) ([]string, error) {
	cmd := exec.Command("go", append([]string{"list", "-deps"}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.Split(strings.TrimSpace(string(out)), "\n"), err
}

var loadPackages = sync.OnceValues(func() (packages []*types.Package, err error) {
	sources, err := publicSources()
	if err != nil {
		return nil, err
	}
	args := []string{"-export", "-f", "{{.ImportPath}}={{.Export}}"}
	for path := range sources {
		args = append(args, path)
	}
	lines, err := goList(args...)
	if err != nil {
		return nil, err
	}
	compiled := map[string]string{}
	for _, line := range lines {
		path, file, _ := strings.Cut(line, "=")
		compiled[path] = file
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for path := range sources {
		pkg, err := from.Import(path)
		if err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
})

func publicPackages(t *testing.T) []*types.Package {
	packages, err := loadPackages()
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func TestLibrariesLeaveOutTheCommandsDependencies(t *testing.T) {
	var paths []string
	for _, pkg := range publicPackages(t) {
		if !slices.Contains([]string{"zarr/web", "zarr/s3", "chunked/nptemporal"}, strings.TrimPrefix(pkg.Path(), module)) { // the network is their job
			paths = append(paths, pkg.Path())
		}
	}
	imported, err := goList(paths...)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range imported {
		for _, heavy := range []string{"github.com/spf13/", "github.com/peterh/", "gonum.org/v1/plot", module + "internal/cli", "net/http", "runtime/cgo", "testing"} {
			if strings.HasPrefix(path, heavy) {
				t.Errorf("a public package imports %s", path)
			}
		}
	}
}
