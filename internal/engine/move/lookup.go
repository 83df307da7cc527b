package move

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/parallel"
)

type narrow interface {
	int8 | int16 | int32 | uint8 | uint16 | uint32
}

// LookUp is Take along the first axis for indices of less than 64 bits, which it uses as they lie. It does nothing,
// and reports false, unless there are many, side by side, and each of the table's entries is one run of plain bytes.
func LookUp(env *core.Env, dst, table, indices *core.Array) bool {
	const fewest = 1 << 10
	if indices.Size() < fewest || !indices.IsSlice() || dst.Size() == 0 || table.DType().HasObject() || table.NDim() > 1 && !table.Is(core.CContiguous) {
		return false
	}
	switch indices.DType() {
	case dtype.Int8:
		lookUp[int8](env, dst, table, indices)
	case dtype.Int16:
		lookUp[int16](env, dst, table, indices)
	case dtype.Int32:
		lookUp[int32](env, dst, table, indices)
	case dtype.Uint8:
		lookUp[uint8](env, dst, table, indices)
	case dtype.Uint16:
		lookUp[uint16](env, dst, table, indices)
	case dtype.Uint32:
		lookUp[uint32](env, dst, table, indices)
	default:
		return false
	}
	return true
}

func lookUp[I narrow](env *core.Env, dst, table, indices *core.Array) {
	p, size := &Pick{Length: table.Shape()[0], Stride: table.Strides()[0]}, dst.Size()/indices.Size()*dst.DType().ItemSize()
	core.Guard(func() {
		parallel.For(env, indices.Size(), 1+0.05*float64(size), func(lo, hi int) {
			to, from, some := dst.At(lo*size), table.Data(), core.Elements[I](indices)[lo:hi]
			switch size {
			case 1:
				lookUpAs[[1]byte](to, from, some, p)
			case 2:
				lookUpAs[[2]byte](to, from, some, p)
			case 3:
				lookUpAs[[3]byte](to, from, some, p)
			case 4:
				lookUpAs[[4]byte](to, from, some, p)
			case 8:
				lookUpAs[[8]byte](to, from, some, p)
			case 16:
				lookUpAs[[16]byte](to, from, some, p)
			default:
				for i, index := range some {
					at := int(index) + p.Length&(int(index)>>63)
					if uint(at) >= uint(p.Length) {
						panic(p.outside(int(index)))
					}
					copy(bytesAt(to, i*size, size), bytesAt(from, at*p.Stride, size))
				}
			}
		})
	}, table, indices)
}

func lookUpAs[T any, I narrow](dst, table unsafe.Pointer, indices []I, p *Pick) {
	items, length, stride := unsafe.Slice((*T)(dst), len(indices))[:len(indices)], p.Length, p.Stride
	for i, index := range indices {
		at := int(index) + length&(int(index)>>63)
		if uint(at) >= uint(length) {
			panic(p.outside(int(index)))
		}
		items[i] = *(*T)(unsafe.Add(table, at*stride))
	}
}
