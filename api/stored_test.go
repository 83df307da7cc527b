package api_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/script"
)

// What a release wrote opens whole in every later one. Each release has a folder, named for its commit.
func TestReleasedFilesOpen(t *testing.T) {
	source := string(fault.Must(os.ReadFile("testdata/stored.script")))
	vars := fault.Must(fault.Must(script.Compile("stored.script", source)).Run(t.Context(), nil))
	paths := fault.Must(filepath.Glob("testdata/*/*.*"))
	if len(paths) == 0 {
		t.Fatal("no files are kept")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			wanted := vars["arrays"].(map[string]any)
			name, format, _ := strings.Cut(filepath.Base(path), ".")
			same := func(name string, got *np.Array, err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
				want := wanted[name].(*np.Array)
				if !bytes.Equal(fault.Must(got.Copy().MarshalBinary()), fault.Must(want.Copy().MarshalBinary())) {
					t.Errorf("%s is %#v, not %#v", name, got, want)
				}
			}
			switch format {
			case "npy":
				got, err := npio.Load(path)
				same(name, got, err)
			case "csv":
				got, err := npio.LoadCSV(path)
				same(name, got, err)
			case "json":
				var got np.Array
				same(name, &got, json.Unmarshal(fault.Must(os.ReadFile(path)), &got))
				loaded, err := npio.LoadJSON(path)
				same(name, loaded, err)
			default:
				open := npio.OpenNPZ
				if format == "safetensors" {
					open, wanted = npio.OpenSafetensors, vars["numbers"].(map[string]any)
				}
				archive := fault.Must(open(path))
				defer func() { _ = archive.Close() }()
				for name := range wanted {
					got, err := archive.Load(name)
					same(name, got, err)
				}
			}
		})
	}
}
