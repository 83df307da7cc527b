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
	EntryWordOffset  = unsafe.Offsetof(entry{}.word)
	EntryKindOffset  = unsafe.Offsetof(entry{}.kind)
)

// And those that they write to add a key.
const (
	EntryKeyOffset     = unsafe.Offsetof(entry{}.key)
	EntryDeletedOffset = unsafe.Offsetof(entry{}.deleted)
	ByHashOffset       = unsafe.Offsetof(Dict{}.byHash)
	FirstOffset        = unsafe.Offsetof(Dict{}.first)
	CountOffset        = unsafe.Offsetof(Dict{}.live)
	FilledOffset       = unsafe.Offsetof(Dict{}.filled)
)

// Where they find the parts of a Set. A slot starts with its item.
const (
	SetFrozenOffset   = unsafe.Offsetof(Set{}.Frozen)
	SetSlotsOffset    = unsafe.Offsetof(Set{}.table) + unsafe.Offsetof(setTable{}.slots)
	SetCountOffset    = unsafe.Offsetof(Set{}.table) + unsafe.Offsetof(setTable{}.live)
	SetFilledOffset   = unsafe.Offsetof(Set{}.table) + unsafe.Offsetof(setTable{}.filled)
	SetSlotStride     = unsafe.Sizeof(setSlot{})
	SetHashOffset     = unsafe.Offsetof(setSlot{}.hash)
	SetLiveOffset     = unsafe.Offsetof(setSlot{}.live)
	SetOccupiedOffset = unsafe.Offsetof(setSlot{}.occupied)
)

// The constants by which they follow Hash for short strings and for tuples.
const (
	TupleStart, TupleInner, TupleOuter, TupleEnd = xxPrime5, xxPrime2, xxPrime1, xxPrime5 ^ 3527539
)
