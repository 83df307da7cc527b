//go:build !amd64

package cpu

func hasF16C() bool { return false }
