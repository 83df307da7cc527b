package value

import "unsafe"

// PendingOffset is where compiled loops find the slice of a Run's pending Virtuals.
const PendingOffset = unsafe.Offsetof(Run{}.pending)

// Where compiled loops find the parts of a Dict.
const (
	SlotsOffset      = unsafe.Offsetof(Dict{}.slots)
	EntriesOffset    = unsafe.Offsetof(Dict{}.entries)
	EntryStride      = unsafe.Sizeof(entry{})
	EntryValueOffset = unsafe.Offsetof(entry{}.value)
	EntryWordOffset  = unsafe.Offsetof(entry{}.probe) + unsafe.Offsetof(probe{}.word)
	EntryKindOffset  = unsafe.Offsetof(entry{}.probe) + unsafe.Offsetof(probe{}.kind)
)
