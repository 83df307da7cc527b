package mmap

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapPages(f *os.File, offset, length int, access Access) (unsafe.Pointer, error) {
	protection := [...]uint32{ReadOnly: windows.PAGE_READONLY, Shared: windows.PAGE_READWRITE, CopyOnWrite: windows.PAGE_WRITECOPY}[access]
	view := [...]uint32{ReadOnly: windows.FILE_MAP_READ, Shared: windows.FILE_MAP_WRITE, CopyOnWrite: windows.FILE_MAP_COPY}[access]
	section, err := windows.CreateFileMapping(windows.Handle(f.Fd()), nil, protection, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	address, err := windows.MapViewOfFile(section, view, uint32(offset>>32), uint32(offset), uintptr(length))
	_ = windows.CloseHandle(section) // the view keeps it alive
	return unsafe.Add(nil, address), err
}

func flushPages(pages []byte) error {
	return windows.FlushViewOfFile(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)))
}

// retirePages takes two steps, and fails if another thread takes the addresses between them.
func retirePages(pages []byte) error {
	address := uintptr(unsafe.Pointer(&pages[0]))
	if err := windows.UnmapViewOfFile(address); err != nil {
		return err
	}
	_, err := windows.VirtualAlloc(address, uintptr(len(pages)), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	return err
}
