package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
)

func save(s Space, path, content string) (err error) {
	defer fault.Catch(&err)
	s.Replace(path, func(f *os.File) {
		if fault.Must(f.WriteString(content)); content == "fail" {
			fault.Raise(fault.Value, "cannot encode")
		}
	})
	return nil
}

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "a")
	fault.Check(os.WriteFile(path, []byte("old text"), 0o640))
	return path
}

func checkContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %.40q, %v; want %.40q", filepath.Base(path), got, err, want)
	}
	if drafts, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".numjit-*")); drafts != nil {
		t.Errorf("left behind: %q", drafts)
	}
}

// mounted refuses to rename, as over a file that is bind-mounted.
type mounted struct{ anywhere }

func (mounted) Rename(_, _ string) error { return errors.New("device or resource busy") }

// closedFolder refuses new files.
type closedFolder struct{ anywhere }

func (closedFolder) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	if flag&os.O_CREATE != 0 {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return os.OpenFile(name, flag, perm)
}

func TestAFileThatCannotBeRenamedOverIsWrittenInPlace(t *testing.T) {
	for _, system := range []system{mounted{}, closedFolder{}} {
		s, path := Space{system, t.Context()}, oldFile(t)
		if save(s, path, "fail") == nil {
			t.Error("no error")
		}
		checkContent(t, path, "old text")
		for _, content := range []string{"a longer text" + strings.Repeat("\x00", 3<<20) + "!\x00", "short", ""} {
			fault.Check(save(s, path, content))
			checkContent(t, path, content)
		}
	}
}

func TestHardLinksStayOneFile(t *testing.T) {
	path := oldFile(t)
	if err := os.Link(path, path+"2"); err != nil {
		t.Skip(err)
	}
	fault.Check(save(Anywhere(t.Context()), path, "new"))
	checkContent(t, path+"2", "new")
}

func TestAnOpenFileCanBeSavedOver(t *testing.T) {
	s, path := Anywhere(t.Context()), oldFile(t)
	s.Read(path, func(*os.File, int) { fault.Check(save(s, path, "new")) })
	checkContent(t, path, "new")
}
