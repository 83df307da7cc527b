//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

var (
	openShared = os.OpenFile
	renameOver = os.Rename
)

// descriptor returns a copy of the process's descriptor that one of the names stands for, if
// that is a file or a socket. Opening the name would lose its place in the file, or fail.
func (s Space) descriptor(names []string) *os.File {
	for _, name := range names {
		dir, base := filepath.Split(name)
		fd, err := strconv.Atoi(base)
		if err != nil || s.system != (anywhere{}) || !isSameFile(dir+".", "/dev/fd") && !isSameFile(dir+".", "/proc/self/fd") {
			continue
		}
		if info, err := os.Stat(name); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 {
			return nil
		}
		if duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0); err == nil {
			return os.NewFile(uintptr(duplicate), names[0])
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// isShared reports whether others reach a file by another way than the last of the names: by a
// hard link, as the process's output, or through a descriptor.
func isShared(_ *os.File, info fs.FileInfo, names []string) bool {
	return info.Sys().(*syscall.Stat_t).Nlink != 1 || isStandardOutput(info) ||
		slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "/proc/") })
}

// copyIdentity gives a file the owner, group, permissions and attributes of another, and reports
// whether it could.
func copyIdentity(to, from *os.File, info fs.FileInfo) bool {
	owner := info.Sys().(*syscall.Stat_t)
	own, err := to.Stat()
	if err != nil {
		return false
	}
	if now := own.Sys().(*syscall.Stat_t); (now.Uid != owner.Uid || now.Gid != owner.Gid) && to.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		return false
	}
	return copyAttributes(to, from) && (own.Mode().Perm() == info.Mode().Perm() || to.Chmod(info.Mode().Perm()) == nil)
}
