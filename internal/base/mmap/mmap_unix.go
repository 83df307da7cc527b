//go:build unix

package mmap

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A backing is what a map needs of its file once it is made, which here is nothing.
type backing struct{}

func mapPages(f *os.File, offset, length int, access Access) (unsafe.Pointer, backing, error) {
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch access {
	case ReadOnly:
		protection = unix.PROT_READ
	case CopyOnWrite:
		flags = unix.MAP_PRIVATE | noReserve
	}
	start, err := unix.MmapPtr(int(f.Fd()), int64(offset), nil, uintptr(length), protection, flags)
	return start, backing{}, err
}

func flushPages(pages []byte, _ backing) error { return unix.Msync(pages, unix.MS_SYNC) }

func retirePages(pages []byte, _ backing) error {
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_FIXED)
	return err
}
