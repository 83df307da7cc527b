package core

import "unsafe"

// Where compiled loops find the parts of an Array. Dims points to the shape and then the strides.
const (
	DataOffset  = unsafe.Offsetof(Array{}.data)
	DimsOffset  = unsafe.Offsetof(Array{}.dims)
	DTypeOffset = unsafe.Offsetof(Array{}.dtype)
	NDimOffset  = unsafe.Offsetof(Array{}.ndim)
	FlagsOffset = unsafe.Offsetof(Array{}.flags)
)
