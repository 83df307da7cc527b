package files

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
)

const maxLinks = 40

// Replace gives a file the content that write writes, or else leaves it as it was.
//
// A new file takes the old one's place by a rename, with its owner and permissions. Where that
// fails, or would part the path from others who hold the file, the finished content is copied
// into the old file instead. A pipe, a device or an open descriptor such as /dev/stdout is
// written directly, where it stands.
func (s Space) Replace(path string, write func(f *os.File)) {
	names := s.followLinks(path)
	if f := s.descriptor(names); f != nil {
		defer Release(f)
		write(f)
		return
	}
	old, err := s.open(path, os.O_WRONLY)
	if errors.Is(err, fs.ErrNotExist) {
		s.create(names[len(names)-1], write)
		return
	}
	fault.Check(err)
	defer Release(old)
	if info := fault.Must(old.Stat()); info.Mode().IsRegular() {
		s.replace(names, old, info, write)
		return
	}
	defer s.watch(old)()
	write(old)
}

// followLinks returns path, and each name that it leads to. The last need not exist. It does
// not clean them, as ".." after a linked folder is not lexical.
func (s Space) followLinks(path string) (names []string) {
	for range maxLinks {
		names = append(names, path)
		target, err := s.Readlink(path)
		if err != nil {
			return names
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	panic(fault.New(fault.IO, "%s: too many levels of symbolic links", path))
}

// A draft is a hidden file, which gets the new content first.
type draft struct {
	*os.File
	system
	path string
}

func (s Space) draftBeside(path string, perm fs.FileMode) (*draft, error) {
	dir, _ := filepath.Split(path)
	d := &draft{system: s.system, path: dir + ".numjit-" + rand.Text()[:12]}
	var err error
	d.File, err = s.OpenFile(d.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		cause.Op, cause.Path = "create", path
	}
	return d, err
}

func (d *draft) discard() {
	Release(d.File)
	_ = d.Remove(d.path) // it is gone after a rename
}

// publish renames the draft, so that a power cut leaves the old file or all of the new one.
func (d *draft) publish(path string) error {
	fault.Check(d.Sync())
	fault.Check(d.Close()) // Windows renames no open file
	if err := d.Rename(d.path, path); err != nil {
		return err
	}
	dir, _ := filepath.Split(path)
	if folder, err := d.OpenFile(dir+".", os.O_RDONLY, 0); err == nil {
		_ = folder.Sync() // not every system can
		Release(folder)
	}
	return nil
}

func (s Space) create(path string, write func(f *os.File)) {
	d := fault.Must(s.draftBeside(path, 0o666))
	defer d.discard()
	write(d.File)
	fault.Check(d.publish(path))
}

func (s Space) replace(names []string, old *os.File, info fs.FileInfo, write func(f *os.File)) {
	path := names[len(names)-1]
	d, err := s.draftBeside(path, 0o600)
	mayRename := err == nil && !isShared(old, info, names)
	if err != nil { // the folder is not writable
		if d, err = Anywhere(s.ctx).draftBeside(filepath.Join(os.TempDir(), "-"), 0o600); err != nil {
			fault.Check(old.Truncate(0))
			write(old)
			fault.Check(old.Sync())
			return
		}
	}
	defer d.discard()
	write(d.File)
	if mayRename && copyIdentity(d.File, old, info) {
		Release(old) // Windows replaces no open file
		if d.publish(path) == nil {
			return
		}
		d.File, old = fault.Must(d.OpenFile(d.path, os.O_RDONLY, 0)), fault.Must(s.open(path, os.O_WRONLY))
		defer Release(old)
	}
	overwrite(old, info.Size(), d.File)
}

// overwrite copies a file over one of the given size. It changes the length first, as that is
// what a full disk refuses, and the old content is then still whole.
func overwrite(old *os.File, size int64, from *os.File) {
	newSize := fault.Must(from.Seek(0, io.SeekEnd))
	if err := errors.Join(appendSparse(old, from, size, newSize), old.Truncate(newSize)); err != nil {
		_ = old.Truncate(size)
		fault.Check(err)
	}
	fault.Must(io.Copy(io.NewOffsetWriter(old, 0), io.NewSectionReader(from, 0, min(size, newSize))))
	fault.Check(old.Sync())
}

// appendSparse copies the bytes from start to end, and leaves holes for zeros, which are most
// of a new file for a map.
func appendSparse(to, from *os.File, start, end int64) error {
	buffer := make([]byte, min(max(end-start, 0), 1<<20))
	for at := start; at < end; at += int64(len(buffer)) {
		chunk := buffer[:min(end-at, int64(len(buffer)))]
		_, err := from.ReadAt(chunk, at)
		if err == nil && slices.Max(chunk) != 0 {
			_, err = to.WriteAt(chunk, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isStandardOutput reports whether the process's output or errors go to a file.
func isStandardOutput(info fs.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(f *os.File) bool {
		standard, err := f.Stat()
		return err == nil && os.SameFile(standard, info)
	})
}
