package core

import "slices"

// A Warning is a doubt about a result, with the name of NumPy's class for it.
type Warning struct{ Category, Message string }

// Warns reports whether anyone waits for warnings, and so whether it is worth looking for their causes.
func (e *Env) Warns() bool { return e != nil && e.Warnings != nil }

// Warn notes a warning, if anyone waits for them. Only the goroutine that made the call may.
func (e *Env) Warn(category, message string) {
	if w := (Warning{category, message}); e.Warns() && !slices.Contains(*e.Warnings, w) {
		*e.Warnings = append(*e.Warnings, w)
	}
}
