package rawref

import (
	"runtime"
	"testing"
	"unsafe"
	"weak"

	"github.com/numjit/numjit/internal/jit/block"
)

func wordAt[T any](p *T, offset uintptr) uint64 {
	return uint64(*(*uintptr)(unsafe.Add(unsafe.Pointer(p), offset)))
}

func TestLayoutOfGoValues(t *testing.T) {
	p, items, text := new(int), make([]any, 3, 5), "seven b"
	items[1] = p
	class, data := Split(p)
	number := any(float64(len(items)) / 2)
	numberClass, box := Split(number)
	nilClass, nilData := Split(nil)
	for what, holds := range map[string]bool{
		"a pointer is its own data word":     data == Address(unsafe.Pointer(p)),
		"a number's data word points to it":  *(*float64)(block.Pointer(box)) == 1.5,
		"the class depends on the type only": numberClass != class && Join(class, Address(unsafe.Pointer(&len3))) == any(&len3),
		"a slice may be boxed where it lies": len(InPlace(&items).([]any)) == 3,
		"nil is two zeros":                   nilClass == 0 && nilData == 0,
		"an item is a class and then data":   wordAt(&items[0], RefSize) == class && wordAt(&items[0], RefSize+DataOffset) == data,
		"a slice starts with its address":    wordAt(&items, 0) == Address(unsafe.Pointer(&items[0])),
		"then its length and its capacity":   wordAt(&items, LengthOffset) == 3 && wordAt(&items, CapacityOffset) == 5,
		"a string has its length there too":  wordAt(&text, LengthOffset) == 7,
		"an entry has a power of two bytes":  unsafe.Sizeof(Entry{}) == 1<<EntryBits,
		"and starts like a reference":        WordSize < 8 || unsafe.Offsetof(Entry{}.Data) == DataOffset,
	} {
		if !holds {
			t.Errorf("it is not so that %s", what)
		}
	}
	runtime.KeepAlive(number)
}

var len3 = 3

type object struct{ _ [64]byte }

// unheld returns an object that only hold refers to.
func unheld(hold func(x *object)) weak.Pointer[object] {
	x := new(object)
	hold(x)
	return weak.Make(x)
}

func isAlive(w weak.Pointer[object]) bool {
	runtime.GC()
	return w.Value() != nil
}

func TestPinsKeepObjectsAlive(t *testing.T) {
	var pins Pins
	frame := make([]uint64, 2)
	pin := func(x *object) { frame[1] = Address(unsafe.Pointer(x)); pins.Set(frame, []int32{1}) }
	first := unheld(pin)
	if !isAlive(first) {
		t.Fatal("a pinned object was collected")
	}
	second := unheld(pin)
	if isAlive(first) || !isAlive(second) {
		t.Error("Set must replace the pins")
	}
	if pins.Clear(); isAlive(second) {
		t.Error("Clear must drop the pins")
	}
	runtime.KeepAlive(&pins)
}

var (
	wordBoxer = &Boxer{}
	pairBoxer = &Boxer{First: 1, Box: func(a, b, _ uint64) any { return [2]uint64{a, b} }}
	stored    [3]any
)

func TestJournalCommits(t *testing.T) {
	j := new(Journal)
	note := func(slot uint16, e Entry) {
		j.Written[j.Count], j.Addresses[slot], j.Entries[slot] = slot, Address(unsafe.Pointer(&stored[slot])), e
		j.Count++
	}
	class, data := Split(&len3)
	wordClass, _ := Split(uint64(0))
	note(1, Entry{Class: class, Data: data})
	note(0, Entry{Class: class, Data: data})
	note(1, Entry{Class: wordClass, Boxer: uintptr(unsafe.Pointer(wordBoxer)), Payload: [5]uint64{1000}})
	note(2, Entry{Boxer: uintptr(unsafe.Pointer(pairBoxer)), Payload: [5]uint64{1, 2, 3}})
	j.Commit()
	if want := [3]any{&len3, uint64(1000), [2]uint64{2, 3}}; stored != want || j.Pending() || j.Addresses != [Slots]uint64{} {
		t.Errorf("got %v, want %v", stored, want)
	}
}

func TestPoolLetsGoOfWhatWasTaken(t *testing.T) {
	var p Pool
	p.Refill(func() any { return new(object) })
	p.Left--
	taken, left := weak.Make(p.Objects[p.Left].(*object)), weak.Make(p.Objects[0].(*object))
	if !isAlive(taken) {
		t.Fatal("an object was collected before the sweep")
	}
	if p.Sweep(); isAlive(taken) || !isAlive(left) {
		t.Error("Sweep must drop just the objects that were taken")
	}
	runtime.KeepAlive(&p)
}
