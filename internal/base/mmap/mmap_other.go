//go:build !unix && !windows

package mmap

import (
	"errors"
	"os"
	"unsafe"
)

func mapPages(*os.File, int, int, Access) (unsafe.Pointer, error) { return nil, errors.ErrUnsupported }

func flushPages([]byte) error { return errors.ErrUnsupported }

func retirePages([]byte) error { return errors.ErrUnsupported }
