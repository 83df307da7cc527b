// Package apilist holds tests to the listings in the folder api, which say what users may rely on.
package apilist

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

// Update says whether the flag -update was given.
var Update = flag.Bool("update", false, "add new features to the listings, and rewrite generated pages")

// Check fails t for each line of the listing at path that is neither a feature nor implied by
// one, and for each feature that is not listed. With -update it lists those instead. It never
// takes a line out.
func Check(t testing.TB, path string, features, implied []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(listed, slices.Concat(features, implied)) {
		t.Errorf("gone or changed, which breaks users' programs: %s", line)
	}
	added := without(features, listed)
	if !*Update {
		for _, line := range added {
			t.Errorf("not in %s (make it internal, or promise it with -update): %s", path, line)
		}
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(listed, added...))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

// without returns the lines that are not among others.
func without(lines, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}
