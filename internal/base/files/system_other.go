//go:build !unix && !windows

package files

import (
	"io/fs"
	"os"
)

var (
	openShared = os.OpenFile
	renameOver = os.Rename
)

func (Space) descriptor([]string) *os.File { return nil }

func isShared(_ *os.File, info fs.FileInfo, _ []string) bool { return isStandardOutput(info) }

func copyIdentity(to, _ *os.File, info fs.FileInfo) bool { return to.Chmod(info.Mode().Perm()) == nil }
