package core

import "golang.org/x/sys/unix"

const canDiscard = true

// discardPages returns whole pages to the system, after which they read as zeros.
func discardPages(pages []byte) bool { return unix.Madvise(pages, unix.MADV_DONTNEED) == nil }
