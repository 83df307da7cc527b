package datafile

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/np"
)

// Complete returns the folders, the files of a known format and the archive members whose
// names start with what was typed.
func Complete(typed string) (specs []string) {
	if path, _, keyed := splitKey(typed); keyed {
		if format := byExtension(path); format != nil && format.open != nil || isLocalOrNamedZarr(path) {
			_ = np.Try(func() { // what cannot be opened has no completions
				f := (&Loader{Env: &core.Env{Context: context.Background()}}).Open(path)
				defer f.Close()
				for _, key := range f.Keys() {
					specs = append(specs, path+":"+key)
				}
			})
		}
	} else {
		dir, _ := filepath.Split(typed)
		entries, _ := os.ReadDir(filepath.Clean(dir))
		for _, e := range entries {
			if e.IsDir() && isNamedZarr(e.Name()) {
				specs = append(specs, dir+e.Name())
			} else if e.IsDir() {
				specs = append(specs, dir+e.Name()+"/")
			} else if byExtension(e.Name()) != nil {
				specs = append(specs, dir+e.Name())
			}
		}
	}
	return slices.DeleteFunc(specs, func(spec string) bool { return !strings.HasPrefix(spec, typed) || Printable(spec) != spec })
}
