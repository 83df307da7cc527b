package dtype

import "github.com/numjit/numjit/internal/base/fault"

// ByteOrder returns '=' for native order, '>' for big-endian, and '|' where order
// does not apply. Every supported machine is little-endian.
func (d DType) ByteOrder() byte {
	switch {
	case !d.hasOrder():
		return '|'
	case d.p.swapped:
		return '>'
	}
	return '='
}

func (d DType) hasOrder() bool { return d.Kind() != KindVoid && !d.HasObject() && d.Alignment() > 1 }

// Native returns d, with all its fields, in the machine's byte order.
func (d DType) Native() DType {
	if d.p == nil || !d.p.foreign {
		return d
	}
	return d.NewByteOrder('=')
}

// NewByteOrder returns d, with all its fields, in another byte order: 'S' swaps it,
// '<' and '=' are little-endian, '>' is big-endian and '|' changes nothing.
// The letters L, N, B and I stand for the last four. It panics on any other order.
func (d DType) NewByteOrder(order byte) DType {
	switch {
	case d.IsSubarray():
		return Subarray(d.p.base.NewByteOrder(order), d.p.shape...)
	case d.IsRecord():
		fields := d.Fields()
		for i := range fields {
			fields[i].Type = fields[i].Type.NewByteOrder(order)
		}
		return newRecord(fields, d.p.size, d.p.aligned)
	}
	switch order {
	case 'S', 's':
		return d.withSwap(d.IsNative())
	case '<', '=', 'L', 'l', 'N', 'n':
		return d.withSwap(false)
	case '>', 'B', 'b':
		return d.withSwap(true)
	case '|', 'I', 'i':
		return d
	}
	panic(fault.New(fault.Value, "byteorder not recognized (got '%c')", order))
}

func (d DType) withSwap(swapped bool) DType {
	if !d.hasOrder() || d.p.swapped == swapped {
		return d
	}
	twin := *d.p
	twin.swapped, twin.foreign = swapped, swapped
	return intern(twin)
}
