// Package mmap maps files into memory. It fails by panicking with a *fault.Error.
//
// Closing a region leaves inaccessible pages at its addresses for good. Were they reused,
// a view that outlived the region would silently read other data.
package mmap

import (
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/numjit/numjit/internal/base/fault"
)

// An Access says what writing to a region does.
type Access int

// The kinds of access.
const (
	ReadOnly    Access = iota
	Shared             // writes reach the file
	CopyOnWrite        // writes stay in memory
)

// The Go runtime dies when the system runs out of maps or addresses, so these limits keep
// well short of that.
const (
	maxOpen      = 16_000
	maxAddresses = 64 << 40
)

var usage struct {
	sync.Mutex
	open, addresses int
}

// A Region is a mapped part of a file. Its methods may be called at once.
type Region struct {
	Offset int // in the file

	mu     sync.Mutex
	pages  []byte // nil if there are no bytes to map
	file   backing
	access Access
	closed bool
}

// Map maps length bytes of f from offset, and returns them. f may then be closed.
func Map(f *os.File, offset, length int, access Access) (*Region, []byte) {
	r := &Region{Offset: offset, access: access}
	if length == 0 {
		return r, make([]byte, 0, 1)
	}
	lead := offset % granularity
	admit(lead + length)
	start, file, err := mapPages(f, offset-lead, lead+length, access)
	if err != nil {
		account(-1, -lead-length)
		fault.Raise(fault.IO, "cannot map %d bytes: %w", length, err)
	}
	r.file, r.pages = file, unsafe.Slice((*byte)(start), lead+length)
	return r, r.pages[lead:]
}

// An Owner is a region with the array, of type A, that describes it. The public type is defined on it.
type Owner[A any] struct {
	region *Region
	array  *A
}

// Own pairs r with its array.
func Own[A any](r *Region, array *A) *Owner[A] { return &Owner[A]{r, array} }

// Region returns the region, which does not refer to the array.
func (o *Owner[A]) Region() *Region {
	if o == nil || o.region == nil {
		return &Region{closed: true}
	}
	return o.region
}

// Array returns the array.
func (o *Owner[A]) Array() *A { return o.array }

// granularity is a multiple of every system's alignment for offsets.
const granularity = 64 << 10

func account(open, addresses int) (fits bool) {
	usage.Lock()
	defer usage.Unlock()
	fits = open <= 0 || usage.open < maxOpen && addresses <= maxAddresses-usage.addresses
	if fits {
		usage.open, usage.addresses = usage.open+open, usage.addresses+addresses
	}
	return fits
}

func admit(length int) {
	if account(1, length) {
		return
	}
	runtime.GC() // the maps that scripts have dropped close soon after
	time.Sleep(10 * time.Millisecond)
	if !account(1, length) {
		fault.Raise(fault.Memory, "cannot map %d bytes: a process may hold %d maps at once, and map %d TiB in its life", length, maxOpen, maxAddresses>>40)
	}
}

// Flush waits until the changes have reached the file.
func (r *Region) Flush() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
		return fault.New(fault.IO, "cannot flush the map: %w", os.ErrClosed)
	case r.access != Shared || r.pages == nil:
		return nil
	}
	return os.NewSyscallError("flush", flushPages(r.pages, r.file))
}

// Close lets go of the file, whose changes the system writes in its own time. Further
// calls do nothing.
func (r *Region) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	wasOpen := !r.closed && r.pages != nil
	r.closed = true
	if !wasOpen {
		return nil
	}
	account(-1, 0)
	return os.NewSyscallError("unmap", retirePages(r.pages, r.file))
}
