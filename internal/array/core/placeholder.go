package core

import "unsafe"

// A placeholder is a header without memory, on which a plan is worked out. Its address lies
// where no machine has memory and the collector does not look, so views of it have offsets
// and overlaps as real ones do, and touching it faults at once.
const noMemory = 1 << 62

// DescribePlaceholder fills in a new header as a placeholder with like's layout, at the
// given distance from other placeholders.
func (a *Array) DescribePlaceholder(like *Array, address int) {
	a.copyLayout(like)
	a.PlaceAt(address)
}

// PlaceAt makes a described header a placeholder.
func (a *Array) PlaceAt(address int) { a.data = unsafe.Add(nil, noMemory+address) }

// Over returns an array with like's layout whose first element lies at data.
func Over(data unsafe.Pointer, like *Array) *Array {
	a := &Array{data: data}
	a.copyLayout(like)
	return a
}

// Origin returns the array that a views, or else a, and the bytes from its first element to a's.
func (a *Array) Origin() (root *Array, offset int) {
	root = a.root()
	return root, int(uintptr(a.data) - uintptr(root.data))
}
