//go:build !linux

package core

const canDiscard = false

func discardPages([]byte) bool { return false }
