package mmap

import (
	"errors"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/windows"
)

var mapViewOfFileEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("MapViewOfFileEx")

// Windows cannot replace a view with reserved pages in one step, and it gives the lowest free
// addresses to whoever asks in between. So views lie one after another, far above those.
const firstAddress = 16 << 40

var addressesUsed atomic.Uintptr

// A backing is the handle that flushes a shared view's file, or 0.
type backing windows.Handle

func mapPages(f *os.File, offset, length int, access Access) (unsafe.Pointer, backing, error) {
	protection := [...]uint32{ReadOnly: windows.PAGE_READONLY, Shared: windows.PAGE_READWRITE, CopyOnWrite: windows.PAGE_WRITECOPY}[access]
	view := [...]uintptr{ReadOnly: windows.FILE_MAP_READ, Shared: windows.FILE_MAP_WRITE, CopyOnWrite: windows.FILE_MAP_COPY}[access]
	section, err := windows.CreateFileMapping(windows.Handle(f.Fd()), nil, protection, 0, 0, nil)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = windows.CloseHandle(section) }() // the view keeps it alive
	// If something else lies in the way, such as Go's heap, the next attempt leaps over it.
	const attempts, leap = 8, 1 << 40
	span, address := uintptr(length+granularity-1)/granularity*granularity, uintptr(0)
	for range attempts {
		wanted := firstAddress + addressesUsed.Add(span) - span
		address, _, err = mapViewOfFileEx.Call(uintptr(section), view, uintptr(offset>>32), uintptr(uint32(offset)), uintptr(length), wanted)
		if address != 0 || !errors.Is(err, windows.ERROR_INVALID_ADDRESS) {
			break
		}
		addressesUsed.Add(leap)
	}
	if address == 0 {
		return nil, 0, err
	}
	var file windows.Handle
	if self := windows.CurrentProcess(); access == Shared {
		if err := windows.DuplicateHandle(self, windows.Handle(f.Fd()), self, &file, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
			return nil, 0, errors.Join(err, windows.UnmapViewOfFile(address))
		}
	}
	return unsafe.Add(nil, address), backing(file), nil
}

// flushPages takes two steps, as the first only starts the writing.
func flushPages(pages []byte, file backing) error {
	if err := windows.FlushViewOfFile(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages))); err != nil {
		return err
	}
	return windows.FlushFileBuffers(windows.Handle(file))
}

func retirePages(pages []byte, file backing) error {
	if file != 0 {
		defer func() { _ = windows.CloseHandle(windows.Handle(file)) }() // nothing was written through it
	}
	address := uintptr(unsafe.Pointer(&pages[0]))
	if err := windows.UnmapViewOfFile(address); err != nil {
		return err
	}
	_, err := windows.VirtualAlloc(address, uintptr(len(pages)), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	return err
}
