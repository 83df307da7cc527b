package mmap

import "golang.org/x/sys/unix"

// noReserve lets a private map be larger than memory, as only the pages written need any.
const noReserve = unix.MAP_NORESERVE
