//go:build unix && !linux

package mmap

const noReserve = 0
