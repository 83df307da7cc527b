package value

import "io"

// Process is what a run sees of the process around it, besides its output and its files.
// The zero Process grants nothing.
type Process struct {
	Stdin   io.Reader
	Stderr  io.Writer
	Args    []string // sys.argv
	Environ []string // NAME=value
}
