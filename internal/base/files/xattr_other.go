//go:build unix && !linux && !darwin

package files

import "os"

func copyAttributes(_, _ *os.File) bool { return true }
