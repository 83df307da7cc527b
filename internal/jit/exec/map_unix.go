//go:build unix

package exec

import "golang.org/x/sys/unix"

func mapCode(code []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, code)
	flush(pages)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmap(pages)
		return nil, err
	}
	return pages, nil
}

// unmap can only leak the pages if it fails, and has nobody to tell.
func unmap(pages []byte) { _ = unix.Munmap(pages) }
