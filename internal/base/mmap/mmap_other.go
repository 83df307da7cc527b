//go:build !unix && !windows

package mmap

import (
	"errors"
	"os"
	"unsafe"
)

type backing struct{}

func mapPages(*os.File, int, int, Access) (unsafe.Pointer, backing, error) {
	return nil, backing{}, errors.ErrUnsupported
}

func flushPages([]byte, backing) error { return errors.ErrUnsupported }

func retirePages([]byte, backing) error { return errors.ErrUnsupported }
