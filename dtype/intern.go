package dtype

import (
	"encoding/binary"
	"runtime"
	"sync"
	"weak"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/typenum"
)

// interned holds each dtype weakly, so that those a script made can be collected.
var interned struct {
	sync.RWMutex
	byKey  map[string]weak.Pointer[descr]
	lastID uint64
}

// intern returns the one DType that is described by want.
func intern(want descr) DType {
	if want.numeric && !want.swapped {
		return DType{&native[want.num]}
	}
	var buf [64]byte
	key := want.appendKey(buf[:0])
	interned.RLock()
	p := interned.byKey[string(key)].Value()
	interned.RUnlock()
	if p == nil {
		p = insert(string(key), want)
	}
	return DType{p}
}

func insert(key string, want descr) *descr {
	interned.Lock()
	defer interned.Unlock()
	if p := interned.byKey[key].Value(); p != nil {
		return p
	}
	if interned.byKey == nil {
		interned.byKey, interned.lastID = map[string]weak.Pointer[descr]{}, typenum.Limit
	}
	interned.lastID++
	want.id = interned.lastID
	interned.byKey[key] = weak.Make(&want)
	runtime.AddCleanup(&want, forget, key)
	return &want
}

func forget(key string) {
	interned.Lock()
	defer interned.Unlock()
	if interned.byKey[key].Value() == nil {
		delete(interned.byKey, key)
	}
}

func (d *descr) appendKey(b []byte) []byte {
	b = append(b, byte(d.num), byte(d.unit), byte(arith.OneIf(d.swapped)), byte(arith.OneIf(d.record)), byte(arith.OneIf(d.aligned)))
	b = appendInts(b, d.size, d.count, d.base.identity(), len(d.shape))
	b = appendInts(b, d.shape...)
	if d.letter {
		b = append(b, 'c')
	}
	if d.kind == KindString {
		b = append(append(b, byte(arith.OneIf(d.strict))), d.naKey()...)
	}
	for _, f := range d.fields {
		b = appendInts(b, f.Offset, f.Type.identity(), len(f.Name), len(f.Title))
		b = append(append(b, f.Name...), f.Title...)
	}
	return b
}

func (d DType) identity() int {
	if p := d.get(); p.id != 0 {
		return int(p.id)
	}
	return d.Num()
}

func appendInts(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.AppendVarint(b, int64(v))
	}
	return b
}
