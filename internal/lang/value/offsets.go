package value

import "unsafe"

// PendingOffset is where compiled loops find the slice of a Run's pending Virtuals.
const PendingOffset = unsafe.Offsetof(Run{}.pending)
