package blosc

import "unsafe"

// ShuffleBytes writes the first byte of each element of src, then each second byte, and so on.
// Bytes past the last whole element stay where they are.
func ShuffleBytes(dst, src []byte, typeSize int) {
	n := len(src) / typeSize
	transpose(dst, src, n, typeSize)
	copy(dst[n*typeSize:], src[n*typeSize:])
}

// UnshuffleBytes undoes ShuffleBytes.
func UnshuffleBytes(dst, src []byte, typeSize int) {
	n := len(src) / typeSize
	transpose(dst, src, typeSize, n)
	copy(dst[n*typeSize:], src[n*typeSize:])
}

// shuffleBits is like ShuffleBytes for each bit, of a multiple of eight elements.
func shuffleBits(dst, src []byte, typeSize int) {
	n := len(src) / typeSize
	ShuffleBytes(dst, src, typeSize)
	b := borrow(n)
	defer scratch.Put(b)
	for i := range typeSize {
		plane := dst[i*n : (i+1)*n]
		transposeBits(*b, plane)
		transpose(plane, *b, n/8, 8)
	}
}

// unshuffleBits undoes shuffleBits, and overwrites src.
func unshuffleBits(dst, src []byte, typeSize int) {
	n := len(src) / typeSize
	for i := range typeSize {
		plane := src[i*n : (i+1)*n]
		transpose(dst, plane, 8, n/8)
		transposeBits(plane, dst[:n])
	}
	UnshuffleBytes(dst, src, typeSize)
}

// transposeBits transposes each eight bytes as a matrix of bits.
func transposeBits(dst, src []byte) {
	for i := 0; i+8 <= len(src); i += 8 {
		x := le.Uint64(src[i:])
		t := (x ^ x>>7) & 0x00aa00aa00aa00aa
		x ^= t ^ t<<7
		t = (x ^ x>>14) & 0x0000cccc0000cccc
		x ^= t ^ t<<14
		t = (x ^ x>>28) & 0x00000000f0f0f0f0
		le.PutUint64(dst[i:], x^t^t<<28)
	}
}

// transpose writes the transpose of a matrix of bytes, eight at a time where its shape allows.
func transpose(dst, src []byte, rows, columns int) {
	if rows*columns == 0 {
		return
	}
	dst, src = dst[:rows*columns], src[:rows*columns]
	to, from := unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0])
	doneRows, doneColumns := rows&^7, columns&^7
	switch {
	case rows == 1 || columns == 1:
		copy(dst, src)
		return
	case rows == 2 || rows == 4:
		doneRows = rows
		interleave(to, from, rows, columns)
	case columns == 2 || columns == 4:
		doneColumns = columns
		separate(to, from, rows, columns)
	default:
		for r := 0; r < doneRows; r += 8 {
			for c := 0; c < doneColumns; c += 8 {
				transposeTile(unsafe.Add(to, c*rows+r), unsafe.Add(from, r*columns+c), rows, columns)
			}
		}
	}
	for c := doneColumns; c < columns; c++ {
		for r := range doneRows {
			dst[c*rows+r] = src[r*columns+c]
		}
	}
	for r := doneRows; r < rows; r++ {
		for c := range columns {
			dst[c*rows+r] = src[r*columns+c]
		}
	}
}

func load(p unsafe.Pointer, at int) uint64     { return *(*uint64)(unsafe.Add(p, at)) }
func store(p unsafe.Pointer, at int, x uint64) { *(*uint64)(unsafe.Add(p, at)) = x }

// exchange swaps the odd pieces of a, of the given width in bits, with the even pieces of b.
func exchange(a, b uint64, width uint, even uint64) (uint64, uint64) {
	t := (a>>width ^ b) & even
	return a ^ t<<width, b ^ t
}

func exchange8(a, b uint64) (uint64, uint64)  { return exchange(a, b, 8, 0x00ff00ff00ff00ff) }
func exchange16(a, b uint64) (uint64, uint64) { return exchange(a, b, 16, 0x0000ffff0000ffff) }
func exchange32(a, b uint64) (uint64, uint64) { return exchange(a, b, 32, 0x00000000ffffffff) }

// transposeTile transposes 8×8 bytes, between matrices whose rows have the given lengths.
func transposeTile(dst, src unsafe.Pointer, dstRow, srcRow int) {
	a, b := exchange8(load(src, 0), load(src, srcRow))
	c, d := exchange8(load(src, 2*srcRow), load(src, 3*srcRow))
	a, c = exchange16(a, c)
	b, d = exchange16(b, d)
	e, f := exchange8(load(src, 4*srcRow), load(src, 5*srcRow))
	g, h := exchange8(load(src, 6*srcRow), load(src, 7*srcRow))
	e, g = exchange16(e, g)
	f, h = exchange16(f, h)
	a, e = exchange32(a, e)
	store(dst, 0, a)
	store(dst, 4*dstRow, e)
	b, f = exchange32(b, f)
	store(dst, dstRow, b)
	store(dst, 5*dstRow, f)
	c, g = exchange32(c, g)
	store(dst, 2*dstRow, c)
	store(dst, 6*dstRow, g)
	d, h = exchange32(d, h)
	store(dst, 3*dstRow, d)
	store(dst, 7*dstRow, h)
}

// interleave transposes two or four long rows, as far as there are eight bytes of each.
func interleave(dst, src unsafe.Pointer, rows, n int) {
	for i := 0; i+8 <= n; i += 8 {
		a, b := exchange8(load(src, i), load(src, n+i))
		if rows == 2 {
			a, b = exchange32(exchange16(a, b))
			store(dst, 2*i, a)
			store(dst, 2*i+8, b)
			continue
		}
		c, d := exchange8(load(src, 2*n+i), load(src, 3*n+i))
		a, c = exchange16(a, c)
		b, d = exchange16(b, d)
		a, b = exchange32(a, b)
		c, d = exchange32(c, d)
		store(dst, 4*i, a)
		store(dst, 4*i+8, c)
		store(dst, 4*i+16, b)
		store(dst, 4*i+24, d)
	}
}

// separate undoes interleave.
func separate(dst, src unsafe.Pointer, n, columns int) {
	for i := 0; i+8 <= n; i += 8 {
		if columns == 2 {
			a, b := exchange8(exchange16(exchange32(load(src, 2*i), load(src, 2*i+8))))
			store(dst, i, a)
			store(dst, n+i, b)
			continue
		}
		a, b := exchange32(load(src, 4*i), load(src, 4*i+16))
		c, d := exchange32(load(src, 4*i+8), load(src, 4*i+24))
		a, c = exchange16(a, c)
		b, d = exchange16(b, d)
		a, b = exchange8(a, b)
		c, d = exchange8(c, d)
		store(dst, i, a)
		store(dst, n+i, b)
		store(dst, 2*n+i, c)
		store(dst, 3*n+i, d)
	}
}
