package files

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// openShared is os.OpenFile, but lets a file that is open for reading be replaced, as an
// archive may be.
func openShared(name string, flag int, perm fs.FileMode) (*os.File, error) {
	f, err := os.OpenFile(name, flag, perm)
	if err != nil || flag != os.O_RDONLY {
		return f, err
	}
	// It is opened anew only now, since package os knows about long paths, devices and errors.
	wide, err := windows.UTF16PtrFromString(name)
	if info, statErr := f.Stat(); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return f, nil
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(wide, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return f, nil
	}
	Release(f)
	return os.NewFile(uintptr(handle), name), nil
}

// renameOver renames within one folder. Unlike os.Rename, a root's can replace an open file.
func renameOver(from, to string) error {
	if err := os.Rename(from, to); err == nil {
		return nil
	}
	root, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer Release(root)
	return root.Rename(filepath.Base(from), filepath.Base(to))
}

func (Space) descriptor([]string) *os.File { return nil }

// isShared reports whether a file has hard links, or is the process's output.
func isShared(f *os.File, info fs.FileInfo, _ []string) bool {
	var about windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &about) == nil && about.NumberOfLinks > 1 || isStandardOutput(info)
}

// copyIdentity leaves the new file the permissions of its folder.
func copyIdentity(_, _ *os.File, _ fs.FileInfo) bool { return true }
