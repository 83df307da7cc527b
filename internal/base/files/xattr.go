//go:build linux || darwin

package files

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes copies the extended attributes, which on Linux hold access control lists.
func copyAttributes(to, from *os.File) bool {
	const most = 64 << 10 // Linux's limit for the names, and for a value
	n, err := unix.Flistxattr(int(from.Fd()), nil)
	if err != nil || n == 0 { // an error means that the file system has none
		return true
	}
	buffer := make([]byte, most)
	if n, err = unix.Flistxattr(int(from.Fd()), buffer); err != nil {
		return false
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(buffer[:n]), "\x00"), "\x00") {
		if n, err = unix.Fgetxattr(int(from.Fd()), name, buffer); err == nil {
			err = unix.Fsetxattr(int(to.Fd()), name, buffer[:n], 0)
		}
		// The system labels each new file itself.
		if err != nil && !strings.HasPrefix(name, "security.") && !strings.HasPrefix(name, "com.apple.") {
			return false
		}
	}
	return true
}
