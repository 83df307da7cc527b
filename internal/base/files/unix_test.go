//go:build linux || darwin

package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/numjit/numjit/internal/base/fault"
)

func TestAnOrdinaryFileIsRenamedOverAndKeepsItsIdentity(t *testing.T) {
	path := oldFile(t)
	_ = os.Chown(path, 1234, 5678) // only root can
	labelled := unix.Setxattr(path, "user.label", []byte("x"), 0) == nil
	before := fault.Must(os.Stat(path))
	fault.Check(os.Symlink("a", path+"-link"))
	fault.Check(save(Anywhere(t.Context()), path+"-link", "new"))
	checkContent(t, path, "new")
	after := fault.Must(os.Stat(path))
	was, is := before.Sys().(*syscall.Stat_t), after.Sys().(*syscall.Stat_t)
	if os.SameFile(before, after) || after.Mode() != before.Mode() || is.Uid != was.Uid || is.Gid != was.Gid {
		t.Errorf("it was %+v and is %+v", was, is)
	}
	if _, err := unix.Getxattr(path, "user.label", nil); labelled && err != nil {
		t.Error(err)
	}
}

func TestADescriptorIsWrittenWhereItStands(t *testing.T) {
	for _, flag := range []int{os.O_APPEND, 0} { // as after >> and after >
		path := oldFile(t)
		log := fault.Must(os.OpenFile(path, os.O_WRONLY|flag, 0))
		fault.Must(log.WriteString("12345678"))
		fault.Check(os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), path+"-stdout"))
		fault.Check(save(Anywhere(t.Context()), path+"-stdout", " saved "))
		fault.Must(log.WriteString("later"))
		fault.Check(log.Close())
		checkContent(t, path, map[int]string{os.O_APPEND: "old text"}[flag]+"12345678 saved later")
	}
}

func TestCancelingStopsWhatIsBlockedOnAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	fault.Check(unix.Mkfifo(path, 0o600))
	stops := func(name string, blocked func(s Space)) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		err := func() (err error) {
			defer fault.Catch(&err)
			blocked(Anywhere(ctx))
			return nil
		}()
		if !errors.Is(err, fault.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
	stops("open", func(s Space) { s.Open(path, os.O_RDONLY) })
	both := os.NewFile(uintptr(fault.Must(unix.Open(path, unix.O_RDWR, 0))), path) // it blocks, as standard input does
	defer Release(both)
	stream := NewStream(t.Context(), both)
	stops("stream's read", func(s Space) {
		stream.Context = s.ctx
		fault.Must(stream.Read(make([]byte, 8)))
	})
	stream.Context = t.Context()
	fault.Must(both.WriteString("late"))
	if got, err := io.ReadAll(io.LimitReader(stream, 4)); string(got) != "late" {
		t.Errorf("the abandoned read kept %q, %v", got, err)
	}
	if runtime.GOOS == "linux" { // elsewhere a named pipe has no deadlines
		stops("read", func(s Space) { s.Read(path, func(f *os.File, _ int) { fault.Must(io.ReadAll(f)) }) })
		stops("write", func(s Space) { s.Replace(path, func(f *os.File) { fault.Must(f.Write(make([]byte, 4<<20))) }) })
	}
	stops("stream's write", func(s Space) { fault.Must(NewStream(s.ctx, both).Write(make([]byte, 4<<20))) })
}
