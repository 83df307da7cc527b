package apilist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestUpdateOnlyAdds(t *testing.T) {
	defer func(given bool) { *Update = given }(*Update)
	for _, c := range []struct {
		update   bool
		failures int
		after    string
	}{{false, 2, "gone\nimplied\nkept\n"}, {true, 1, "added\ngone\nimplied\nkept\n"}} {
		path := filepath.Join(t.TempDir(), "listing.txt")
		if err := os.WriteFile(path, []byte("gone\nimplied\nkept\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		r := &recorder{TB: t}
		*Update = c.update
		Check(r, path, []string{"kept", "added"}, []string{"implied"})
		if len(r.failures) != c.failures || !strings.HasSuffix(r.failures[0], ": gone") {
			t.Errorf("update=%v: %q", c.update, r.failures)
		}
		if after, err := os.ReadFile(path); err != nil || string(after) != c.after {
			t.Errorf("update=%v: %q, %v", c.update, after, err)
		}
	}
}
