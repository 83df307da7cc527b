package value

import (
	"encoding/binary"
	"math/big"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/rawref"
)

// Go would allocate a string, a tuple, a list or a long integer in two pieces: its items, and a header.
// A short one gets both at once here. Strings and integers then refer to nothing but their own
// memory, so the collector need not scan them, and the shortest share a block.

const (
	blockWords     = 64
	maxSharedWords = 8
	wideBlockWords = 256 // for what is up to five times as long
	maxInlineText  = 1 << 10
	maxInlineItems = 8
)

// rawWords returns n zeroed words, which may hold no pointer but to themselves. The objects in a block
// keep each other alive, which a memory limit would not see.
func (r *Run) rawWords(n int) unsafe.Pointer {
	if maxSharedWords < n && n <= 5*maxSharedWords && !r.IsLimited() {
		if n > len(r.wideBlock) {
			r.wideBlock = make([]uint64, wideBlockWords)
		}
		left := len(r.wideBlock) - n
		first := &r.wideBlock[left]
		r.wideBlock = r.wideBlock[:left]
		return unsafe.Pointer(first)
	}
	if n > r.blockLeft {
		if n > maxSharedWords || r.IsLimited() {
			return unsafe.Pointer(unsafe.SliceData(make([]uint64, n)))
		}
		r.block, r.blockLeft = new([blockWords]uint64), blockWords
	}
	r.blockLeft -= n
	return unsafe.Pointer(&r.block[r.blockLeft])
}

// NewText returns a str of n bytes, and those for the caller to fill in at once.
func (r *Run) NewText(n int) (data []byte, text any) {
	const headerSize = 16
	if n == 0 {
		return nil, ""
	} else if n > maxInlineText {
		data = allocate[[]byte](r, n)
		return data, View(data)
	}
	header := r.rawWords((headerSize + n + 7) / 8)
	first := (*byte)(unsafe.Add(header, headerSize))
	*(*string)(header) = unsafe.String(first, n)
	return unsafe.Slice(first, n), rawref.InPlace((*string)(header))
}

// TextOf returns a str of a copy of data.
func (r *Run) TextOf(data []byte) any {
	if len(data) == 1 && data[0] < utf8.RuneSelf {
		return rawref.InPlace(&Letters[data[0]])
	}
	if n := len(data); 1 < n && n <= MaxKeyText { // which saves two calls
		short := (*struct {
			header string
			bytes  [MaxKeyText]byte
		})(r.rawWords(3))
		binary.LittleEndian.PutUint64(short.bytes[:], TextHead(View(data)))
		short.header = View(short.bytes[:n])
		return rawref.InPlace(&short.header)
	}
	space, text := r.NewText(len(data))
	copy(space, data)
	return text
}

// blankBig returns an int and n words beside it, which the caller fills in and gives it with SetBits.
func (r *Run) blankBig(n int) (*big.Int, []big.Word) {
	const headerSize = int(unsafe.Sizeof(big.Int{}))
	r.Reserve(n, 8)
	header := r.rawWords(headerSize/8 + n)
	return (*big.Int)(header), unsafe.Slice((*big.Word)(unsafe.Add(header, headerSize)), n)
}

// copyBig is FromBig for a z that will be used again.
func (r *Run) copyBig(z *big.Int) any {
	words := z.Bits()
	if len(words) <= 1 && z.IsInt64() {
		return r.BoxInt(int(z.Int64()))
	} else if len(words) <= 1 && z.IsUint64() {
		return uint(z.Uint64())
	}
	copied, own := r.blankBig(len(words))
	copy(own, words)
	if copied.SetBits(own); z.Sign() < 0 {
		copied.Neg(copied)
	}
	return copied
}

// NewTuple returns a tuple of a copy of items.
func NewTuple(r *Run, items ...any) any {
	r.Tick()
	t, boxed := BlankTuple(r, len(items))
	copyItems(t, items)
	return boxed
}

// copyItems is copy, which for a few items is slower than a loop, as it calls the runtime.
func copyItems(to, from []any) {
	if len(from) > maxInlineItems {
		copy(to, from)
		return
	}
	for i := 0; i < len(from); i++ { //nolint:staticcheck
		to[i] = from[i]
	}
}

// BlankTuple returns a tuple of n Nones, to fill in, and the same as a value.
func BlankTuple(r *Run, n int) (Tuple, any) {
	if n == 0 {
		return Tuple{}, emptyTuple
	} else if n > 2*maxInlineItems {
		t := allocate[Tuple](r, n)
		return t, t
	}
	items := withItems(n)
	*items = (*items)[:n:n]
	return *items, rawref.InPlace((*Tuple)(items))
}

var emptyTuple any = Tuple{}

// BlankList returns a list of n Nones, with room for at least so many items.
func BlankList(r *Run, n, room int) *List {
	if room = max(n, room); room == 0 || room > maxInlineItems {
		return &List{allocate[[]any](r, room)[:n]}
	}
	items := withItems(room)
	*items = (*items)[:n]
	return (*List)(unsafe.Pointer(items))
}

// ListOf returns a list of a copy of items. An empty one seldom stays so, and has room for a few.
func ListOf(r *Run, items ...any) *List {
	if len(items) == 0 {
		return BlankList(r, 0, 4)
	}
	l := BlankList(r, len(items), 0)
	copyItems(l.Items, items)
	return l
}

// withItems returns a slice of at least n Nones, and of at most 16, which lie behind it.
func withItems(n int) *[]any {
	switch {
	case n <= 1:
		return withArray[[1]any]()
	case n == 2:
		return withArray[[2]any]()
	case n == 3:
		return withArray[[3]any]()
	case n == 4:
		return withArray[[4]any]()
	case n <= 6:
		return withArray[[6]any]()
	case n <= 8:
		return withArray[[8]any]()
	case n <= 11:
		return withArray[[11]any]()
	}
	return withArray[[16]any]()
}

func withArray[Array any]() *[]any {
	box := new(struct {
		items []any
		array Array
	})
	box.items = unsafe.Slice((*any)(unsafe.Pointer(&box.array)), unsafe.Sizeof(box.array)/ItemSize)
	return &box.items
}
